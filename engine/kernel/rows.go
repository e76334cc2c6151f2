package kernel

// An elementwise sets or adds a∘b to dst, row by row. A stride of 0 reuses one row.
type elementwise struct {
	dst, a, b                   []float32
	dstStride, aStride, bStride int
	rows, columns               int
	add                         bool
}

// Multiply sets dst, which is whole vectors, to a∘b.
func (s *Set) Multiply(dst, a, b []float32) { s.multiply(dst, a, b, false) }

// MultiplyAdd adds a∘b to dst, which is whole vectors.
func (s *Set) MultiplyAdd(dst, a, b []float32) { s.multiply(dst, a, b, true) }

func (s *Set) multiply(dst, a, b []float32, add bool) {
	require(whole(dst) && len(a) >= len(dst) && len(b) >= len(dst))
	(&elementwise{dst, a, b, 0, 0, 0, 1, len(dst), add}).run(s)
}

// Weigh sets each of n columns of dst to that of m times its weight, or adds that to it.
func (s *Set) Weigh(dst, m Matrix, weights []float32, n int, add bool) {
	require(m.holds(n) && dst.holds(n) && dst.Rows == m.Rows && len(weights) >= Pad(n))
	(&elementwise{dst.Data, m.Data, weights, dst.Stride, m.Stride, 0, m.Rows, n, add}).run(s)
}

// ColumnDots sets dst[j] to the dot product of column j of a and of b, for n columns.
func (s *Set) ColumnDots(dst []float32, a, b Matrix, n int) {
	require(a.holds(n) && b.holds(n) && a.Rows == b.Rows)
	clear(dst[:Pad(n)])
	(&elementwise{dst, a.Data, b.Data, 0, a.Stride, b.Stride, a.Rows, n, true}).run(s)
}

func (p *elementwise) portable() {
	for i := range p.rows {
		dst, a, b := p.dst[i*p.dstStride:], p.a[i*p.aStride:], p.b[i*p.bStride:]
		for j := range p.columns {
			product := a[j] * b[j]
			if p.add {
				product += dst[j]
			}
			dst[j] = product
		}
	}
}

type rowDots struct {
	c, a, b Matrix
	columns int
	add     bool
}

// RowDots sets c to a·bᵀ over n columns, or adds that to it, and leaves zeros in
// c's padding as they are. It is for a b of so few rows that a [Product], which
// puts them in the vector lanes, would leave most lanes empty.
func (s *Set) RowDots(c, a, b Matrix, n int, add bool) {
	require(a.holds(n) && b.holds(n) && c.holds(b.Rows) && c.Rows == a.Rows)
	(&rowDots{c, a, b, n, add}).run(s)
}

func (p *rowDots) portable() {
	for i := range p.a.Rows {
		c := p.c.Row(i)[:p.b.Rows]
		if !p.add {
			clear(c)
		}
		for j := range c {
			c[j] += dot(p.a.Row(i)[:p.columns], p.b.Row(j))
		}
	}
}

type rowScaling struct {
	dst, src, scales      []float32
	other, dots           []float32
	rows, stride, columns int
}

// ScaleRows sets row i of dst to that of src times scales[i], over n columns.
func (s *Set) ScaleRows(dst, src Matrix, scales []float32, n int) {
	require(src.holds(n) && dst.like(&src) && len(scales) >= src.Rows)
	(&rowScaling{dst.Data, src.Data, scales, nil, nil, src.Rows, src.Stride, n}).run(s)
}

// ScaleRowsGradient carries the gradient at the dst of a [Set.ScaleRows] back to
// its src, in place, and adds the scales' gradient to dots.
func (s *Set) ScaleRowsGradient(gradient, src Matrix, scales, dots []float32, n int) {
	require(src.holds(n) && gradient.like(&src) && len(scales) >= src.Rows && len(dots) >= src.Rows)
	(&rowScaling{gradient.Data, gradient.Data, scales, src.Data, dots, src.Rows, src.Stride, n}).run(s)
}

func (p *rowScaling) portable() {
	for i, scale := range p.scales[:p.rows] {
		dst, src := p.dst[i*p.stride:], p.src[i*p.stride:][:p.columns]
		if p.dots != nil {
			p.dots[i] += dot(src, p.other[i*p.stride:])
		}
		for j, x := range src {
			dst[j] = scale * x
		}
	}
}
