package mixture

import (
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/train"
)

// leastLikelihood keeps the reciprocal and the logarithm of a likelihood finite.
const leastLikelihood = 1e-30

// competitive descends L = −ln Σ gᵢ exp(−Jᵢ), where Jᵢ is expert i's own loss.
// With hᵢ = gᵢ exp(−Jᵢ) / Σ gₖ exp(−Jₖ), the expert's responsibility for the row,
//
//	∂L/∂yᵢ = hᵢ (yᵢ − d)
//	∂L/∂uᵢ = gᵢ − hᵢ
//
// See Jacobs, Jordan, Nowlan and Hinton, Neural Computation 3 (1991), 79–87.
type competitive struct {
	scratch
	stateless
}

func (o *competitive) Gradients(k *kernel.Set, b *train.Batch) float64 {
	o.load(k, b)
	o.measureFits()
	var loss float64
	if !o.classes {
		loss = o.toLikelihoods()
	}
	total := o.row(&o.total, 0)
	o.dot(total, &b.Gates, &o.fits)
	loss += float64(k.LogLoss(o.spare, o.total, o.ones, o.n, false))
	for j, likelihood := range total[:o.n] {
		total[j] = 1 / (likelihood + leastLikelihood)
	}
	k.Multiply(o.credits.Data, b.Gates.Data, o.fits.Data)
	k.Weigh(o.credits, o.credits, total, o.n, false)
	for i := range b.Outputs {
		o.weigh(i, &o.credits, &b.OutputGradients[i])
	}
	k.SquaredError(b.GateGradients, b.Gates, o.credits, o.n)
	return loss
}

// toLikelihoods turns the squared errors in fits into exp(−Jᵢ)/Z. Each pattern's
// Z makes them sum to 1, so that they cannot all underflow. It returns Σ −ln Z.
func (o *competitive) toLikelihoods() float64 {
	k := o.k
	k.Activate(kernel.Linear, -0.5, o.fits.Data, nil)
	copy(o.credits.Data, o.fits.Data)
	k.Softmax(o.fits, o.n)
	// −ln Z is Jᵢ + ln fitᵢ for every i, and so is its mean under the fits, in
	// which an expert whose fit has underflowed counts for nothing.
	o.dot(o.row(&o.total, 0), &o.fits, &o.credits)
	return -float64(k.LogLoss(o.credits, o.fits, o.fits, o.n, false)) - o.sumTotal()
}
