package kernel

type softmax struct {
	values  Matrix
	columns int
}

// Softmax turns each of the first n columns of m into probabilities.
func (s *Set) Softmax(m Matrix, n int) {
	require(m.holds(n))
	(&softmax{m, n}).run(s)
}

func (p *softmax) portable() {
	stride := p.values.Stride
	for j := range p.columns {
		column := p.values.Data[j : p.values.Rows*stride]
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
	nets, outputs, y Matrix
	columns          int
}

// SoftmaxGradient turns a gradient at the outputs y of a softmax into the
// gradient at its net inputs, y∘(outputs − y·outputs), for n columns.
func (s *Set) SoftmaxGradient(nets, outputs, y Matrix, n int) {
	require(y.holds(n) && nets.like(&y) && outputs.like(&y))
	(&softmaxGradient{nets, outputs, y, n}).run(s)
}

func (p *softmaxGradient) portable() {
	end := p.y.Rows * p.y.Stride
	for j := range p.columns {
		var mean float32
		for i := j; i < end; i += p.y.Stride {
			mean += p.y.Data[i] * p.outputs.Data[i]
		}
		for i := j; i < end; i += p.y.Stride {
			p.nets.Data[i] = p.y.Data[i] * (p.outputs.Data[i] - mean)
		}
	}
}
