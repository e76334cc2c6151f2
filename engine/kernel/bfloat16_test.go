package kernel

import (
	"math"
	"slices"
	"testing"
)

// bfloat16Sets returns the emulation, and then the real kernels if the processor has them.
func bfloat16Sets(t *testing.T) []*Set {
	sets := slices.DeleteFunc([]*Set{EmulatedBFloat16(), Best()}, func(k *Set) bool { return k == nil || !k.HasBFloat16() })
	if len(sets) == 0 {
		t.Skip("needs AVX-512")
	}
	return sets
}

// toEightBits rounds a normal number as bfloat16 does.
func toEightBits(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.RoundToEven(fraction*256), exponent-8)
}

func TestProductInBFloat16(t *testing.T) {
	var scratch Pairs // what one case leaves in it must not reach the next
	onSets(t, bfloat16Sets(t), func(c *trial) {
		c.checkProduct(toEightBits, func(p Product) { c.k.Product(new(c.k.pairFactors(p, &scratch))) })
	})
}

func TestRoundingToBFloat16(t *testing.T) {
	for _, k := range bfloat16Sets(t) {
		for name, c := range map[string]struct{ from, want uint32 }{
			"a tie, down to even": {0x3f80_8000, 0x3f80},
			"a tie, up to even":   {0x3f81_8000, 0x3f82},
			"just over a tie":     {0xbf80_8001, 0xbf81},
			"the largest float":   {0x7f7f_ffff, 0x7f80},
			"infinity":            {0xff80_0000, 0xff80},
			"a denormal":          {0x807f_ffff, 0x8000},
			"the least normal":    {0x0080_0000, 0x0080},
			"a signalling NaN":    {0x7f80_0001, 0x7fc0},
			"a NaN of all ones":   {0xffff_ffff, 0xffff},
		} {
			const one = 0x3f80
			var buffer []float32
			pair := k.pair(&buffer, Matrix{[]float32{math.Float32frombits(c.from), 1}, 1, 2}, 2, false)
			if got := math.Float32bits(pair.Data[0]); got != one<<16|c.want {
				t.Errorf("%s: %s pairs as %#x, want %#x", k.Name, name, got, one<<16|c.want)
			}
		}
	}
}

// Each case is C + a₀b₀ + a₁b₁, which Intel's manual sums from the last product on.
// Nothing relies on a real processor doing so too.
func TestTheEmulationSumsAsTheManualSays(t *testing.T) {
	k := bfloat16Sets(t)[0]
	for name, c := range map[string]struct{ c, a0, b0, a1, b1, want float32 }{
		"the order":         {1 << 24, -(1 << 24), 1, 1, 1, 0},
		"a denormal result": {0, 0x1p-70, 0x1p-70, 0, 0, 0},
		"a denormal sum":    {0x1p-127, 0, 0, 0x1p-63, 0x1p-63, 0x1p-126},
	} {
		p := Product{C: NewMatrix(1, 1), B: NewMatrix(2, 1), Columns: 1, A: []float32{c.a0, c.a1}, InnerStep: 1, Merge: Add}
		p.C.Data[0], p.B.Row(0)[0], p.B.Row(1)[0] = c.c, c.b0, c.b1
		k.Product(new(k.pairFactors(p, new(Pairs))))
		if got := p.C.Data[0]; got != c.want {
			t.Errorf("%s gives %g, want %g", name, got, c.want)
		}
	}
}

func TestOnlyLargeProductsAreInBFloat16(t *testing.T) {
	for _, k := range append(bfloat16Sets(t), Available()...) {
		for _, side := range []int{leastPairedSide - 1, leastPairedSide} {
			m := NewMatrix(side, side)
			p := k.InBFloat16(&Product{C: m, B: m, Columns: side, A: m.Data, RowStep: m.Stride, InnerStep: 1}, new(Pairs))
			if want := k.HasBFloat16() && side == leastPairedSide; p.paired != want {
				t.Errorf("%s, side %d: in bfloat16 is %t", k.Name, side, p.paired)
			}
		}
	}
}
