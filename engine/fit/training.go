package fit

import (
	"cmp"
	"fmt"
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/train"
	"github.com/netbreed/netbreed/internal/check"
)

// Training is the "training" section of a spec.
type Training struct {
	// How gradients become steps. Default sgd on patterns, adam on tables.
	Optimizer *train.Optimizer `json:"optimizer" extensions:"x-nullable"`
	// The size of a step. The default suits the optimizer, the network and the size of the inputs.
	LearningRate *float64 `json:"learning_rate" extensions:"x-nullable"`
	// The share of the last step that carries over; beta1 for adam. Default 0 for sgd on patterns, else 0.9.
	Momentum *float64 `json:"momentum" extensions:"x-nullable"`
	// Each step shrinks the weights, but not the biases, by this times the learning rate.
	WeightDecay *float64 `json:"weight_decay" extensions:"x-nullable"`
	// How the rate changes: cosine warms up, then falls to zero. Default constant on patterns, cosine on tables.
	Schedule *train.Schedule `json:"schedule" extensions:"x-nullable"`
	// The rows whose gradients are averaged into one step. Default 1 on patterns; on tables it grows with the rows.
	BatchSize *int `json:"batch_size" extensions:"x-nullable"`
	// Passes over the training rows; 0 returns the starting network. The default falls as the rows grow.
	Epochs *int `json:"epochs" extensions:"x-nullable"`
	// Whether each epoch takes the rows in a fresh order. Default true.
	Shuffle *bool `json:"shuffle" extensions:"x-nullable"`
	// What is descended. Default cross_entropy for softmax outputs and for classes; absolute for the metric mae and poisson for poisson; else squared.
	Loss *train.LossName `json:"loss" extensions:"x-nullable"`
	// How errors pass down: literal leaves out the slopes of the nodes above. Default gradient.
	Rule *train.Rule `json:"rule" extensions:"x-nullable"`
	// Of the factors in the matrix products of training. Weights, sums and predictions stay float32. Without AVX512_BF16, bfloat16 computes in float32, with a warning. Default float32.
	Precision *train.Precision `json:"precision" extensions:"x-nullable"`
	// Stop after so many epochs without a lower error. Default 0: never.
	Patience *int `json:"patience" extensions:"x-nullable"`
	// Stop once the error is this low. Default 0.
	TargetError *float64 `json:"target_error" extensions:"x-nullable"`
	// The chance that a hidden node is left out for a training row.
	Dropout *float64 `json:"dropout" extensions:"x-nullable"`
	// A pull of the first layer's weights towards zero, which switches off columns that do not help.
	InputL1 *float64 `json:"input_l1" extensions:"x-nullable"`
	// The standard deviation of noise added to the inputs in training.
	InputNoise *float64 `json:"input_noise" extensions:"x-nullable"`
	// How a table's numbers become inputs.
	Encoding *dataset.Encoding `json:"encoding" extensions:"x-nullable"`
}

// The limits on a spec's training section, which are the trainer's own.
const (
	MaxEpochs    = train.MaxEpochs
	MaxBatchSize = train.MaxBatchSize
)

// Validate checks the fields that are set.
func (t Training) Validate() error {
	if t.LearningRate != nil && !(*t.LearningRate > 0) {
		return fmt.Errorf("training.learning_rate must be above 0; got %g", *t.LearningRate)
	}
	return cmp.Or(
		t.over(train.Settings{BatchSize: 1}.Chosen()).Validate(),
		check.Range("training.patience", t.Patience, 0, MaxEpochs),
		check.Range("training.target_error", t.TargetError, 0, math.MaxFloat64),
		check.Valid("training.encoding", t.Encoding),
	)
}

// over returns base with the fields that are set in t laid over it.
func (t Training) over(base train.Settings) train.Settings {
	base.Optimizer = or(t.Optimizer, base.Optimizer)
	base.LearningRate = or(t.LearningRate, base.LearningRate)
	base.Momentum = or(t.Momentum, base.Momentum)
	base.WeightDecay = or(t.WeightDecay, base.WeightDecay)
	base.Schedule = or(t.Schedule, base.Schedule)
	base.BatchSize = or(t.BatchSize, base.BatchSize)
	base.Epochs = or(t.Epochs, base.Epochs)
	base.Shuffle = or(t.Shuffle, base.Shuffle)
	base.Loss = or(t.Loss, base.Loss)
	base.Rule = or(t.Rule, base.Rule)
	base.Precision = or(t.Precision, base.Precision)
	base.Dropout = or(t.Dropout, base.Dropout)
	base.InputL1 = or(t.InputL1, base.InputL1)
	base.InputNoise = or(t.InputNoise, base.InputNoise)
	return base
}

// Warnings says what t asks for that k cannot do.
func (t Training) Warnings(k *kernel.Set) []string {
	if or(t.Precision, "") != train.BFloat16 || k.HasBFloat16() {
		return nil
	}
	return []string{`training.precision "bfloat16" needs the avx512 kernels on a processor with AVX512_BF16, so this job computed in float32`}
}

func or[T any](set *T, fallback T) T {
	if set != nil {
		return *set
	}
	return fallback
}
