package train

import (
	"cmp"
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
)

type (
	// An Optimizer turns gradients into steps.
	Optimizer string
	// A Schedule varies the learning rate over a run.
	Schedule string
	// A LossName names the [Loss] that training descends.
	LossName string
	// A Rule says how errors pass down through the layers.
	Rule string
	// A Precision is that of the factors in the matrix products of training.
	Precision string
)

// The choices in [Settings]. An empty one means the first of its kind.
const (
	SGD  Optimizer = "sgd"  // gradient descent with momentum
	Adam Optimizer = "adam" // with decoupled weight decay (Loshchilov and Hutter, 2019)

	Constant Schedule = "constant"
	Cosine   Schedule = "cosine" // a short warm-up, then half a cosine down to zero

	Squared      LossName = "squared"       // half the sum of the squared errors
	CrossEntropy LossName = "cross_entropy" // for softmax or sigmoid outputs
	Absolute     LossName = "absolute"      // the sum of the absolute errors
	Poisson      LossName = "poisson"       // for Settings.Targets on a logarithmic scale

	Gradient Rule = "gradient"
	Literal  Rule = "literal" // errors pass down without the slopes of the nodes above

	Float32  Precision = "float32"
	BFloat16 Precision = "bfloat16" // where the kernels have it. Weights, sums and predictions stay float32
)

// Settings are the hyperparameters of one trainer. No number has a default: a zero is a zero.
type Settings struct {
	Optimizer Optimizer
	Schedule  Schedule
	Loss      LossName
	Targets   []dataset.Output // what the outputs stand for; Poisson only
	Rule      Rule
	Precision Precision
	BatchSize int  // rows whose gradients are averaged into one step
	Epochs    int  // the length of the schedule
	Steps     int  // if set, its length in steps instead
	Shuffle   bool // take the rows in a fresh order each epoch

	LearningRate float64
	Momentum     float64 // Adam's β₁
	Beta2        float64 // Adam only
	WeightDecay  float64 // each step shrinks weights, but not biases, by this times the rate
	Dropout      float64 // the chance that a hidden node is left out for a row
	InputL1      float64 // adds this times the first layer's absolute weights to the loss
	InputNoise   float64 // the standard deviation of noise added to the inputs
	// Averaging makes the trainer's network a running average of its weights, over
	// about this share of the steps so far (Polyak and Juditsky, 1992).
	Averaging float64
	// Shampoo whitens each layer's gradient before Adam reads it. A step costs more, and teaches more.
	Shampoo bool

	// For the input stage of a table. Rates are multiples of LearningRate.
	EmbeddingRate  float64 // of learned curves and embeddings
	EmbeddingDecay float64 // their WeightDecay
	ScaleRate      float64 // of a learned scale on each input (Holzmüller, Grinsztajn and Steinwart, 2024); 0 for none

	// For modular networks.
	GateRate  float64 // the gate's learning rate
	Objective Objective
}

// Chosen returns s with the first of its kind for each choice that is empty.
func (s Settings) Chosen() Settings {
	s.Optimizer = cmp.Or(s.Optimizer, SGD)
	s.Schedule = cmp.Or(s.Schedule, Constant)
	s.Loss = cmp.Or(s.Loss, Squared)
	s.Rule = cmp.Or(s.Rule, Gradient)
	s.Precision = cmp.Or(s.Precision, Float32)
	return s
}

// warmUp is the share of a cosine schedule over which the rate climbs.
const warmUp = 0.05

// factor returns the share of the learning rate that applies at a step, counted from 0.
func (s Schedule) factor(step, steps int64) float64 {
	if s != Cosine {
		return 1
	}
	climb := min(1, float64(step+1)/(warmUp*float64(steps)))
	return climb * (1 + math.Cos(math.Pi*min(1, float64(step)/float64(steps)))) / 2
}
