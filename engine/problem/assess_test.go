package problem_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// linearProblem has y = a·weightA + b·weightB + noise, with the weights that fit it best.
func linearProblem(t *testing.T, weightA, weightB float64) (*problem.Problem, *model.Model) {
	noise := math.Sqrt(max(1-weightA*weightA-weightB*weightB, 0))
	p := prepare(t, table(t, "b,a,y", 2000, func(i int) string {
		rng := random.New(uint64(i))
		a, b := rng.NormFloat64(), rng.NormFloat64()
		return fmt.Sprintf("%.4f,%.4f,%.4f", b, a, weightA*a+weightB*b+noise*rng.NormFloat64())
	}), `{"target":"y"}`)
	l := nn.NewLayer(nil, 2, 1, nn.Function{Activation: nn.Linear}, 0)
	l.Weights = []float32{float32(weightB), float32(weightA)}
	return p, &model.Model{Network: nn.Plain(l), Inputs: p.Fit(dataset.Standard, p.Train), Outputs: p.Outputs}
}

func assess(t testing.TB, p *problem.Problem, m *model.Model) problem.Assessment {
	t.Helper()
	a, err := p.Assess(t.Context(), compute.New(kernel.Best(), 1), m)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAssessFindsWhatTheoryPredicts(t *testing.T) {
	p, m := linearProblem(t, 0.8, 0.4)
	a := assess(t, p, m)
	for name, pair := range map[string][2]float64{
		"test error": {a.Test.Error, 0.2}, "baseline": {a.Baseline.Error, 1},
		"a": {a.Importance[0].Increase, 2 * 0.64}, "b": {a.Importance[1].Increase, 2 * 0.16},
	} {
		if math.Abs(pair[0]/pair[1]-1) > 0.3 { // three standard errors, on 300 rows
			t.Errorf("%s is %g, want about %g", name, pair[0], pair[1])
		}
	}
	if a.Importance[0].Column != "a" || len(a.Warnings) > 0 || a.Train.Rows != 1400 || a.Baseline.Rows != 300 {
		t.Errorf("got %+v", a)
	}
	refit, err := p.AssessRefit(t.Context(), compute.New(kernel.Best(), 1), m, a.Test)
	if err != nil || refit.Train.Rows != 1700 || refit.Validation != a.Test {
		t.Errorf("refitted: %+v, %v", refit, err)
	}
}

func TestAssessWarns(t *testing.T) {
	for _, c := range []struct {
		weight float64
		want   string
	}{{0.01, "no better than the baseline"}, {1, `"a" alone gives the target away`}} {
		p, m := linearProblem(t, c.weight, 0)
		if got := assess(t, p, m).Warnings; len(got) != 1 || !strings.Contains(got[0], c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAnExactFitOfAFewRowsIsNotCalledChance(t *testing.T) {
	// The latest row lies so far out that the lead over the baseline varies by more than its mean.
	p := prepare(t, table(t, "x,y", 20, func(i int) string {
		x := float64(i)/2 + float64(i/19*12)
		return fmt.Sprint(x, ",", 3*x)
	}), `{"target":"y","time":"x"}`)
	l := nn.NewLayer(nil, 1, 1, nn.Function{Activation: nn.Linear}, 0)
	l.Weights[0] = 1
	a := assess(t, p, &model.Model{Network: nn.Plain(l), Inputs: p.Fit(dataset.Standard, p.Train), Outputs: p.Outputs})
	if a.Test.Error > 1e-9 || len(a.Warnings) > 0 {
		t.Errorf("an error of %g against %g: %q", a.Test.Error, a.Baseline.Error, a.Warnings)
	}
}

func untrained(p *problem.Problem, hidden int) *model.Model {
	inputs, rng := p.Fit(dataset.Robust, p.Train), random.New(1)
	return &model.Model{Inputs: inputs, Outputs: p.Outputs, Network: nn.Plain(
		nn.NewLayer(rng, dataset.Width(inputs), hidden, nn.Function{Activation: nn.SiLU}, 0.1),
		nn.NewLayer(rng, hidden, p.Classes(), nn.Function{Activation: nn.Softmax}, 0.1))}
}

func TestGiveawayOfClassesInASortedTable(t *testing.T) {
	for leak, cell := range map[string]func(i int) any{
		"":       func(i int) any { return i % 2 },
		"number": func(i int) any { return float64(i) / 7 },
		"label":  func(i int) any { return fmt.Sprint("code", i/25) },
	} {
		p := prepare(t, table(t, "x,z,y", 300, func(i int) string { return fmt.Sprint(cell(i), ",", i*37%11, ",c", i/100) }), `{"target":"y"}`)
		a := assess(t, p, untrained(p, 4))
		if mentions(a.Warnings, `"x" alone`) != (leak != "") || math.Abs(*a.Baseline.ErrorRate-2.0/3) > 0.03 {
			t.Errorf("leak %q: %q, baseline %+v", leak, a.Warnings, a.Baseline)
		}
	}
}

func BenchmarkFromTable(b *testing.B) {
	for _, size := range [][2]int{{1_000_000, 20}, {1000, 5000}} {
		rng := random.New(1)
		columns := []dataset.Column{modeltest.Column("y", size[0], func(int) float32 { return rng.Float32() })}
		for i := range size[1] {
			columns = append(columns, modeltest.Column(fmt.Sprint(i), size[0], func(int) float32 { return rng.Float32() }))
		}
		b.Run(fmt.Sprint(size[0], "x", size[1]), func(b *testing.B) {
			for b.Loop() {
				prepare(b, modeltest.Table(columns...), `{"target":"y"}`)
			}
		})
	}
}

func BenchmarkAssess(b *testing.B) {
	const rows = 30_000
	rng := random.New(1)
	columns := []dataset.Column{modeltest.Column("y", rows, func(i int) float32 { return float32(i % 3) }, "a", "b", "c")}
	for i := range 100 {
		columns = append(columns, modeltest.Column(fmt.Sprint(i), rows, func(int) float32 { return rng.Float32() }))
	}
	p := prepare(b, modeltest.Table(columns...), `{"target":"y"}`)
	m := untrained(p, 200)
	for b.Loop() {
		assess(b, p, m)
	}
}
