package modelplot_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/plot"
	"github.com/netbreed/netbreed/engine/plot/modelplot"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func imported(document string) *model.Model {
	m := &model.Model{Network: new(nn.Network)}
	if err := m.Network.UnmarshalJSON([]byte(document)); err != nil {
		panic(err)
	}
	return m
}

// untrained returns the problem of predicting targets from table, and a random network for it.
func untrained(table *dataset.Table, targets ...string) (*problem.Problem, *model.Model) {
	p := must(problem.FromTable(table, &problem.Options{Target: targets}, 1))
	inputs := p.Fit(dataset.Standard, p.Train)
	layer := nn.NewLayer(random.New(2), dataset.Width(inputs), p.OutputWidth(), nn.Function{Activation: nn.Sigmoid}, 1)
	return p, &model.Model{Network: &nn.Network{Experts: []nn.Stack{{layer}}}, Inputs: inputs, Outputs: p.Outputs}
}

func TestConfusionAgreesWithTheScore(t *testing.T) {
	p, m := untrained(dataset.Penguins(), "species")
	pt := must(modelplot.New(kernel.Best(), p, m, modelplot.Options{}))
	want := must(p.Score(t.Context(), compute.New(kernel.Best(), 1), m, p.Test)).Confusion
	for _, row := range must(pt.Fit(t.Context())).(plot.Confusion).Rows {
		want[int(row.X)][int(row.Y)]--
	}
	if slices.ContainsFunc(slices.Concat(want...), func(n int) bool { return n != 0 }) {
		t.Errorf("the score's counts less the figure's are %v", want)
	}
}

func TestParityIsInTheUnitsOfTheTargetNamed(t *testing.T) {
	p, m := untrained(dataset.Penguins(), "bill_depth_mm", "body_mass_g")
	pt := must(modelplot.New(kernel.Best(), p, m, modelplot.Options{Target: "BODY_MASS_G"}))
	mass := must(p.Table().Column("body_mass_g"))
	for i, row := range must(pt.Fit(t.Context())).(plot.Parity).Rows {
		if want := float64(mass.Values[p.Test[i]]); math.Abs(row.X-want) > 0.01 || row.Y < 2000 {
			t.Fatalf("row %d is at %v; its mass is %g", i, row, want)
		}
	}
}

func TestOtherInputsAreHeldAtTheirMedian(t *testing.T) {
	p := problem.FromPatterns(must(dataset.NewPatterns([][]float32{{0, 1, 0}, {1, 2, 5}, {2, 90, 3}}, [][]float32{{3}, {4}, {5}})))
	m := imported(`{"layers":[{"activation":"linear","weights":[[1,10,100]],"biases":[0]}]}`)
	pt := must(modelplot.New(kernel.Best(), p, m, modelplot.Options{X: "x3"}))
	f := must(pt.Boundary(t.Context())).(plot.Response)
	for j, y := range f.Y.Values {
		for i, x := range f.X.Values {
			if got, want := f.Z[j*len(f.X.Values)+i], y+10*2+100*x; math.Abs(got-want) > 1e-3 {
				t.Fatalf("at x3=%g, x1=%g the map has %g; want %g", x, y, got, want)
			}
		}
	}
	if want := (plot.Point{X: 5, Y: 1, Z: 4}); f.Rows[1] != want {
		t.Errorf("the second pattern is at %v; want %v", f.Rows[1], want)
	}
}

func TestAxesOfCategoriesAndDates(t *testing.T) {
	const rows = 120
	p, m := untrained(modeltest.Table(
		modeltest.Column("colour", rows, func(i int) float32 { return float32(i % 3) }, "red", "green", "blue"),
		modeltest.Dates("day", rows, func(i int) float32 { return float32(i * 37 % rows) }),
		modeltest.Column("size", rows, func(i int) float32 { return float32(i%11) / 4 }),
		modeltest.Column("price", rows, func(i int) float32 { return float32(i%17) / 3 })), "price")
	importance := []problem.Importance{{Column: "colour"}, {Column: "day"}, {Column: "size"}}
	pt := must(modelplot.New(kernel.Best(), p, m, modelplot.Options{Importance: importance}))
	f := must(pt.Boundary(t.Context())).(plot.Response)
	if !slices.Equal(f.X.Categories, []string{"red", "green", "blue"}) || f.Y.Origin.Year() != 2020 {
		t.Fatalf("the axes are %q and %q", f.X.Label, f.Y.Label)
	}
	if levels := slices.Compact(f.Z[:len(f.X.Values)]); len(levels) != 3 {
		t.Errorf("the answer takes %d values across three colours", len(levels))
	}
}

func TestGatesGiveEachRowToItsExpert(t *testing.T) {
	p := problem.FromPatterns(must(dataset.NewPatterns([][]float32{{-1}, {2}}, [][]float32{{1}, {2}})))
	const expert = `{"layers":[{"activation":"linear","weights":[[1]],"biases":[0]}]}`
	m := imported(`{"gate":{"weights":[[-9],[9]],"biases":[0,0]},"experts":[` + expert + `,` + expert + `]}`)
	pt := must(modelplot.New(kernel.Best(), p, m, modelplot.Options{}))
	f := must(pt.Gates(t.Context())).(plot.Regions)
	if !slices.Equal(f.Rows, []plot.Point{{X: -1, Z: 0}, {X: 2, Z: 1}}) || f.Shares[0][0] < 0.99 || f.Y.Values != nil {
		t.Errorf("the rows are %v, and expert 0 starts at %g", f.Rows, f.Shares[0][0])
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	p, m := untrained(dataset.Penguins(), "species")
	for want, o := range map[string]modelplot.Options{
		`y="iland" is not an input of the network; did you mean "island"`: {Y: "iland"},
		`x="species" is not an input`:                                     {X: "species"},
		`x and y both name "Sex"`:                                         {X: "sex", Y: "Sex"},
		`target="sex" is not a target`:                                    {Target: "sex"},
	} {
		pt, err := modelplot.New(kernel.Best(), p, m, o)
		if err == nil {
			_, err = pt.Boundary(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}
