package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/train"
)

// Weights returns the weight of each row of the table, or nil if all count alike.
func (p *Problem) Weights() []float32 { return p.weights }

// Metric returns the metric that the user chose, or nil. It takes a network's
// outputs and encoded targets as they are, and measures in the targets' units.
// A decision between two classes is measured at its best threshold.
func (p *Problem) Metric() metric.Metric {
	switch {
	case p.userMetric == nil:
		return nil
	case p.Multilabel():
		return metric.PerColumn(p.userMetric)
	case p.Classes() == 0:
		return metric.New(p.userMetric.Name(), func(s metric.Sample) float64 { return p.userMetric.Error(decoded(p.unbiased(p.Outputs, s), s)) })
	case p.Classes() > 2, p.userMetric == metric.Brier, p.userMetric == metric.LogLoss:
		return p.userMetric
	}
	return metric.New(p.userMetric.Name(), func(s metric.Sample) float64 {
		s = s.Column(p.Outputs[0].PositiveClass())
		if decision := p.thresholded(); decision != nil {
			_, lowest := decision.Threshold(s)
			return lowest
		}
		return p.userMetric.Error(s)
	})
}

// Loss returns the loss that fits the chosen metric of numbers. For RMSLE that is
// the squared error, as the targets are then on a logarithmic scale.
func (p *Problem) Loss() train.LossName {
	switch {
	case p.userMetric == metric.MAE:
		return train.Absolute
	case p.userMetric == metric.Poisson && p.SuitsPoisson():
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
	if p.userMetric != metric.MAE && p.userMetric != metric.RMSLE && p.userMetric != metric.Poisson {
		return smeared(outputs, s)
	}
	outputs = slices.Clone(outputs)
	for j := range outputs {
		o := &outputs[j]
		if o.Smearing = 0; o.Unit == 0 || p.userMetric != metric.Poisson { // a median or a geometric mean needs none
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
	if decision, ok := p.userMetric.(*metric.Decision); ok && p.Classes() == 2 && decision != metric.ErrorRate {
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
	var err error
	p.userMetric, err = metric.Choose(o.Metric, string(o.Task), suitable)
	if p.userMetric != metric.RMSLE && p.userMetric != metric.Poisson {
		return err
	}
	for _, target := range targets {
		if at := slices.IndexFunc(rows, func(row int32) bool { return float64(target.Values[row])+target.Offset < 0 }); at >= 0 {
			return fmt.Errorf("data.metric %q needs a target that is never negative, and %q is in row %d", o.Metric, target.Name, rows[at]+1)
		}
	}
	return nil
}
