package metric_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/metric"
)

func TestMetricsEqualScikitLearns(t *testing.T) {
	data, err := os.ReadFile("testdata/cases.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		metric.Sample
		Errors map[string]float64
	}
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	tested := map[string]bool{}
	for i, c := range cases {
		for name, want := range c.Errors {
			tested[name] = true
			m, err := metric.Choose(name, "any task", slices.Concat(metric.ForClasses, metric.ForNumbers))
			if err != nil {
				t.Fatal(err)
			}
			if got := m.Error(c.Sample); !(math.Abs(got-want) < 1e-12) {
				t.Errorf("case %d: %s = %v, want %v", i, name, got, want)
			}
		}
	}
	if len(tested) != len(metric.ForClasses)+len(metric.ForNumbers) {
		t.Errorf("only %v were tested", tested)
	}
}

// classes returns random probabilities, many of them tied, and random classes.
func classes(rows, width int) metric.Sample {
	rng := rand.New(rand.NewPCG(1, 2))
	s := metric.Sample{Width: width, Predictions: make([]float32, rows*width), Targets: make([]float32, rows*width)}
	for row := range rows {
		s.Targets[row*width+rng.IntN(width)] = 1
		for range 8 {
			s.Predictions[row*width+rng.IntN(width)] += 1.0 / 8
		}
	}
	return s
}

func TestWholeWeightsRepeatRows(t *testing.T) {
	weighted, repeated := classes(3000, 3), metric.Sample{Width: 3}
	for row := range weighted.Rows() {
		weighted.Weights = append(weighted.Weights, float32(row%4))
		repeated.Predictions = append(repeated.Predictions, slices.Repeat(weighted.Predictions[3*row:][:3], row%4)...)
		repeated.Targets = append(repeated.Targets, slices.Repeat(weighted.Targets[3*row:][:3], row%4)...)
	}
	for _, m := range slices.Concat(metric.ForClasses, metric.ForNumbers) {
		if got, want := m.Error(weighted), m.Error(repeated); !(math.Abs(got-want) < 1e-9) {
			t.Errorf("%s = %v with weights, and %v with repeated rows", m.Name(), got, want)
		}
	}
}

func TestOneClassAloneHasAFiniteError(t *testing.T) {
	s := metric.Sample{Width: 2, Predictions: []float32{1, 0, 0, 1}, Targets: []float32{1, 0, 1, 0}}
	for _, m := range metric.ForClasses {
		if got := m.Error(s); !(got >= 0 && got < 20) {
			t.Errorf("%s = %v", m.Name(), got)
		}
	}
}

func TestNoThresholdBeatsTheChosenOne(t *testing.T) {
	label := classes(500, 3).Column(0)
	errorFrom := func(m metric.Metric, threshold float32) float64 {
		decided := metric.Sample{Width: 1, Targets: label.Targets, Predictions: make([]float32, label.Rows())}
		for row, p := range label.Predictions {
			if p >= threshold {
				decided.Predictions[row] = 1
			}
		}
		return m.Error(decided)
	}
	for _, m := range []*metric.Decision{metric.F1, metric.BalancedAccuracy, metric.ErrorRate} {
		threshold, lowest := m.Threshold(label)
		for i := range 16 {
			if other := errorFrom(m, float32(i+1)/16); other < lowest-1e-12 {
				t.Errorf("%s is %v from %d/16, below the lowest of %v", m.Name(), other, i+1, lowest)
			}
		}
		// No threshold says yes to a probability of 0.
		if got := errorFrom(m, threshold); threshold > 1e-9 && math.Abs(got-lowest) > 1e-12 {
			t.Errorf("%s is %v from %v, not %v", m.Name(), got, threshold, lowest)
		}
	}
}

func TestLossesDoNotAllocate(t *testing.T) {
	s := classes(100, 2)
	for _, m := range []metric.Metric{metric.Brier, metric.LogLoss, metric.RMSE} {
		if n := testing.AllocsPerRun(3, func() { m.Error(s) }); n > 0 {
			t.Errorf("%s allocates %g times", m.Name(), n)
		}
	}
}

func BenchmarkError(b *testing.B) {
	s := classes(100_000, 2)
	for _, m := range []metric.Metric{metric.Brier, metric.LogLoss, metric.RMSE, metric.AUC} {
		b.Run(m.Name(), func(b *testing.B) {
			for b.Loop() {
				m.Error(s)
			}
		})
	}
}
