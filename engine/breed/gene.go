package breed

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/problem"
)

// A gene is one field of a recipe that breeding may change.
type gene interface {
	// take copies the gene from one recipe to another, if its value is allowed.
	take(to *job.Recipe, from job.Recipe)
	mutate(rng *rand.Rand, r *job.Recipe)
}

// A choice is a gene with no order among its values.
type choice struct {
	field  func(*job.Recipe) *string
	values []string
}

func (c choice) take(to *job.Recipe, from job.Recipe) {
	if value := *c.field(&from); slices.Contains(c.values, value) {
		*c.field(to) = value
	}
}

func (c choice) mutate(rng *rand.Rand, r *job.Recipe) {
	others := slices.DeleteFunc(slices.Clone(c.values), func(v string) bool { return v == *c.field(r) })
	if len(others) > 0 {
		*c.field(r) = choose(rng, others)
	}
}

// A dial is a gene that moves along rising notches.
type dial[T int | float64] struct {
	field   func(*job.Recipe) *T
	notches []T
}

func (d dial[T]) take(to *job.Recipe, from job.Recipe) {
	if value := *d.field(&from); value > 0 || d.notches[0] == 0 {
		*d.field(to) = value
	}
}

// mutate turns the dial one or two notches, either way.
func (d dial[T]) mutate(rng *rand.Rand, r *job.Recipe) {
	at, _ := slices.BinarySearch(d.notches, *d.field(r))
	turn, last := choose(rng, []int{-2, -1, -1, -1, 1, 1, 1, 2}), len(d.notches)-1
	if at+turn < 0 || at+turn > last {
		turn = -turn
	}
	*d.field(r) = d.notches[min(max(at+turn, 0), last)]
}

// powers returns base times each power of factor from low to high, leaving out zeros.
func powers[T int | float64](base T, factor float64, low, high int) []T {
	var notches []T
	for i := low; i <= high; i++ {
		if notch := T(fit.Round(float64(base) * math.Pow(factor, float64(i)))); notch > 0 {
			notches = append(notches, notch)
		}
	}
	return notches
}

// genes returns the parts of the recipe that c leaves to be bred.
func (c *Config) genes(base job.Recipe, p *problem.Problem) (genes []gene) {
	addChoice := func(bred bool, field func(*job.Recipe) *string, values ...string) {
		if bred {
			genes = append(genes, choice{field, values})
		}
	}
	addDial := func(bred bool, field func(*job.Recipe) *float64, notches ...float64) {
		if bred {
			genes = append(genes, dial[float64]{field, notches})
		}
	}
	var encodings []string
	for _, e := range c.encodings(p) {
		encodings = append(encodings, string(e))
	}
	t := c.Training
	addChoice(len(encodings) > 1, func(r *job.Recipe) *string { return &r.Encoding }, encodings...)
	addChoice(c.breedsActivation(), func(r *job.Recipe) *string { return &r.Activation }, "silu", "relu", "tanh")
	addDial(t.LearningRate == nil, func(r *job.Recipe) *float64 { return &r.LearningRate }, powers(base.LearningRate, 2, -3, 1)...)
	addDial(t.WeightDecay == nil, func(r *job.Recipe) *float64 { return &r.WeightDecay }, powers(base.WeightDecay, 2.5, -3, 4)...)
	addDial(t.Dropout == nil, func(r *job.Recipe) *float64 { return &r.Dropout }, 0, 0.05, 0.15, 0.3, 0.5)
	addDial(t.InputL1 == nil, func(r *job.Recipe) *float64 { return &r.InputL1 }, 0, 3e-5, 2e-4, 8e-4, 3e-3, 1e-2)
	addDial(t.InputNoise == nil, func(r *job.Recipe) *float64 { return &r.InputNoise }, 0, 0.05, 0.15, 0.3, 0.5)
	addDial(isWide(p), func(r *job.Recipe) *float64 { return &r.InputShare }, 0.02, 0.06, 0.2, 0.5, 1)
	if t.Epochs == nil {
		genes = append(genes, dial[int]{func(r *job.Recipe) *int { return &r.Epochs }, powers(base.Epochs, 2, -3, 3)})
	}
	return genes
}
