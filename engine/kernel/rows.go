package kernel

type multiplyAdd struct {
	dst, a, b []float32
	add       bool
}

// Multiply sets dst, which is whole vectors, to a∘b.
func (s *Set) Multiply(dst, a, b []float32) {
	require(whole(dst) && len(a) >= len(dst) && len(b) >= len(dst))
	(&multiplyAdd{dst, a, b, false}).run(s)
}

// MultiplyAdd adds a∘b to dst, which is whole vectors.
func (s *Set) MultiplyAdd(dst, a, b []float32) {
	require(whole(dst) && len(a) >= len(dst) && len(b) >= len(dst))
	(&multiplyAdd{dst, a, b, true}).run(s)
}

func (p *multiplyAdd) portable() {
	for i := range p.dst {
		product := p.a[i] * p.b[i]
		if p.add {
			product += p.dst[i]
		}
		p.dst[i] = product
	}
}
