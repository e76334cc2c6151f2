package kernel

import (
	"math"
	"slices"
	"testing"
)

// exactly returns f and its slope in float64.
func (f Function) exactly(x float64) (y, slope float64) {
	s := 1 / (1 + math.Exp(-x))
	step := max(0, math.Copysign(1, x))
	if x == 0 {
		step = 0
	}
	switch f {
	case ReLU:
		return max(x, 0), step
	case Sigmoid:
		return s, s * (1 - s)
	case Tanh:
		return math.Tanh(x), 1 / (math.Cosh(x) * math.Cosh(x))
	case SiLU:
		return x * s, s + x*s*(1-s)
	case Step:
		return step, 1
	}
	return x, 1
}

func TestProduct(t *testing.T) {
	onEverySet(t, func(c *trial) {
		c.checkProduct(func(x float64) float64 { return x }, func(p Product) { c.k.Product(&p) })
	})
}

// checkProduct holds compute to a random product whose factors are rounded as given.
func (c *trial) checkProduct(round func(float64) float64, compute func(Product)) {
	rows, inner, columns := c.size(40), c.size(70), c.size(150)
	p := Product{
		C: c.matrix(rows, columns, c.stride(columns), 1), B: c.matrix(inner, columns, c.stride(columns), 1),
		Columns: columns, RowStep: inner + c.IntN(3), InnerStep: 1, Merge: Merge(c.IntN(3)),
	}
	if c.IntN(2) == 0 {
		p.RowStep, p.InnerStep = 1, rows+c.IntN(3)
	}
	p.A = c.floats((rows-1)*p.RowStep+(inner-1)*p.InnerStep+1, 1)
	if p.Merge != Add && c.IntN(2) == 0 {
		p.Bias = c.floats(rows, 1)
	}
	if p.Merge != Multiply {
		p.Function = Function(c.IntN(int(Step) + 1))
		if c.IntN(2) == 0 {
			p.Slopes = c.floats(len(p.C.Data), 1)
		}
	}
	before := p.C.clone()
	compute(p)

	for i := range rows {
		for j := range columns {
			var net float64
			for k := range inner {
				net += round(float64(p.A[i*p.RowStep+k*p.InnerStep])) * round(p.B.at(k, j))
			}
			if p.Bias != nil {
				net += float64(p.Bias[i])
			}
			net = []float64{net, net + before.at(i, j), net * before.at(i, j)}[p.Merge]
			if math.Abs(net) < 1e-5 {
				continue // rounding decides which side of a corner it falls on
			}
			y, slope := p.Function.exactly(net)
			c.near("output", p.C.Row(i)[j], y, 1e-5)
			if p.Slopes != nil {
				c.near("slope", p.Slopes[i*p.C.Stride+j], slope, 1e-5)
			}
		}
		for _, x := range p.C.Row(i)[Pad(columns):] {
			if !math.IsNaN(float64(x)) {
				c.Fatal("wrote past the padding")
			}
		}
	}
}

func TestActivate(t *testing.T) {
	onEverySet(t, func(c *trial) {
		f, gain, n := Function(c.IntN(int(Step)+1)), []float32{1, 0.25, 2}[c.IntN(3)], Pad(c.size(300))
		values, slopes := c.floats(n, []float32{0.01, 3, 20, 200, 1e30}[c.IntN(5)]), c.floats(n, 1)
		values[0], values[1] = 0, float32(math.NaN())
		before := Matrix{values, 1, n}.clone()
		c.k.Activate(f, gain, values, slopes)
		for i := range values {
			if i == 1 {
				continue
			}
			y, slope := f.exactly(float64(gain) * before.at(0, i))
			c.near("output", values[i], y, 1e-6)
			c.near("slope", slopes[i]/gain, slope, 3e-6)
		}
		if f != Step && !math.IsNaN(float64(values[1])) {
			c.Errorf("function %d hides NaN as %g", f, values[1])
		}
	})
}

func TestSmoothFunctionsEverywhere(t *testing.T) {
	const n, steps = 1 << 16, 1024 // the steps land on every point where an argument's reduction changes
	for _, k := range Available() {
		for _, f := range []Function{Sigmoid, Tanh, SiLU} {
			c, values := &trial{T: t}, make([]float32, n)
			for i := range values {
				values[i] = float32(i-n/2) / steps
			}
			k.Activate(f, 1, values, nil)
			for i, y := range values {
				want, _ := f.exactly(float64(i-n/2) / steps)
				c.near(k.Name, y, want, 6e-7)
			}
			zero, _ := f.exactly(0)
			c.near(k.Name+" at 0", values[n/2], zero, 0)
		}
	}
}

func TestTanhEndsAtOne(t *testing.T) {
	for _, k := range Available() {
		values := make([]float32, 1<<14)
		for i := range values {
			values[i] = 5 + float32(i)/1024
		}
		values[0], values[1] = float32(math.Inf(-1)), float32(math.Inf(1))
		k.Activate(Tanh, 1, values, nil)
		if values[0] != -1 || values[1] != 1 || slices.Max(values) != 1 {
			t.Errorf("%s: tanh runs from %g to %g, and reaches %g", k.Name, values[0], values[1], slices.Max(values))
		}
	}
}

func TestMultiply(t *testing.T) {
	onEverySet(t, func(c *trial) {
		n := Pad(c.size(100))
		dst, a, b := c.floats(n, 1), c.floats(n, 1), c.floats(n, 1)
		c.k.Multiply(dst, a, b)
		c.k.MultiplyAdd(dst, a, a)
		for i := range dst {
			c.near("a·b + a·a", dst[i], float64(a[i])*(float64(a[i])+float64(b[i])), 1e-6)
		}
	})
}

func TestWeighAndColumnDots(t *testing.T) {
	onEverySet(t, func(c *trial) {
		rows, n, add := c.size(20), c.size(70), c.IntN(2)
		a, b := c.matrix(rows, n, c.stride(n), 1), c.matrix(rows, n, c.stride(n), 1)
		dots, before := c.floats(Pad(n), 1), b.clone()
		c.k.ColumnDots(dots, a, b, n)
		c.k.Weigh(b, a, dots, n, add == 1)
		for j := range n {
			var sum float64
			for i := range rows {
				sum += a.at(i, j) * before.at(i, j)
				c.near("weighed", b.Row(i)[j], float64(add)*before.at(i, j)+a.at(i, j)*float64(dots[j]), 1e-6)
			}
			c.near("dot", dots[j], sum, 1e-6)
		}
	})
}

func TestRowDots(t *testing.T) {
	onEverySet(t, func(c *trial) {
		rows, few, n, add := c.size(40), c.size(18), c.size(150), c.IntN(2)
		a, b := c.matrix(rows, n, c.stride(n), 1), c.matrix(few, n, c.stride(n), 1)
		dots := c.matrix(rows, few, c.stride(few), 1)
		for i := range rows {
			clear(dots.Row(i)[few:])
		}
		before := dots.clone()
		c.k.RowDots(dots, a, b, n, add == 1)
		for i := range rows {
			for j, got := range dots.Row(i) {
				want := float64(add) * before.at(i, j)
				for k := 0; k < n && j < few; k++ {
					want += a.at(i, k) * b.at(j, k)
				}
				c.near("dot", got, want, 1e-5)
			}
		}
	})
}

func TestTransposeAndGather(t *testing.T) {
	onEverySet(t, func(c *trial) {
		rows, columns := c.size(70), c.size(70)
		src, dst := c.matrix(rows, columns, columns, 1), c.matrix(columns, 0, rows+c.IntN(3), 1)
		c.k.Transpose(dst, src, rows, columns)
		picks := make([]int32, c.size(70))
		for j := range picks {
			picks[j] = c.Int32N(int32(rows))
		}
		gathered := c.matrix(columns, 0, c.stride(len(picks)), 1)
		c.k.Gather(gathered, src.Data, picks)

		for i := range columns {
			for j, x := range dst.Row(i) {
				if j < rows {
					c.near("transposed", x, src.at(j, i), 0)
				} else if !math.IsNaN(float64(x)) {
					c.Fatal("wrote between the rows")
				}
			}
			for j, row := range picks {
				c.near("gathered", gathered.Row(i)[j], src.at(int(row), i), 0)
			}
		}
	})
}
