package landscape

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

func errorOf(t *testing.T, p *problem.Problem, m *model.Model) float64 {
	return must(p.Score(t.Context(), machine(1), m, p.Train)).Error
}

// Few rows go through the closed form, and many through the kernels.
func TestCellsAreTheErrorsOfTheirNetworks(t *testing.T) {
	activations := []nn.Activation{nn.Sigmoid, nn.Tanh, nn.ReLU, nn.SiLU, nn.Linear, nn.Step}
	sections := []string{
		`{"x":{"steps":4},"y":{"steps":3},"fixed":{"b2":0.5}}`,
		`{"x":{"weights":["w2","b1"],"steps":4},"y":{"weights":["w5"],"steps":4}}`,
		`{"x":{"weights":["w6"],"steps":20},"y":{"direction":"random","steps":19}}`,
		`{"x":{"weights":["w3"],"steps":30}}`,
	}
	closed := 0
	for seed := range uint64(60) {
		rng := random.New(seed)
		expert := func() nn.Stack {
			return stack(rng, activations[seed%6], []nn.Activation{nn.Softmax, nn.Linear, nn.Sigmoid}[rng.IntN(3)], 2, 2, 2)
		}
		n := nn.Plain(expert()...)
		if seed%6 == 0 {
			n.Experts[0][0].Functions[0].Temperature = 2
		}
		if rng.IntN(3) == 0 {
			n.Experts, n.Gate = append(n.Experts, expert()), &stack(rng, "", nn.Softmax, 2, 2)[0]
		}
		p, c := noise(rng, n, []int{2, 2, 300}[rng.IntN(3)]), config(n, sections[rng.IntN(len(sections))])
		g, plane := mapped(t, p, c), must(c.resolve(p)).plane
		if g.Expression != nil {
			closed++
		}
		points := slices.Concat(g.Search, g.Descent)
		for k, e := range g.Errors {
			points = append(points, Point{X: g.X[k%len(g.X)], Error: e})
			if !g.Curve() {
				points[len(points)-1].Y = g.Y[k/len(g.X)]
			}
		}
		if activations[seed%6] == nn.Step { // a search ends on the very edge of a step
			points = points[len(points)-len(g.Errors):]
		}
		for _, at := range points {
			if want := errorOf(t, p, &model.Model{Network: plane.at(at.place())}); !near(at.Error, want) {
				t.Fatalf("seed %d: got %v, want %g", seed, at, want)
			}
		}
		if lowest := slices.Min(g.Errors); g.Minimum.Error > lowest && !near(g.Minimum.Error, lowest) {
			t.Errorf("seed %d: the minimum, %v, is above the cell %g", seed, g.Minimum, lowest)
		}
	}
	if closed < 15 {
		t.Errorf("only %d had a closed form", closed)
	}
}

func TestDefaultSpanIsCentredOnATrainedNetwork(t *testing.T) {
	penguins := must(problem.FromTable(dataset.Penguins(), &problem.Options{Target: problem.Names{"species"}}, 1))
	for name, p := range map[string]*problem.Problem{"xor": gate("xor"), "penguins": penguins} {
		trained := must(job.Complete(t.Context(), must(fit.New(machine(1), p, fit.Config{Seed: 1})))).Model
		for _, section := range []string{
			`{"x":{"steps":11},"y":{"steps":11}}`,
			`{"x":{"weights":["w1"],"steps":11},"y":{"weights":["b2"],"steps":11}}`,
		} {
			c := config(nil, section)
			c.Start = trained
			g := mapped(t, p, c)
			if want := errorOf(t, p, trained); slices.ContainsFunc(g.Errors, math.IsNaN) || !near(g.At(5, 5), want) {
				t.Errorf("%s, %s: the centre should be %g, and all cells finite: %v", name, section, want, g.Errors)
			}
		}
	}
}

func TestRandomDirectionsAreAsLongAsEachNode(t *testing.T) {
	n := nn.Plain(stack(random.New(1), nn.Tanh, nn.Linear, 3, 3, 1)...)
	l := &n.Experts[0][0]
	l.Mask, l.Active, l.Weights[1] = slices.Repeat([]bool{true}, 9), []bool{true, true, false}, 0
	l.Mask[1] = false
	c := config(n, `{"x":{},"y":{"weights":["w10"]},"fixed":{"w11":2}}`)
	along := must(c.resolve(noise(random.New(2), n, 3))).plane.along[0].Experts[0]
	length := func(l *nn.Layer, node int) (sum float64) {
		for _, w := range append(slices.Clone(l.Row(node)), l.Biases[node]) {
			sum += float64(w * w)
		}
		return sum
	}
	for node, want := range []float64{length(l, 0), length(l, 1), 0} {
		if got := length(&along[0], node); !near(got, want) {
			t.Errorf("node %d moves by %g, want %g", node, got, want)
		}
	}
	if along[0].Weights[1] != 0 || along[1].Weights[0] != 0 || along[1].Weights[1] != 0 || along[1].Weights[2] == 0 {
		t.Errorf("masked, tied and fixed weights alone should stay: %v", along)
	}
}

func TestSearchFindsKnownMinima(t *testing.T) {
	for text, want := range map[string]Point{
		"(1-x)^2 + 100*(y-x^2)^2 + 1": {1, 1, 1},
		"(x-0.33)^2 + (y+2.71)^2 - 10*cos(2*pi*(x-0.33)) - 10*cos(2*pi*(y+2.71))": {0.33, -2.71, -20},
		"x - y":                   {-10, 10, -20},
		"1e-12*((x-pi)^2 + 1)":    {math.Pi, 0, 1e-12},
		"x*log(x)":                {1 / math.E, 0, -1 / math.E},
		"-e^(-100*(x-7.123)^2)-1": {7.123, 0, -2},
	} {
		c := Config{Landscape: Options{Expression: &text}}
		for c.Seed = range uint64(10) {
			got := mapped(t, nil, c).Minimum
			if !near(got.Error, want.Error) || math.Hypot(got.X-want.X, got.Y-want.Y) > 0.01 {
				t.Errorf("%s, seed %d: found %v, want %v", text, c.Seed, got, want)
			}
		}
	}
}

func TestDescentGoesDownTheGradient(t *testing.T) {
	path := mapped(t, nil, config(nil, `{"expression":"(x-2)^2 + 3*(y+1)^2","descent_from":[-6,7]}`)).Descent
	for i, to := range path[1:] {
		from := path[i]
		across := math.Atan2(to.Y-from.Y, to.X-from.X) - math.Atan2(-6*(from.Y+1), -2*(from.X-2))
		if to.Error >= from.Error || math.Abs(math.Sin(across)) > 1e-6 {
			t.Errorf("the step from %v to %v is not downhill", from, to)
		}
	}
	if path[0] != (Point{-6, 7, 256}) || path[len(path)-1].Error > 0.01 {
		t.Errorf("the path runs from %v to %v", path[0], path[len(path)-1])
	}
}

func TestNowhereDefined(t *testing.T) {
	run := must(New(machine(1), nil, config(nil, `{"expression":"sqrt(-1-x^2)"}`)))
	outcome := must(job.Complete(t.Context(), run))
	if g := run.Grid(); g.Minimum != nil || len(g.Descent) > 0 || len(outcome.Warnings) != 1 {
		t.Errorf("got %+v, and the warnings %q", g.Notes, outcome.Warnings)
	}
}

// manySteps returns a landscape with several tiles and parts.
func manySteps() (*problem.Problem, Config) {
	rng := random.New(3)
	n := nn.Plain(stack(rng, nn.ReLU, nn.Linear, 3, 4, 1)...)
	return noise(rng, n, 2500), config(n, `{"x":{"weights":["w1"],"steps":650},"y":{"weights":["w5"],"steps":600}}`)
}

func TestResumingAndSlotsChangeNothing(t *testing.T) {
	p, c := manySteps()
	open := func(slots int) *Run {
		run := must(New(machine(slots), p, c))
		run.stepCost = 1
		return run
	}
	unbroken, run, steps := open(1), open(3), 0
	for done := false; !done; steps++ {
		want, got := must(unbroken.Step(t.Context())), must(run.Step(t.Context()))
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("step %d reported %+v, want %+v", steps, got, want)
		}
		checkpoint := must(run.Checkpoint())
		run, done = open(2+steps%7), got.Done
		must(0, run.Restore(checkpoint))
	}
	if steps < 10 || !bytes.Equal(must(run.Outcome(t.Context())).Artifact, must(unbroken.Outcome(t.Context())).Artifact) {
		t.Errorf("the grids differ after %d steps", steps)
	}
}

func TestResumingInTheSearch(t *testing.T) {
	c := config(nil, `{"expression":"sqrt(x)*sin(x*y)","x":{"steps":2},"y":{"steps":2}}`)
	first, second := must(New(machine(1), nil, c)), must(New(machine(1), nil, c))
	for first.stepCost = 1; first.state.Population == nil || first.state.Population.Generation < 5; {
		must(first.Step(t.Context()))
	}
	must(0, second.Restore(must(first.Checkpoint())))
	if !bytes.Equal(must(job.Complete(t.Context(), first)).Artifact, must(job.Complete(t.Context(), second)).Artifact) {
		t.Error("the grids differ")
	}
}

func TestAnInterruptedRunKeepsItsCells(t *testing.T) {
	p, c := manySteps()
	run := must(New(machine(2), p, c))
	run.stepCost = 1
	must(run.Step(t.Context()))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := run.Step(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	outcome, cells := must(run.Outcome(t.Context())), run.Grid().Errors
	if math.IsNaN(cells[0]) || !math.IsNaN(cells[len(cells)-1]) || len(outcome.Warnings) != 1 || outcome.Summary.StoppedBy != "" {
		t.Errorf("the cells run from %g to %g, with %q", cells[0], cells[len(cells)-1], outcome.Warnings)
	}
}

func BenchmarkRun(b *testing.B) {
	const weights = `{"x":{"weights":["w1"],"range":[-2,2]},"y":{"weights":["w10"],"range":[-2,2]}}`
	rng := random.New(1)
	for _, bench := range []struct {
		name, section string
		layers        nn.Stack
		rows          int
	}{
		{"paired", weights, stack(rng, nn.Tanh, nn.Linear, 8, 16, 1), 16384},
		{"coupled", weights, stack(rng, nn.Tanh, nn.Sigmoid, 8, 16, 1), 16384},
		{"random", `{}`, stack(rng, nn.Tanh, nn.Linear, 8, 16, 1), 4096},
		{"deep", `{}`, stack(rng, nn.ReLU, nn.Softmax, 64, 64, 32, 10), 1024},
	} {
		n := nn.Plain(bench.layers...)
		p := noise(rng, n, bench.rows)
		for _, slots := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/slots=%d", bench.name, slots), func(b *testing.B) {
				for b.Loop() {
					must(job.Complete(b.Context(), must(New(machine(slots), p, config(n, bench.section)))))
				}
				b.ReportMetric(float64(b.N*defaultSteps*defaultSteps*bench.rows)/b.Elapsed().Seconds(), "point-rows/s")
			})
		}
	}
}

func BenchmarkExpression(b *testing.B) {
	c := config(nil, `{"expression":"sin(x)*cos(y) + e^(-(x^2+y^2))","x":{"steps":1000},"y":{"steps":1000}}`)
	for b.Loop() {
		must(job.Complete(b.Context(), must(New(machine(1), nil, c))))
	}
}
