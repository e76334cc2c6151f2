package problem

import (
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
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

// unbiased returns outputs that are smeared over s, unless the chosen metric is
// least for a median or a geometric mean, which undoing the logarithm gives as it is.
func (p *Problem) unbiased(outputs []dataset.Output, s metric.Sample) []dataset.Output {
	if p.chosen != metric.MAE && p.chosen != metric.RMSLE {
		return smeared(outputs, s)
	}
	outputs = slices.Clone(outputs)
	for i := range outputs {
		outputs[i].Smearing = 0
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
