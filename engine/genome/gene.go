package genome

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/job"
)

// A Gene is one hyperparameter that breeding may change.
type Gene interface {
	// Copy copies the gene from one recipe to another.
	Copy(to *job.Recipe, from job.Recipe)
	Mutate(rng *rand.Rand, r *job.Recipe)
}

// Choice returns a gene with no order among its values. It takes no other value from a recipe.
func Choice[T comparable](field func(*job.Recipe) *T, values ...T) Gene {
	return choice[T]{field, values}
}

type choice[T comparable] struct {
	field  func(*job.Recipe) *T
	values []T
}

func (c choice[T]) Copy(to *job.Recipe, from job.Recipe) {
	if value := *c.field(&from); slices.Contains(c.values, value) {
		*c.field(to) = value
	}
}

func (c choice[T]) Mutate(rng *rand.Rand, r *job.Recipe) {
	others := slices.DeleteFunc(slices.Clone(c.values), func(v T) bool { return v == *c.field(r) })
	if len(others) > 0 {
		*c.field(r) = choose(rng, others)
	}
}

// Ordinal returns a gene that mutates by one or two steps along a rising grid.
// It takes any value from a recipe, but zero only if the grid has it.
func Ordinal[T cmp.Ordered](field func(*job.Recipe) *T, grid ...T) Gene {
	return ordinal[T]{field, grid}
}

type ordinal[T cmp.Ordered] struct {
	field func(*job.Recipe) *T
	grid  []T
}

func (o ordinal[T]) Copy(to *job.Recipe, from job.Recipe) {
	var zero T
	if value := *o.field(&from); value != zero || o.grid[0] == zero {
		*o.field(to) = value
	}
}

func (o ordinal[T]) Mutate(rng *rand.Rand, r *job.Recipe) {
	at, _ := slices.BinarySearch(o.grid, *o.field(r))
	step, last := choose(rng, []int{-2, -1, -1, -1, 1, 1, 1, 2}), len(o.grid)-1
	if at+step < 0 || at+step > last {
		step = -step
	}
	*o.field(r) = o.grid[min(max(at+step, 0), last)]
}
