package breed

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/job"
)

// A gene is one field of a recipe that breeding may change.
type gene interface {
	// draw sets the gene for a member of the first generation, starting from the default.
	draw(rng *rand.Rand, r *job.Recipe, member int)
	mutate(rng *rand.Rand, r *job.Recipe)
	swap(a, b *job.Recipe)
}

// A field finds a gene in a recipe.
type field[T any] func(*job.Recipe) *T

func (f field[T]) swap(a, b *job.Recipe) { *f(a), *f(b) = *f(b), *f(a) }

// A choice is a gene with no order among its values.
type choice struct {
	field[string]
	values []string // a value that is listed twice is drawn twice as often
}

// draw deals the values out in turn, so that even a small population tries each.
func (c choice) draw(_ *rand.Rand, r *job.Recipe, member int) {
	*c.field(r) = c.values[member%len(c.values)]
}

func (c choice) mutate(rng *rand.Rand, r *job.Recipe) {
	if others := slices.DeleteFunc(slices.Clone(c.values), func(v string) bool { return v == *c.field(r) }); len(others) > 0 {
		*c.field(r) = choose(rng, others)
	}
}

// A dial is a gene that moves along rising notches.
type dial[T int | float64] struct {
	field[T]
	notches []T
}

func (d dial[T]) draw(rng *rand.Rand, r *job.Recipe, member int) {
	if member > 0 && rng.IntN(2) == 0 {
		d.mutate(rng, r)
	}
}

// mutate turns the dial one or two notches, either way.
func (d dial[T]) mutate(rng *rand.Rand, r *job.Recipe) {
	at, _ := slices.BinarySearch(d.notches, *d.field(r))
	turn, last := choose(rng, []int{-2, -1, -1, 1, 1, 2}), len(d.notches)-1
	if at+turn < 0 || at+turn > last {
		turn = -turn
	}
	*d.field(r) = d.notches[min(max(at+turn, 0), last)]
}

// octaves returns base doubled from low to high times; whole numbers stay at 1 or more.
func octaves[T int | float64](base T, low, high int) []T {
	var notches []T
	for i := low; i <= high; i++ {
		if notch := T(math.Ldexp(float64(base), i)); notch > 0 {
			notches = append(notches, notch)
		}
	}
	return notches
}

// genes returns the parts of the recipe that c leaves to be bred.
func (c *Config) genes(base job.Recipe, encodings []string) []gene {
	var genes []gene
	add := func(bred bool, g gene) {
		if bred {
			genes = append(genes, g)
		}
	}
	t := c.Training
	add(t.Encoding == nil && len(encodings) > 0, choice{func(r *job.Recipe) *string { return &r.Encoding }, encodings})
	add(c.breedsActivation(), choice{func(r *job.Recipe) *string { return &r.Activation },
		[]string{"silu", "silu", "relu", "silu", "tanh", "silu", "relu"}})
	add(t.LearningRate == nil, dial[float64]{func(r *job.Recipe) *float64 { return &r.LearningRate }, octaves(base.LearningRate, -3, 2)})
	add(t.WeightDecay == nil, dial[float64]{func(r *job.Recipe) *float64 { return &r.WeightDecay }, []float64{0.003, 0.03, 0.1, 0.3, 1, 3}})
	add(t.Dropout == nil, dial[float64]{func(r *job.Recipe) *float64 { return &r.Dropout }, []float64{0, 0.05, 0.15, 0.3, 0.5}})
	add(t.InputL1 == nil, dial[float64]{func(r *job.Recipe) *float64 { return &r.InputL1 }, []float64{0, 2e-5, 2e-4, 1e-3, 5e-3}})
	add(t.InputNoise == nil, dial[float64]{func(r *job.Recipe) *float64 { return &r.InputNoise }, []float64{0, 0.05, 0.15, 0.3, 0.5}})
	add(t.Epochs == nil, dial[int]{func(r *job.Recipe) *int { return &r.Epochs }, octaves(base.Epochs, -3, 3)})
	return genes
}
