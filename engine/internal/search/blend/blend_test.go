package blend_test

import (
	"math"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/internal/search/blend"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/random"
)

// With independent errors, the best weights go as one over their variances.
func TestWeightsFollowTheInverseVariances(t *testing.T) {
	rng, deviations := random.New(1), []float64{1, 1, math.Sqrt(0.5), 30}
	truth, members := metric.Sample{Width: 1, Targets: make([]float32, 20_000)}, make([][]float32, len(deviations))
	for i, deviation := range deviations {
		for range truth.Targets {
			members[i] = append(members[i], float32(deviation*rng.NormFloat64()))
		}
	}
	members = append(members, slices.Repeat([]float32{float32(math.NaN())}, len(truth.Targets)))
	b, err := blend.Select(t.Context(), compute.New(kernel.Best(), 2), metric.Brier, truth, members)
	if err != nil || math.Abs(b.Error-0.25) > 0.01 {
		t.Errorf("error %g, %v", b.Error, err)
	}
	for i, want := range []float64{0.25, 0.25, 0.5, 0, 0} {
		if math.Abs(b.Weights[i]-want) > 0.05 {
			t.Errorf("weights %v", b.Weights)
		}
	}
	for i, mean := range blend.Mean(members[:3], b.Weights) {
		if math.Abs(float64(mean-b.Predictions[i])) > 1e-5 {
			t.Fatalf("row %d: the weights give %g, and the blend has %g", i, mean, b.Predictions[i])
		}
	}
}

func TestSharpnessUndoesTooLittleConfidence(t *testing.T) {
	for _, power := range []float64{1, 1.5} {
		rng, s := random.New(1), metric.Sample{Width: 2}
		for range 20_000 {
			p := rng.Float32()
			s.Predictions = append(s.Predictions, p, 1-p)
			s.Targets = append(s.Targets, map[bool][]float32{true: {1, 0}, false: {0, 1}}[rng.Float32() < p]...)
		}
		blend.Sharpen(s.Predictions, 2, 1/power)
		if got := blend.Sharpness(s); math.Abs(got-power) > 0.05 {
			t.Errorf("got %g, want %g", got, power)
		}
	}
}
