package train

import (
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
)

// AbsoluteLoss is the sum of the absolute errors, which is least at the median.
type AbsoluteLoss struct{}

// Gradient implements [Loss].
func (AbsoluteLoss) Gradient(_ *kernel.Set, gradients, outputs, targets kernel.Matrix, n int) (sum float64) {
	for j := range outputs.Rows {
		gradients, targets := gradients.Row(j), targets.Row(j)
		for i, y := range outputs.Row(j)[:n] {
			miss := float64(y - targets[i])
			if gradients[i], sum = 0, sum+math.Abs(miss); miss != 0 {
				gradients[i] = float32(math.Copysign(1, miss))
			}
		}
	}
	return sum
}

// AtLogits implements [Loss].
func (AbsoluteLoss) AtLogits() bool { return false }

// A PoissonLoss is that of Poisson regression, with the targets' own scale,
// asinh, in place of the logarithm as its link. Its gradient is the error in the
// target's units, so it is least at the mean, where the squared error on that
// scale is least at the geometric mean. It has a link for each output.
type PoissonLoss []link

// A link turns an output into sinh(mean + deviation × output), in sizes of a typical target.
type link struct{ mean, deviation, typical float64 }

func newPoissonLoss(targets []dataset.Output) (l PoissonLoss) {
	for _, o := range targets {
		// Typical is the mean of a log-normal target. Many zeros give a large deviation, for which it would be far too high.
		deviation := float64(o.Deviation)
		l = append(l, link{o.Mean, deviation, math.Cosh(o.Mean + min(deviation*deviation/2, deviation))})
	}
	return l
}

// At returns the loss of output j, its gradient, and a curvature under which a Newton step does not overshoot far.
func (l PoissonLoss) At(j int, output, target float32) (loss, gradient, curvature float64) {
	// The gradient is clipped where a prediction is some twenty times too high, or one step could undo the training.
	const mostExcess = 3
	k := l[j]
	t := k.mean + k.deviation*float64(target)
	most := max(t, k.mean+k.deviation*k.deviation/2) + mostExcess
	v := max(min(k.mean+k.deviation*float64(output), most), -most)
	sinhV, coshV := hyperbolic(v)
	sinhT, coshT := hyperbolic(t)
	scale := k.typical * k.deviation
	return (coshV - coshT - (v-t)*sinhT) / (scale * k.deviation), (sinhV - sinhT) / scale, (coshV + coshT) / (2 * k.typical)
}

func hyperbolic(x float64) (sinh, cosh float64) {
	e := math.Exp(x)
	return (e - 1/e) / 2, (e + 1/e) / 2
}

// Gradient implements [Loss].
func (l PoissonLoss) Gradient(_ *kernel.Set, gradients, outputs, targets kernel.Matrix, n int) (sum float64) {
	for j := range outputs.Rows {
		gradients, targets := gradients.Row(j), targets.Row(j)
		for i, y := range outputs.Row(j)[:n] {
			loss, gradient, _ := l.At(j, y, targets[i])
			gradients[i], sum = float32(gradient), sum+loss
		}
	}
	return sum
}

// AtLogits implements [Loss].
func (PoissonLoss) AtLogits() bool { return false }
