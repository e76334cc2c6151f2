package train

import (
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
)

// AbsoluteLoss is the sum of the absolute errors, which is least at the median.
type AbsoluteLoss struct{}

// Gradient implements [Loss].
func (AbsoluteLoss) Gradient(k *kernel.Set, gradients, outputs, targets kernel.Matrix, n int) float64 {
	return float64(k.AbsoluteError(gradients, outputs, targets, n))
}

// AtLogits implements [Loss].
func (AbsoluteLoss) AtLogits() bool { return false }

// A PoissonLoss is that of Poisson regression, with the targets' own scale,
// asinh, in place of the logarithm as its link. Its gradient is the error in the
// target's units, so it is least at the mean, where the squared error on that
// scale is least at the geometric mean. It has a link for each output.
type PoissonLoss []kernel.Link

func newPoissonLoss(targets []dataset.Output) (l PoissonLoss) {
	for _, o := range targets {
		l = append(l, kernel.NewLink(o.Mean, float64(o.Deviation)))
	}
	return l
}

// Gradient implements [Loss].
func (l PoissonLoss) Gradient(k *kernel.Set, gradients, outputs, targets kernel.Matrix, n int) (sum float64) {
	for j, link := range l {
		sum += float64(k.PoissonLoss(gradients.Slice(j, j+1), outputs.Slice(j, j+1), targets.Slice(j, j+1), n, link))
	}
	return sum
}

// AtLogits implements [Loss].
func (PoissonLoss) AtLogits() bool { return false }
