package model_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
)

func TestScoreOfClasses(t *testing.T) {
	odds := 10 + float32(math.Log(3)) // large with probability 3/4
	table := modeltest.Table(
		column("size", []float32{odds, odds, odds, odds}),
		column("colour", []float32{0, 0, 0, 0}, "green"),
		column("truth", []float32{0, 1, 2, modeltest.Missing()}, "large", "small", "unheard of"))
	s, err := parse(t, sizer).Evaluate(t.Context(), compute.New(kernel.Best(), 1), table, "truth")
	if err != nil {
		t.Fatal(err)
	}
	brier := (2.0/16 + 18.0/16 + (10.0/16 + 1)) / 3
	logLoss := -(math.Log(0.75) + math.Log(0.25) + math.Log(1e-15)) / 3
	if s.Rows != 3 || !near(s.Error, brier) || !near(*s.ErrorRate, 2.0/3) || !near(*s.LogLoss, logLoss) ||
		!reflect.DeepEqual(s.Confusion, [][]int{{0, 1}, {0, 1}}) || s.RMSE != nil {
		t.Errorf("got %+v", s)
	}
}

func TestScoreOfNumbersOnAnyNumberOfSlots(t *testing.T) {
	const rows = 20_000
	x := modeltest.Column("x", rows, func(i int) float32 { return float32(i / 2000) })
	y := modeltest.Column("y", rows, func(i int) float32 { return 100 + 2*x.Values[i] + float32(i%2*60-30) })
	m, table := parse(t, doubler), modeltest.Table(x, y)
	s, err := m.Evaluate(t.Context(), compute.New(kernel.Best(), 1), table)
	if err != nil {
		t.Fatal(err)
	}
	variance := 4*(10*10-1)/12.0 + 900
	if !near(s.Error, 225) || !near(*s.RMSE, 30) || !near(*s.TSS, 900*rows) || !near(*s.R2, 1-900/variance) || s.ErrorRate != nil {
		t.Errorf("got %+v", s)
	}
	if again, _ := m.Evaluate(t.Context(), compute.New(kernel.Best(), 3), table); !reflect.DeepEqual(again, s) {
		t.Errorf("three slots give %+v, one %+v", again, s)
	}
}

func TestScoreOfPatternsIsTheTSS(t *testing.T) {
	m := parse(t, `{"layers":[{"activation":"step","weights":[[1,1]],"biases":[-0.5]}]}`)
	for gate, wrong := range map[string]float64{"or": 0, "xor": 1, "and": 2} {
		patterns, _ := dataset.Gate(gate)
		s, err := m.ScorePatterns(t.Context(), compute.New(kernel.Best(), 1), patterns)
		if err != nil || s.Error != wrong || *s.TSS != wrong || *s.ErrorRate != wrong/4 {
			t.Errorf("%s: got %+v, %v", gate, s, err)
		}
	}
}

func TestScoreOfTwoClassesFollowsThePositiveOneAndItsThreshold(t *testing.T) {
	got := []float32{0.4, 0.6, 0.3, 0.7, 0.35, 0.65, 0.1, 0.9}
	want := []float32{1, 0, 1, 0, 0, 1, 0, 1}
	tally := model.NewTally([]dataset.Output{{Classes: []string{"fraud", "fine"}, Positive: "fraud", Threshold: 0.25}}, 2)
	tally.Add(got, want, []float32{1, 1, 2, 1})
	s, err := tally.Score()
	if err != nil || !near(*s.AUC, 4.0/6) || !near(*s.AveragePrecision, 0.75) || !near(*s.F1, 2.0/3) || !near(*s.BalancedAccuracy, 2.0/3) ||
		s.PerClass["fraud"] != (model.ClassScore{Rows: 2, Precision: 0.5, Recall: 1}) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestEachTargetIsScoredInItsOwnUnits(t *testing.T) {
	tally := model.NewTally([]dataset.Output{{Name: "cost", Deviation: 1, Unit: 2}, {Name: "count", Deviation: 10, Sign: 1}}, 2)
	tally.Add([]float32{3, -1}, []float32{1, 0.5}, nil)
	s, err := tally.Score()
	cost := 2 * (math.Sinh(3) - math.Sinh(1))
	if err != nil || !near(*s.PerTarget["cost"].RMSE, cost) || !near(*s.PerTarget["count"].MAE, 5) || !near(*s.MAE, (cost+5)/2) || !near(s.Error, 4+2.25) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestWholeWeightsScoreLikeRepeatedRows(t *testing.T) {
	m, machine := parse(t, sizer), compute.New(kernel.Best(), 1)
	rows := func(sizes, truths, weights []float32) *dataset.Table {
		return modeltest.Table(column("size", sizes), column("colour", make([]float32, len(sizes)), "green"), column("truth", truths, "large", "small"), column("w", weights))
	}
	scoring := model.Scoring{Targets: []string{"truth"}, Weight: "w", Positive: "small"}
	got, err := m.EvaluateWith(t.Context(), machine, rows([]float32{9, 11, 12, 8, 7}, []float32{0, 1, 0, 1, 0}, []float32{1, 2, 3, 1, 0}), scoring)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := m.EvaluateWith(t.Context(), machine, rows([]float32{9, 11, 11, 12, 12, 12, 8}, []float32{0, 1, 1, 0, 0, 0, 1}, []float32{1, 1, 1, 1, 1, 1, 1}), scoring)
	if !near(got.Error, want.Error) || !near(*got.AUC, *want.AUC) || !near(*got.LogLoss, *want.LogLoss) || !near(*got.F1, 0.4) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for _, bad := range []float32{-1, modeltest.Missing(), 0} {
		if _, err := m.EvaluateWith(t.Context(), machine, rows([]float32{9}, []float32{0}, []float32{bad}), scoring); err == nil || !strings.Contains(err.Error(), `data.weight "w"`) {
			t.Errorf("a weight of %g: %v", bad, err)
		}
	}
}

func TestALogarithmicTargetIsScoredByRMSLEAndPoissonDeviance(t *testing.T) {
	tally := model.NewTally([]dataset.Output{{Name: "y", Deviation: 1, Unit: 1, Sign: 1}}, 1)
	encode := func(y float64) []float32 { return []float32{float32(math.Asinh(y))} }
	tally.Add(encode(3), encode(1), []float32{3})
	tally.Add(encode(1), encode(0), []float32{1})
	s, err := tally.Score()
	if err != nil {
		t.Fatal(err)
	}
	if deviance := (3*2*(2-math.Log(3)) + 2) / 4; !(math.Abs(*s.RMSLE-math.Ln2) < 1e-6 && math.Abs(*s.Poisson-deviance) < 1e-6) {
		t.Errorf("got %g and %g, want %g and %g", *s.RMSLE, *s.Poisson, math.Ln2, deviance)
	}
}
