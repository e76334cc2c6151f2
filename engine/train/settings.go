package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/check"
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

// Settings say how to train. No field has a default: a zero is a zero.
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

	// For the input stage of a table. Rates are multiples of LearningRate.
	EmbeddingRate  float64 // of learned curves and embeddings
	EmbeddingDecay float64 // their WeightDecay
	ScaleRate      float64 // of a learned scale on each input (Holzmüller, Grinsztajn and Steinwart, 2024); 0 for none

	// For modular networks.
	GateRate  float64 // the gate's learning rate
	Objective Objective
}

func (s *Settings) validate(n *nn.Network) error {
	switch {
	case s.BatchSize < 1:
		return fmt.Errorf("training.batch_size must be at least 1; got %d", s.BatchSize)
	case s.Optimizer == Adam && !(s.Beta2 > 0 && s.Beta2 < 1):
		return fmt.Errorf("training with adam needs Beta2 between 0 and 1; got %g", s.Beta2)
	case (n.Gate != nil) != (s.Objective != nil):
		return errors.New("a modular network needs an objective, and a plain one takes none")
	case s.Loss == Poisson && len(s.Targets) != n.Outputs():
		return errors.New(`training.loss "poisson" needs the targets of a table`)
	case s.Loss == CrossEntropy && !givesProbabilities(n):
		return errors.New(`training.loss "cross_entropy" needs softmax or sigmoid outputs; change network.output, or use "squared"`)
	}
	return errors.Join(
		either("optimizer", s.Optimizer, SGD, Adam),
		either("schedule", s.Schedule, Constant, Cosine),
		check.OneOf("training.loss", new(cmp.Or(s.Loss, Squared)), LossNames()...),
		either("rule", s.Rule, Gradient, Literal),
		either("precision", s.Precision, Float32, BFloat16),
		size("learning_rate", s.LearningRate),
		size("weight_decay", s.WeightDecay),
		size("input_l1", s.InputL1),
		size("input_noise", s.InputNoise),
		fraction("momentum", s.Momentum),
		fraction("dropout", s.Dropout),
	)
}

func either[T ~string](field string, got, a, b T) error {
	if got != "" && got != a && got != b {
		return fmt.Errorf("training.%s must be %s or %s; got %q", field, a, b, got)
	}
	return nil
}

func size(field string, got float64) error {
	if !(got >= 0) {
		return fmt.Errorf("training.%s must be at least 0; got %g", field, got)
	}
	return nil
}

func fraction(field string, got float64) error {
	if !(got >= 0 && got < 1) {
		return fmt.Errorf("training.%s must be at least 0 and below 1; got %g", field, got)
	}
	return nil
}

func givesProbabilities(n *nn.Network) bool {
	for _, expert := range n.Experts {
		for _, f := range expert[len(expert)-1].Functions {
			if f.Custom != nil || f.Activation != nn.Softmax && f.Activation != nn.Sigmoid {
				return false
			}
		}
	}
	return true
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
