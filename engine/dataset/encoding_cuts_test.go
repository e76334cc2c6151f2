package dataset_test

import (
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/random"
)

// cutsFor fits the cuts encoding to the whole numbers below rows, in a shuffled order.
func cutsFor(t *testing.T, rows int, target func(x float32) float32) []dataset.Input {
	order := random.New(1).Perm(rows)
	column := modeltest.Column("x", rows, func(i int) float32 { return float32(order[i]) })
	var targets []float32
	for _, x := range column.Values {
		targets = append(targets, target(x))
	}
	inputs := fitColumn(column, dataset.Cuts)
	dataset.AddCuts(inputs, modeltest.Table(column), modeltest.Rows(rows), targets)
	if err := inputs[0].Validate(); err != nil {
		t.Fatal(err)
	}
	return inputs
}

func TestCutsStepWhereTheTargetDoes(t *testing.T) {
	inputs := cutsFor(t, 200, func(x float32) float32 {
		switch {
		case x < 37:
			return 1
		case x < 150:
			return 0
		}
		return 5
	})
	// After the robust feature comes the larger step, and then the smaller.
	for x, want := range map[float32][]float32{36: {-.5, -.5}, 37: {-.5, .5}, 149: {-.5, .5}, 149.5: {0, .5}, 150: {.5, .5}} {
		if got := encodeColumn(t, inputs, cellsOf([]float32{x}))[1:]; !slices.EqualFunc(got, want, nearly) {
			t.Errorf("%g gives the steps %v, want %v", x, got, want)
		}
	}
}

func TestCutsPassOverNoiseAndStayFew(t *testing.T) {
	rng := random.New(2)
	if n := dataset.Width(cutsFor(t, 2000, func(float32) float32 { return float32(rng.NormFloat64()) })); n != 1 {
		t.Errorf("noise gives %d features, want the robust one alone", n)
	}
	if n, want := dataset.Width(cutsFor(t, 2000, func(x float32) float32 { return x })), 1+dataset.Cuts.Bins(); n != want {
		t.Errorf("a slope gives %d features, want %d", n, want)
	}
}

func TestCurvesGetKnotsAroundAThresholdAndKeepTheirShape(t *testing.T) {
	const rows = 1000
	column := modeltest.Column("x", rows, func(i int) float32 { return float32(i) })
	targets := slices.Concat(make([]float32, 373), slices.Repeat([]float32{1}, rows-373))
	inputs := dataset.FitLearned([]*dataset.Column{&column}, dataset.Robust, modeltest.Rows(rows), func(int) dataset.Learning {
		return dataset.Learning{Curves: 2, Knots: 5}
	})
	before := encodeColumn(t, inputs, column)
	dataset.AddKnots(inputs, modeltest.Table(column), modeltest.Rows(rows), targets)
	if knots := inputs[0].Knots(); !slices.Equal(knots, []float32{0, 250, 372, 373, 500, 750, 999}) {
		t.Errorf("the knots are %v", knots)
	}
	if !slices.EqualFunc(before, encodeColumn(t, inputs, column), nearly) {
		t.Error("the curves have changed")
	}
}
