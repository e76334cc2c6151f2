package search

import (
	"math"

	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/train"
)

// genes returns the hyperparameters that c leaves to be bred.
func (c *Config) genes(pl *plan) (genes []genome.Gene) {
	add := func(bred bool, gene genome.Gene) {
		if bred {
			genes = append(genes, gene)
		}
	}
	type hyper = job.Hyperparameters
	t, rate := c.Fixed, c.rateFactor()
	add(c.BreedsActivation, genome.Choice(func(h *hyper) *string { return &h.Activation }, "silu", "relu", "tanh"))
	add(t.LearningRate == nil, genome.Ordinal(func(h *hyper) *float64 { return &h.LearningRate }, geometric(0.03*rate, 2, -3, 1)...))
	add(t.WeightDecay == nil, genome.Ordinal(func(h *hyper) *float64 { return &h.WeightDecay }, geometric(0.1/rate, 2.5, -4, 2)...))
	add(t.Dropout == nil, genome.Ordinal(func(h *hyper) *float64 { return &h.Dropout }, 0, 0.05, 0.1, 0.2, 0.3, 0.5))
	add(t.InputL1 == nil, genome.Ordinal(func(h *hyper) *float64 { return &h.InputL1 }, 0, 1e-4, 1e-3))
	add(t.InputNoise == nil, genome.Ordinal(func(h *hyper) *float64 { return &h.InputNoise }, 0, 0.1, 0.3))
	add(t.Epochs == nil, genome.Ordinal(func(h *hyper) *int { return &h.Epochs }, geometric(pl.epochs(1), 2, -2, 3)...))
	add(t.BatchSize == nil, genome.Ordinal(func(h *hyper) *int { return &h.BatchSize }, *c.Base.Training.BatchSize, 2**c.Base.Training.BatchSize))
	add(*c.Base.Training.Optimizer == train.Adam, genome.Choice(func(h *hyper) *bool { return &h.Shampoo }, false, true))
	add(true, genome.Ordinal(func(h *hyper) *float64 { return &h.ScaleRate }, 0, 3, 10, 30))
	add(true, genome.Ordinal(func(h *hyper) *float64 { return &h.EmbeddingRate }, 0.1, 0.2, 0.5, 1))
	add(true, genome.Ordinal(func(h *hyper) *float64 { return &h.EmbeddingDecay }, 0.05, 0.2, 1, 5))
	add(pl.columns >= wideColumns, genome.Ordinal(func(h *hyper) *float64 { return &h.InputShare }, 0.02, 0.06, 0.2, 0.5, 1))
	add(len(pl.levels) > 0, genome.Ordinal(func(h *hyper) *int { return &h.OneHot }, 0, 8, 32))
	add(pl.statistics > 0, genome.Choice(func(h *hyper) *bool { return &h.TargetStatistics }, false, true))
	numbers := t.Encoding == nil && pl.numbers > 0
	add(t.Encoding == nil, genome.Choice(func(h *hyper) *string { return &h.Encoding }, robust, standard, rank))
	add(numbers, genome.Ordinal(func(h *hyper) *int { return &h.Curves }, 0, 2, 4, 8))
	add(numbers, genome.Ordinal(func(h *hyper) *int { return &h.Knots }, 8, 16, 32, 64, 128))
	return genes
}

// geometric returns base times each power of factor from low to high, leaving out zeros.
func geometric[T int | float64](base T, factor float64, low, high int) (grid []T) {
	for i := low; i <= high; i++ {
		if value := T(fit.Round(float64(base) * math.Pow(factor, float64(i)))); value > 0 {
			grid = append(grid, value)
		}
	}
	return grid
}

// rateFactor carries the presets' learning rates, which are for Adam, over to the spec's optimizer.
func (c *Config) rateFactor() float64 {
	if t := c.Base.Training; *t.Optimizer != train.Adam {
		return *t.LearningRate / 0.03
	}
	return 1
}

// epochs returns the length of a schedule that is a multiple of [usualEpochs], scaled to the plan.
func (pl *plan) epochs(length float64) int {
	return max(int(math.Round(length*pl.epochScale*usualEpochs(pl.foldRows()))), 1)
}

// hyperparameters returns the bred ones from wanted, and the rest from the spec.
func (c *Config) hyperparameters(pl *plan, wanted job.Hyperparameters) job.Hyperparameters {
	t := c.Base.Training
	h := job.Hyperparameters{
		Encoding: robust, Activation: string(c.Space.Functions[0].Activation), LearningRate: *t.LearningRate, WeightDecay: *t.WeightDecay,
		Dropout: *t.Dropout, InputL1: *t.InputL1, InputNoise: *t.InputNoise, InputShare: 1, BatchSize: *t.BatchSize, Epochs: *t.Epochs,
		EmbeddingRate: 1, EmbeddingDecay: 0.2, Knots: 16,
	}
	if t.Encoding != nil {
		h.Encoding = string(*t.Encoding)
	}
	for _, gene := range c.genes(pl) {
		gene.Copy(&h, wanted)
	}
	return h
}
