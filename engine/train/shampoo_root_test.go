package train

import (
	"math"
	"testing"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/random"
)

// The root Z of a covariance C with a mean eigenvalue m should give Z·(C/m + damping)·Z = I.
func TestShampooInvertsTheRootOfASingularCovariance(t *testing.T) {
	const n, samples = 21, 12
	for _, k := range kernel.Available() {
		rng, f, x := random.New(1), newFactor(new(kernel.Arena), n), kernel.NewMatrix(samples, n)
		for i := range x.Data {
			x.Data[i] = float32(rng.NormFloat64() * math.Exp2(float64(i%x.Stride%7)))
		}
		f.observe(k, x)
		f.invert(k)

		var mean float64
		for i := range n {
			mean += float64(f.covariance.Row(i)[i]) / n
		}
		for i := range n {
			for j := range n {
				var got, want float64
				for a := range n {
					got += float64(f.root.Row(i)[a]) * damping * float64(f.root.Row(a)[j])
					for b := range n {
						got += float64(f.root.Row(i)[a]) * float64(f.covariance.Row(a)[b]) / mean * float64(f.root.Row(b)[j])
					}
				}
				if i == j {
					want = 1
				}
				if !(math.Abs(got-want) < 0.2) {
					t.Fatalf("%s: %g at %d, %d", k.Name, got, i, j)
				}
			}
		}
	}
}
