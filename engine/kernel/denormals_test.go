package kernel

import (
	"math"
	"slices"
	"testing"
)

func TestDenormalsAreFlushedUntilRestored(t *testing.T) {
	for _, k := range Available() {
		square := func() uint32 {
			x := slices.Repeat([]float32{1e-20}, Lanes)
			k.Multiply(x, x, x)
			return math.Float32bits(x[0])
		}
		flushing := k.FlushDenormals()
		during := square()
		flushing.Restore()
		if flushes := k.isa != portable; flushes != (during == 0) || square() == 0 {
			t.Errorf("%s: the bits are %d, and %d once restored", k.Name, during, square())
		}
	}
}
