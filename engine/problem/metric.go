package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/train"
	"github.com/netbreed/netbreed/internal/spelling"
)

// Weights returns the weight of each row of the table, or nil if all count alike.
func (p *Problem) Weights() []float32 { return p.weights }

// Metric returns the metric that the user chose, or nil. It takes a network's
// outputs and encoded targets as they are, and measures in the targets' units.
// A decision between two classes is measured at its best threshold.
func (p *Problem) Metric() metric.Metric {
	switch {
	case p.chosen == nil:
		return nil
	case p.Multilabel():
		return metric.PerColumn(p.chosen)
	case p.Classes() == 0:
		return metric.New(p.chosen.Name(), func(s metric.Sample) float64 { return p.chosen.Error(decoded(p.unbiased(p.Outputs, s), s)) })
	case p.Classes() > 2, p.chosen == metric.Brier, p.chosen == metric.LogLoss:
		return p.chosen
	}
	return metric.New(p.chosen.Name(), func(s metric.Sample) float64 {
		s = s.Column(p.Outputs[0].PositiveClass())
		if decision := p.thresholded(); decision != nil {
			_, lowest := decision.Threshold(s)
			return lowest
		}
		return p.chosen.Error(s)
	})
}

// Loss returns the loss that fits the chosen metric of numbers. For RMSLE that is
// the squared error, as the targets are then on a logarithmic scale.
func (p *Problem) Loss() train.LossName {
	switch {
	case p.chosen == metric.MAE:
		return train.Absolute
	case p.chosen == metric.Poisson && p.SuitsPoisson():
		return train.Poisson
	}
	return train.Squared
}

// SuitsPoisson reports whether every target is never negative, and on a logarithmic scale.
func (p *Problem) SuitsPoisson() bool {
	return p.Tabular() && !slices.ContainsFunc(p.Outputs, func(o dataset.Output) bool { return o.Unit == 0 || o.Sign <= 0 })
}

// unbiased returns outputs with the factor that undoing a logarithm needs over s, under the chosen metric.
func (p *Problem) unbiased(outputs []dataset.Output, s metric.Sample) []dataset.Output {
	if p.chosen != metric.MAE && p.chosen != metric.RMSLE && p.chosen != metric.Poisson {
		return smeared(outputs, s)
	}
	outputs = slices.Clone(outputs)
	for j := range outputs {
		o := &outputs[j]
		if o.Smearing = 0; o.Unit == 0 || p.chosen != metric.Poisson { // a median or a geometric mean needs none
			continue
		}
		var actual, predicted float64 // the deviance is least where these agree
		for row := range s.Rows() {
			actual += s.Weight(row) * o.Target(s.Targets[row*s.Width+j])
			predicted += s.Weight(row) * o.Prediction(s.Predictions[row*s.Width+j])
		}
		if factor := float32(actual / predicted); factor > 0 && factor*o.Unit <= math.MaxFloat32 {
			o.Smearing = factor
		}
	}
	return outputs
}

// thresholded returns the chosen metric if it calls for a threshold. The error
// rate does not: the likelier class is its best answer already.
func (p *Problem) thresholded() *metric.Decision {
	if decision, ok := p.chosen.(*metric.Decision); ok && p.Classes() == 2 && decision != metric.ErrorRate {
		return decision
	}
	return nil
}

func (p *Problem) resolveMetric(o *Options, targets []*dataset.Column, rows []int32) error {
	if o.Metric == "" {
		return nil
	}
	suitable := metric.ForClasses
	if o.Task == Regression {
		suitable = metric.ForNumbers
	}
	var names []string
	for _, m := range suitable {
		names = append(names, m.Name())
	}
	switch p.chosen = metric.ByName(o.Metric); {
	case p.chosen == nil:
		return fmt.Errorf("data.metric %.60q is not known; %s", o.Metric, spelling.Hint(o.Metric, names))
	case !slices.Contains(suitable, p.chosen):
		return fmt.Errorf("data.metric %q does not suit %s; use one of %s", o.Metric, o.Task, quoted(names))
	case p.chosen != metric.RMSLE && p.chosen != metric.Poisson:
		return nil
	}
	for _, target := range targets {
		if at := slices.IndexFunc(rows, func(row int32) bool { return float64(target.Values[row])+target.Offset < 0 }); at >= 0 {
			return fmt.Errorf("data.metric %q needs a target that is never negative, and %q is in row %d", o.Metric, target.Name, rows[at]+1)
		}
	}
	return nil
}

func (p *Problem) resolvePositive(o *Options, target *dataset.Column, output *dataset.Output) error {
	switch two := len(output.Classes) == 2; {
	case !two && o.Positive != "":
		return fmt.Errorf("data.positive is for a target of two classes, which %q is not; leave it out", target.Name)
	case two && o.Positive == "":
		o.Positive = Label(output.Classes[p.rarer(target)])
	case two && !slices.Contains(output.Classes, string(o.Positive)):
		return fmt.Errorf("data.positive %.80q is not a class of %q; use one of %s", o.Positive, target.Name, quoted(output.Classes))
	}
	output.Positive = string(o.Positive)
	return nil
}

// resolveWeights returns those of rows that have some weight.
func (p *Problem) resolveWeights(o *Options, rows []int32) ([]int32, error) {
	if o.Weight == "" {
		return rows, nil
	}
	column, err := p.column("weight", o.Weight)
	if err != nil {
		return nil, err
	}
	if o.Weight = column.Name; slices.Contains(o.Target, column.Name) {
		return nil, fmt.Errorf("data.weight %q is the target; name another column", column.Name)
	}
	p.weights, rows, err = dataset.Weigh(column, rows)
	return rows, err
}
