package genome

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/job"
)

// A Gene is one hyperparameter that breeding may change.
type Gene interface {
	// Copy copies the gene from one set of hyperparameters to another.
	Copy(to *job.Hyperparameters, from job.Hyperparameters)
	Mutate(rng *rand.Rand, h *job.Hyperparameters)
}

// Choice returns a gene with no order among its values. It copies no other value.
func Choice[T comparable](field func(*job.Hyperparameters) *T, values ...T) Gene {
	return choice[T]{field, values}
}

type choice[T comparable] struct {
	field  func(*job.Hyperparameters) *T
	values []T
}

func (c choice[T]) Copy(to *job.Hyperparameters, from job.Hyperparameters) {
	if value := *c.field(&from); slices.Contains(c.values, value) {
		*c.field(to) = value
	}
}

func (c choice[T]) Mutate(rng *rand.Rand, h *job.Hyperparameters) {
	others := slices.DeleteFunc(slices.Clone(c.values), func(v T) bool { return v == *c.field(h) })
	if len(others) > 0 {
		*c.field(h) = choose(rng, others)
	}
}

// Ordinal returns a gene that mutates by one or two steps along a rising grid.
// It copies any value, but zero only if the grid has it.
func Ordinal[T cmp.Ordered](field func(*job.Hyperparameters) *T, grid ...T) Gene {
	return ordinal[T]{field, grid}
}

type ordinal[T cmp.Ordered] struct {
	field func(*job.Hyperparameters) *T
	grid  []T
}

func (o ordinal[T]) Copy(to *job.Hyperparameters, from job.Hyperparameters) {
	var zero T
	if value := *o.field(&from); value != zero || o.grid[0] == zero {
		*o.field(to) = value
	}
}

func (o ordinal[T]) Mutate(rng *rand.Rand, h *job.Hyperparameters) {
	at, _ := slices.BinarySearch(o.grid, *o.field(h))
	step, last := choose(rng, []int{-2, -1, -1, -1, 1, 1, 1, 2}), len(o.grid)-1
	if at+step < 0 || at+step > last {
		step = -step
	}
	*o.field(h) = o.grid[min(max(at+step, 0), last)]
}
