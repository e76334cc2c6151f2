package nn

import "github.com/netbreed/netbreed/engine/kernel"

// predictColumns is how many rows a Predictor takes at a time: one tile of the
// widest product, which keeps every layer's values in the nearest cache.
const predictColumns = 4 * kernel.Lanes

// A Predictor computes a network's outputs. It holds scratch space, so each
// goroutine needs its own.
type Predictor struct {
	pass  Pass
	chain *kernel.Chain // for a lone row, if the network allows
}

// NewPredictor returns a predictor with a copy of n's weights.
func NewPredictor(k *kernel.Set, n *Network) *Predictor {
	p := &Predictor{pass: Pass{kernels: k}}
	p.Load(n)
	return p
}

// Load replaces p's network by n, and reuses p's memory.
func (p *Predictor) Load(n *Network) {
	p.pass.Load(n, predictColumns)
	p.chain = p.pass.Chain()
}

// Predict fills outputs with a row for each row of inputs. If the network is
// modular and gates is not nil, gates gets a row of the experts' shares too.
// It does not allocate.
func (p *Predictor) Predict(inputs, outputs, gates []float32) {
	pass := &p.pass
	width := pass.input.Rows
	if len(inputs) == width && p.chain != nil {
		values := pass.kernels.Forward(p.chain, inputs)
		copy(outputs[:len(values)], values)
		return
	}
	for row, rows := 0, len(inputs)/width; row < rows; row += predictColumns {
		n := min(predictColumns, rows-row)
		pass.kernels.Transpose(pass.input, kernel.Matrix{Data: inputs[row*width:], Stride: width}, n, width)
		pass.Forward(&pass.input, n)
		p.emit(outputs, *pass.Mix(n), row, n)
		if pass.modular && gates != nil {
			p.emit(gates, pass.Output(len(pass.stacks)-1), row, n)
		}
	}
}

// emit writes n columns of m as rows of dst, from the given row on.
func (p *Predictor) emit(dst []float32, m kernel.Matrix, row, n int) {
	p.pass.kernels.Transpose(kernel.Matrix{Data: dst[row*m.Rows:], Stride: m.Rows}, m, m.Rows, n)
}
