package train

import (
	"cmp"
	"maps"
	"slices"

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

// losses makes each loss, for outputs of the given function that predict targets.
var losses = map[LossName]func(output nn.Activation, targets []dataset.Output) Loss{
	Squared:      func(nn.Activation, []dataset.Output) Loss { return squared{} },
	CrossEntropy: func(output nn.Activation, _ []dataset.Output) Loss { return crossEntropy{binary: output == nn.Sigmoid} },
	Absolute:     func(nn.Activation, []dataset.Output) Loss { return AbsoluteLoss{} },
	Poisson:      func(_ nn.Activation, targets []dataset.Output) Loss { return newPoissonLoss(targets) },
}

// lossNames returns the names of all losses, in alphabetical order.
func lossNames() []LossName { return slices.Sorted(maps.Keys(losses)) }

// For returns the loss of a valid name, for outputs of the given function that predict targets.
func (name LossName) For(output nn.Activation, targets []dataset.Output) Loss {
	return losses[cmp.Or(name, Squared)](output, targets)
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
