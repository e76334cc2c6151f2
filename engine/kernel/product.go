package kernel

// A Merge says how a product meets what its destination holds.
type Merge int

// The ways to merge.
const (
	Replace  Merge = iota // C = f(bias + A·B)
	Add                   // C = f(C + A·B)
	Multiply              // C = C ∘ (bias + A·B), with no function
)

// A Product is a matrix product with a bias and a node function fused in.
// A has a row for each row of C, and a column for each row of B.
type Product struct {
	C, B    Matrix
	Columns int // of B and C

	// A(i, k) is A[i*RowStep + k*InnerStep], so a transposed A costs nothing.
	A                  []float32
	RowStep, InnerStep int

	Bias     []float32 // one per row of C, or nil
	Merge    Merge
	Function Function
	Slopes   []float32 // if not nil, gets the function's slopes, laid out like C

	paired bool // A and B are as [Set.InBFloat16] leaves them
}

// Product computes p.
func (s *Set) Product(p *Product) {
	require(p.fits())
	if p.paired {
		s.bfloat16.product(product(*p))
		return
	}
	(*product)(p).run(s)
}

func (p *Product) fits() bool {
	return p.C.holds(p.Columns) && p.B.holds(p.Columns) && p.RowStep >= 0 && p.InnerStep >= 0 &&
		len(p.A) > (p.C.Rows-1)*p.RowStep+(p.B.Rows-1)*p.InnerStep &&
		(p.Bias == nil || len(p.Bias) >= p.C.Rows) &&
		(p.Slopes == nil || len(p.Slopes) >= p.C.Rows*p.C.Stride)
}

type product Product

const tileRows = 4

// A tile is a block of C whose sums are made together.
type tile struct {
	sums    [tileRows][Lanes]float32
	rows    [tileRows]int // where each row starts in A
	column  int           // where the block starts in B
	columns int
}

func (p *product) portable() {
	var t tile
	for t.column = 0; t.column < p.Columns; t.column += Lanes {
		t.columns = min(Lanes, p.Columns-t.column)
		for top := 0; top < p.C.Rows; top += tileRows {
			height := min(tileRows, p.C.Rows-top)
			for i := range t.rows {
				t.rows[i] = (top + min(i, height-1)) * p.RowStep // a short tile repeats its last row
			}
			t.sum(p)
			for i := range height {
				p.finish(top+i, t.column, t.sums[i][:t.columns])
			}
		}
	}
}

// sum fills t with its part of A·B, two columns at a time.
func (t *tile) sum(p *product) {
	a0, a1, a2, a3 := p.A[t.rows[0]:], p.A[t.rows[1]:], p.A[t.rows[2]:], p.A[t.rows[3]:]
	b, stride, step := p.B.Data[:p.B.Rows*p.B.Stride], p.B.Stride, p.InnerStep
	for j := 0; j < t.columns; j += 2 {
		var l0, l1, l2, l3, r0, r1, r2, r3 float32
		for k, at := 0, t.column+j; at < len(b)-1; k, at = k+step, at+stride {
			left, right := b[at], b[at+1]
			l0, r0 = l0+a0[k]*left, r0+a0[k]*right
			l1, r1 = l1+a1[k]*left, r1+a1[k]*right
			l2, r2 = l2+a2[k]*left, r2+a2[k]*right
			l3, r3 = l3+a3[k]*left, r3+a3[k]*right
		}
		t.sums[0][j], t.sums[1][j], t.sums[2][j], t.sums[3][j] = l0, l1, l2, l3
		t.sums[0][j+1], t.sums[1][j+1], t.sums[2][j+1], t.sums[3][j+1] = r0, r1, r2, r3
	}
}

// finish merges sums into C from the given row and column on.
func (p *product) finish(row, column int, sums []float32) {
	at := row*p.C.Stride + column
	c := p.C.Data[at:][:len(sums)]
	var bias float32
	if p.Bias != nil {
		bias = p.Bias[row]
	}
	switch p.Merge {
	case Replace:
		for j, sum := range sums {
			c[j] = bias + sum
		}
	case Add:
		for j, sum := range sums {
			c[j] += sum
		}
	case Multiply:
		for j, sum := range sums {
			c[j] *= bias + sum
		}
		return
	}
	if p.Slopes != nil {
		p.Function.apply(c, p.Slopes[at:], 1)
	} else if p.Function != Linear {
		p.Function.apply(c, nil, 1)
	}
}
