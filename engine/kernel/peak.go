package kernel

// A peak is multiply-adds that never wait for memory or for each other: the
// limit against which the benchmarks hold the other kernels.
type peak struct {
	rounds     int
	operations int // set to the arithmetic in one round
	result     float32
}

func (p *peak) portable() {
	var a, b, c, d, e, f, g, h float32
	x := p.result
	for range p.rounds {
		a, b, c, d, e, f, g, h = a*x+x, b*x+x, c*x+x, d*x+x, e*x+x, f*x+x, g*x+x, h*x+x
	}
	p.operations, p.result = 16, a+b+c+d+e+f+g+h
}
