// Package metric measures predictions against targets, with row weights.
//
// Every [Metric] is an error: lower is better, and none is negative. One that
// is usually quoted as a score, such as AUC, is taken from 1. The values agree
// with those of scikit-learn, whose function each metric names.
package metric

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/internal/spelling"
)

// A Sample is predictions and their targets, row after row.
//
// For classes, a row holds a probability for each class, and its targets are a
// 1 among zeros. A Width of 1 is a yes-or-no label: the probability of yes, and
// a target of 0 or 1. For several such labels, see [PerColumn].
type Sample struct {
	Width                int
	Predictions, Targets []float32
	Weights              []float32 // by row; nil for equal weights
}

// A Metric is a way to measure error.
type Metric interface {
	// Name is the metric's name in a spec.
	Name() string
	// Error is lower for better predictions, and never negative. The sample must have some weight.
	Error(Sample) float64
}

// The metrics that suit each kind of target.
var (
	ForClasses = []Metric{Brier, LogLoss, AUC, AveragePrecision, ErrorRate, F1, BalancedAccuracy}
	ForNumbers = []Metric{RMSE, MAE, RMSLE, Poisson}
)

// Choose returns the metric that a spec names, if it is among those that suit its task.
func Choose(name, task string, suitable []Metric) (Metric, error) {
	var names []string
	for _, m := range suitable {
		if names = append(names, m.Name()); m.Name() == name {
			return m, nil
		}
	}
	if !slices.ContainsFunc(slices.Concat(ForClasses, ForNumbers), func(m Metric) bool { return m.Name() == name }) {
		return nil, fmt.Errorf("data.metric %.60q is not known; %s", name, spelling.Hint(name, names))
	}
	return nil, fmt.Errorf("data.metric %q does not suit %s; use one of %s", name, task, strings.Join(names, ", "))
}

// New returns the metric that measure computes.
func New(name string, measure func(Sample) float64) Metric { return &function{name, measure} }

type function struct {
	name    string
	measure func(Sample) float64
}

func (f *function) Name() string           { return f.name }
func (f *function) Error(s Sample) float64 { return f.measure(s) }

// PerColumn returns the mean of m over the columns of a sample, each taken alone.
func PerColumn(m Metric) Metric {
	return New(m.Name(), func(s Sample) float64 {
		var sum float64
		for j := range s.Width {
			sum += m.Error(s.Column(j))
		}
		return sum / float64(s.Width)
	})
}
