package explain_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/internal/explain"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

func normals(seed uint64, n int) []float32 {
	rng, values := random.New(seed), make([]float32, n)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return values
}

// With a network that passes its inputs on, the value is any formula. That of
// x₀² + x₁x₂, where x₃ is not read, has Shapley values in closed form.
func TestPairsGetTheirExactShapleyValues(t *testing.T) {
	const width, rows, backgroundRows = 4, 70, 5
	l := nn.NewLayer(random.New(1), width, 3, nn.Function{Activation: nn.Linear, Temperature: 1}, 0)
	for node := range 3 {
		l.Row(node)[node] = 1
	}
	x, background, got := normals(1, rows*width), normals(2, backgroundRows*width), make([]float64, rows*width)
	explain.New(kernel.Best(), nn.Plain(l), []int{1, 1, 1, 1}, background).Explain(x,
		func(_ int, y []float32) float64 { return float64(y[0]*y[0] + y[1]*y[2]) }, got)
	for row := range rows {
		var want [width]float32
		for b := range slices.Chunk(background, width) {
			x := x[row*width:]
			want[0] += (x[0]*x[0] - b[0]*b[0]) / backgroundRows
			want[1] += (x[1] - b[1]) * (x[2] + b[2]) / 2 / backgroundRows
			want[2] += (x[2] - b[2]) * (x[1] + b[1]) / 2 / backgroundRows
		}
		got := got[row*width:][:width]
		if !slices.EqualFunc(got, want[:], func(a float64, b float32) bool { return math.Abs(a-float64(b)) < 1e-5 }) || got[3] != 0 {
			t.Fatalf("row %d: got %v, want %v", row, got, want)
		}
	}
}

// Each network has about 3,000 parameters.
func BenchmarkTenThousandRows(b *testing.B) {
	const rows = 10_000
	for _, sizes := range [][]int{{8, 50, 50, 1}, {20, 44, 44, 1}, {50, 58, 1}, {100, 30, 1}} {
		b.Run(fmt.Sprint(sizes), func(b *testing.B) {
			var layers []nn.Layer
			for i, nodes := range sizes[1:] {
				layers = append(layers, nn.NewLayer(random.New(1), sizes[i], nodes, nn.Function{Activation: nn.Tanh, Temperature: 1}, 0.2))
			}
			n, columns := nn.Plain(layers...), sizes[0]
			e := explain.New(kernel.Best(), n, slices.Repeat([]int{1}, columns), normals(2, explain.BackgroundRows(n, columns)*columns))
			x, contributions := normals(1, rows*columns), make([]float64, rows*columns)
			for b.Loop() {
				e.Explain(x, func(_ int, y []float32) float64 { return float64(y[0]) }, contributions)
			}
		})
	}
}
