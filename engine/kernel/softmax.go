package kernel

type softmax struct {
	values                []float32
	rows, stride, columns int
}

// Softmax turns each of the first n columns of m into probabilities.
func (s *Set) Softmax(m Matrix, n int) {
	require(m.holds(n))
	(&softmax{m.Data, m.Rows, m.Stride, n}).run(s)
}

func (p *softmax) portable() {
	stride := p.stride
	for j := range p.columns {
		column := p.values[j : p.rows*stride]
		top, sum := column[0], float32(0)
		for i := 0; i < len(column); i += stride {
			top = max(top, column[i])
		}
		for i := 0; i < len(column); i += stride {
			column[i] = exp(column[i] - top)
			sum += column[i]
		}
		for i := 0; i < len(column); i += stride {
			column[i] /= sum
		}
	}
}

type softmaxGradient struct {
	nets, outputs, y      []float32
	rows, stride, columns int
}

// SoftmaxGradient turns a gradient at the outputs y of a softmax into the
// gradient at its net inputs, y∘(outputs − y·outputs), for n columns.
func (s *Set) SoftmaxGradient(nets, outputs, y Matrix, n int) {
	require(y.holds(n) && nets.like(&y) && outputs.like(&y))
	(&softmaxGradient{nets.Data, outputs.Data, y.Data, y.Rows, y.Stride, n}).run(s)
}

func (p *softmaxGradient) portable() {
	end := p.rows * p.stride
	for j := range p.columns {
		var mean float32
		for i := j; i < end; i += p.stride {
			mean += p.y[i] * p.outputs[i]
		}
		for i := j; i < end; i += p.stride {
			p.nets[i] = p.y[i] * (p.outputs[i] - mean)
		}
	}
}
