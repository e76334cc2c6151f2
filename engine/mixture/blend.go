package mixture

import (
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/train"
)

// blend descends the error of the mixed output, J = ½|y − d|²:
//
//	∂J/∂yᵢ = gᵢ (y − d)
//	∂J/∂gᵢ = (y − d)·yᵢ
//
// With classes J is −ln y[c], which is the loss of [competitive].
type blend struct {
	scratch
	stateless
}

func (o *blend) Gradients(k *kernel.Set, b *train.Batch) float64 {
	o.load(k, b)
	o.mixMisses()
	for i := range b.Outputs {
		o.dot(o.row(&o.credits, i), &o.miss, &b.Outputs[i])
		o.weigh(i, &b.Gates, &o.miss)
	}
	k.SoftmaxGradient(b.GateGradients, o.credits, b.Gates, o.n)
	return o.sumTotal() / 2
}
