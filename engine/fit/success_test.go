package fit_test

import (
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// requireRate requires that at least so many of seeds 1 to 100 succeed.
func requireRate(t *testing.T, least int, p *problem.Problem, c fit.Config, succeeded func(*job.Outcome) bool) {
	t.Helper()
	if testing.Short() {
		t.Skip("trains 100 networks")
	}
	successes := 0
	for c.Seed = 1; c.Seed <= 100; c.Seed++ {
		if succeeded(complete(t, p, c)) {
			successes++
		}
	}
	t.Logf("%d of 100 seeds", successes)
	if successes < least {
		t.Errorf("%d of 100 seeds succeeded, want at least %d", successes, least)
	}
}

func TestDefaultsSolveXOR(t *testing.T) {
	requireRate(t, 98, xor(), fit.Config{}, func(o *job.Outcome) bool {
		return o.Summary.Train.Error < 0.04 && *o.Summary.Train.ErrorRate == 0
	})
}

// leaders returns the expert with the highest gate on each pattern.
func leaders(n *nn.Network, data dataset.Patterns) (experts []int) {
	for gates := range slices.Chunk(predict(kernel.Best(), nn.Plain(*n.Gate), data.X), len(n.Experts)) {
		experts = append(experts, slices.Index(gates, slices.Max(gates)))
	}
	return experts
}

// divided reports whether a modular network has split p among its experts: it
// fits, so does the leading expert alone, the gate is decided, and all take part.
func divided(o *job.Outcome, p *problem.Problem, tolerance float64) bool {
	n, data := o.Model.Network, p.Patterns(nil, p.Train)
	var alone float64
	for row, leader := range leaders(n, data) {
		alone += model.SquaredError(predict(kernel.Best(), nn.Plain(n.Experts[leader]...), data.Input(row)), data.Target(row))
	}
	return max(alone, o.Summary.Train.Error)/float64(len(data.Y)) < tolerance && o.Summary.MeanTopGate >= 0.9 &&
		!slices.ContainsFunc(o.Summary.Experts, func(e job.Expert) bool { return e.Share < 0.15 })
}

func TestLinearExpertsSplitPiecewiseLinearCurves(t *testing.T) {
	threePiece := func(x float32) float32 { return min(1, 1.5*(1-abs(x))) }
	zigzag := func(x float32) float32 { return max(min(3*x+2, -3*x), 3*x-2) }
	for _, c := range []struct {
		name, modular string
		f             func(float32) float32
		tolerance     float64
		least         int
	}{
		{"wta abs", `"trainer":"wta","experts":2`, abs, 0.001, 95},
		{"wta 3-piece", `"trainer":"wta","experts":3`, threePiece, 0.001, 95},
		{"wta zigzag", `"trainer":"wta","experts":3`, zigzag, 0.01, 95},
		{"competitive abs", `"trainer":"competitive","experts":2`, abs, 0.001, 95},
		{"competitive 3-piece", `"trainer":"competitive","experts":3`, threePiece, 0.001, 80},
		{"blend abs", `"trainer":"blend","experts":2`, abs, 0.001, 95},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			p := curve(60, c.f)
			requireRate(t, c.least, p, config(`"network":{"hidden":[],"output":"linear"},"modular":{`+c.modular+`}`),
				func(o *job.Outcome) bool { return divided(o, p, c.tolerance) })
		})
	}
}

// whatWhere shows one of four shapes in one of the quarters of a 4x4 retina.
// Input 16 asks either which shape it is or where it is, turn about.
func whatWhere() dataset.Patterns {
	data := dataset.Patterns{Inputs: 17, Outputs: 4}
	for shape, pixels := range [][]int{{0, 1}, {0, 4}, {0, 5}, {1, 4, 5}} {
		for place, corner := range []int{0, 2, 8, 10} {
			for task, answer := range []int{shape, place} {
				x, d := make([]float32, 17), make([]float32, 4)
				for _, pixel := range pixels {
					x[corner+pixel] = 1
				}
				x[16], d[answer] = float32(task), 1
				data.X, data.Y = append(data.X, x...), append(data.Y, d...)
			}
		}
	}
	return data
}

func TestExpertsDivideWhatFromWhereByTheTaskBit(t *testing.T) {
	t.Parallel()
	data := whatWhere()
	p := problem.FromPatterns(data)
	requireRate(t, 90, p, config(`"network":{"hidden":[4]},"modular":{"gate_inputs":[16]}`), func(o *job.Outcome) bool {
		experts := leaders(o.Model.Network, data)
		return divided(o, p, 0.01) && slices.Equal(experts, slices.Repeat([]int{experts[0], 1 - experts[0]}, 16))
	})
}
