package metric_test

import (
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/metric"
)

func TestCurveHasAPointForEachThreshold(t *testing.T) {
	s := metric.Sample{Width: 1, Predictions: []float32{0.5, 0.9, 0.5, 0.1}, Targets: []float32{1, 1, 0, 0}, Weights: []float32{1, 3, 1, 1}}
	want := []metric.OperatingPoint{{Recall: 0.75, Precision: 1}, {Recall: 1, Precision: 0.8, FalsePositiveRate: 0.5}, {Recall: 1, Precision: 4.0 / 6, FalsePositiveRate: 1}}
	if got := s.Curve(0); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if s.Targets = make([]float32, 4); s.Curve(0) != nil {
		t.Error("one class alone has a curve")
	}
}
