package train

import (
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Loss is what training descends. The trainer applies the rows' weights.
type Loss interface {
	// Gradient fills in the gradient of each of n columns' loss, and returns the sum of those losses.
	Gradient(k *kernel.Set, gradients, outputs, targets kernel.Matrix, n int) float64
	// AtLogits reports whether the gradient is at what the softmax or sigmoid
	// outputs read, and not at the outputs themselves.
	AtLogits() bool
}

// For returns the named loss, for outputs of the given function that predict targets.
func (name LossName) For(output nn.Activation, targets []dataset.Output) Loss {
	switch name {
	case CrossEntropy:
		return crossEntropy{binary: output == nn.Sigmoid}
	case Absolute:
		return AbsoluteLoss{}
	case Poisson:
		return newPoissonLoss(targets)
	}
	return squared{}
}

type squared struct{}

func (squared) Gradient(k *kernel.Set, gradients, outputs, targets kernel.Matrix, n int) float64 {
	return float64(k.SquaredError(gradients, outputs, targets, n)) / 2
}

func (squared) AtLogits() bool { return false }

type crossEntropy struct {
	binary bool // each output is a choice of its own
}

func (c crossEntropy) Gradient(k *kernel.Set, gradients, outputs, targets kernel.Matrix, n int) float64 {
	return float64(k.LogLoss(gradients, outputs, targets, n, c.binary))
}

func (crossEntropy) AtLogits() bool { return true }
