package mixture

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

const (
	// seedRows bounds the rows that a gate is seeded from.
	seedRows = 1024
	// candidates is how many rows are tried for each centre.
	candidates = 4
	// sharpness is how fast a seeded gate falls off with squared distance, in variances.
	sharpness = 5
)

// Gate returns a starting gate over so many experts, as resolved options ask
// for it. Inputs is the encoding of data, or nil on patterns.
//
// A seeded gate gives expert i a centre mᵢ among the rows, and the logit
// −(5/V)|x − mᵢ|², where V is the inputs' summed variance. The term in |x|² is
// the same for all experts and drops out, which leaves a linear layer.
func (o *Options) Gate(rng *rand.Rand, experts int, inputs []dataset.Input, data dataset.Patterns) *nn.Layer {
	gate := nn.NewLayer(nil, data.Inputs, experts, nn.Function{Activation: nn.Softmax}, 0)
	o.Restrict(&gate, inputs)
	if *o.GateStart == Zero {
		return &gate
	}
	points := visible(&gate, data)
	gain := sharpness / variance(points)
	if !(gain < math.MaxFloat32) { // the rows all look alike to the gate
		return &gate
	}
	for node, centre := range centres(rng, points, experts) {
		var bias float64
		for input, m := range centre {
			gate.Row(node)[input] = float32(2 * gain * m)
			bias -= gain * m * m
		}
		gate.Biases[node] = float32(bias)
	}
	return &gate
}

// visible returns a sample of data's inputs, with those that gate cannot read at 0.
func visible(gate *nn.Layer, data dataset.Patterns) [][]float64 {
	rows := indices.UpTo(int32(data.Len()))
	var points [][]float64
	for _, row := range dataset.Sample(rows, seedRows) {
		point := make([]float64, data.Inputs)
		for input, x := range data.Input(int(row)) {
			if gate.Connected(0, input) {
				point[input] = float64(x)
			}
		}
		points = append(points, point)
	}
	return points
}

// variance returns the mean squared distance of points from their mean.
func variance(points [][]float64) float64 {
	mean := make([]float64, len(points[0]))
	for n, point := range points {
		for i, x := range point {
			mean[i] += (x - mean[i]) / float64(n+1)
		}
	}
	var sum float64
	for _, point := range points {
		sum += squaredDistance(point, mean)
	}
	return sum / float64(len(points))
}

// centres picks n points by greedy k-means++ (Arthur and Vassilvitskii, 2007).
// Candidates are drawn with odds that grow as their squared distance from the
// nearest centre so far, and the one that leaves the least such distance is kept.
func centres(rng *rand.Rand, points [][]float64, n int) [][]float64 {
	picked := [][]float64{points[rng.IntN(len(points))]}
	gaps := slices.Repeat([]float64{math.Inf(1)}, len(points))
	cumulative := make([]float64, len(points))
	for len(picked) < n {
		var total float64
		for i, point := range points {
			gaps[i] = min(gaps[i], squaredDistance(point, picked[len(picked)-1]))
			total += gaps[i]
			cumulative[i] = total
		}
		best, least := 0, math.Inf(1)
		for range candidates {
			drawn, _ := slices.BinarySearch(cumulative, total*(1-rng.Float64()))
			var left float64
			for i, point := range points {
				left += min(gaps[i], squaredDistance(point, points[drawn]))
			}
			if left < least {
				best, least = drawn, left
			}
		}
		picked = append(picked, points[best])
	}
	return picked
}

func squaredDistance(a, b []float64) float64 {
	var sum float64
	for i := range a {
		sum += (a[i] - b[i]) * (a[i] - b[i])
	}
	return sum
}
