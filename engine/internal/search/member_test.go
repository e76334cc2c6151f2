package search_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/job"
)

func TestEachPartOfAMemberLowersItsErrorWhereItSuits(t *testing.T) {
	const additive, plain = 5, 6 // presets
	wave := tabletest.Numbers(1000, 2, func(_ *rand.Rand, x []float64) any { return math.Sin(4 * x[0]) })
	wide := tabletest.Numbers(300, 200, func(_ *rand.Rand, x []float64) any { return math.Abs(x[70]) })
	pairs := tabletest.Table(2000, func(rng *rand.Rand) []any {
		a, b := rng.IntN(10), rng.IntN(10)
		return []any{fmt.Sprint("a", a), fmt.Sprint("b", b), float64((a+b)%2) + 0.1*rng.NormFloat64()}
	})
	collinear := tabletest.Table(1000, func(rng *rand.Rand) []any {
		x, y := rng.NormFloat64(), rng.NormFloat64()
		return []any{x, x + 0.02*y, y}
	})
	for name, c := range map[string]struct {
		table  *dataset.Table
		preset int
		set    func(h *job.Hyperparameters, on int)
	}{
		"curves":            {wave, additive, func(h *job.Hyperparameters, on int) { h.Curves = 4 * on }},
		"target statistics": {pairs, additive, func(h *job.Hyperparameters, on int) { h.TargetStatistics = on == 1 }},
		"screening":         {wide, plain, func(h *job.Hyperparameters, on int) { h.InputShare = []float64{1, 0.02}[on] }},
		"Shampoo":           {collinear, plain, func(h *job.Hyperparameters, on int) { h.Shampoo, h.InputNoise, h.Epochs = on == 1, 0, 20 }},
	} {
		r := start(tabletest.Problem(c.table), 2, "")
		var errors [2]float64
		for on := range errors {
			errors[on] = tabletest.Must(r.PresetError(t.Context(), c.preset, func(h *job.Hyperparameters) { c.set(h, on) }))
		}
		if !(errors[1] < 0.7*errors[0]) {
			t.Errorf("an error of %g with %s, and %g without", errors[1], name, errors[0])
		}
	}
}

func TestAnUnderconfidentBlendIsSharpened(t *testing.T) {
	r := start(tabletest.Problem(tabletest.Numbers(4000, 8, func(_ *rand.Rand, x []float64) any { return x[0]*x[1]+x[2] > 0 })), 0.6, `"evolution":{"generations":0}`)
	if until(t, r, "blending"); r.Blend.Sharpness <= 1 {
		t.Errorf("an inverse temperature of %g", r.Blend.Sharpness)
	}
}
