package kernel

// bfloat16Kernels are the kernels that need AVX512_BF16. They take their
// arguments by value, or a call through a variable would move those to the heap.
type bfloat16Kernels struct {
	pair    func(pairing)
	product func(product)
}

// HasBFloat16 reports whether s can multiply in bfloat16.
func (s *Set) HasBFloat16() bool { return s.bfloat16 != nil }

// leastPairedSide is the shortest side of a product that gains from bfloat16. Rounding
// costs about as much as 4 more rows and columns would save, and takes two more calls.
const leastPairedSide = 32

// Pairs holds a product's factors in bfloat16, with two neighbouring k in the
// place of each float. It grows as needed, and its zero value is ready.
type Pairs struct{ a, b []float32 }

// InBFloat16 returns p with its factors rounded to bfloat16 in scratch. Sums,
// biases and results stay float32, and the rows can be divided like any product's.
// It returns p as it is if s has no bfloat16, if p is too small to gain, or if
// neither of A's steps is 1.
func (s *Set) InBFloat16(p *Product, scratch *Pairs) Product {
	if !s.HasBFloat16() || min(p.C.Rows, p.B.Rows, p.Columns) < leastPairedSide || p.RowStep != 1 && p.InnerStep != 1 {
		return *p
	}
	return s.pairFactors(*p, scratch)
}

func (s *Set) pairFactors(p Product, scratch *Pairs) Product {
	require(p.fits() && !p.paired)
	if p.InnerStep == 1 {
		a := s.pair(&scratch.a, Matrix{p.A, p.C.Rows, p.RowStep}, p.B.Rows, false)
		p.A, p.RowStep = a.Data, a.Stride
	} else {
		a := s.pair(&scratch.a, Matrix{p.A, p.B.Rows, p.InnerStep}, p.C.Rows, true)
		p.A, p.InnerStep = a.Data, a.Stride
	}
	p.B, p.paired = s.pair(&scratch.b, p.B, p.Columns, true), true
	return p
}

// A pairing rounds a matrix to bfloat16, and puts each value beside the next in
// its row, or with down in its column. An odd one out gets a zero.
type pairing struct {
	dst, src             []float32
	dstStride, srcStride int
	rows, columns        int // of src
	down                 bool
}

func (s *Set) pair(buffer *[]float32, src Matrix, columns int, down bool) Matrix {
	dst := Matrix{Rows: src.Rows, Stride: Stride((columns + 1) / 2)}
	if down {
		dst = Matrix{Rows: (src.Rows + 1) / 2, Stride: Stride(columns)}
	}
	size := dst.Rows * dst.Stride
	if len(*buffer) < size {
		*buffer = aligned(size)
	}
	dst.Data = (*buffer)[:size]
	s.bfloat16.pair(pairing{dst.Data, src.Data, dst.Stride, src.Stride, src.Rows, columns, down})
	return dst
}
