package problem

import (
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
)

// skewedSpread is the ratio of standard deviation to median from which a log transform is
// tried. Past it, an error that is small beside the deviation can exceed a typical value.
const skewedSpread = 2

// resolveOutputs describes the targets from the training rows, and decides which are learnt on a logarithmic scale.
func (p *Problem) resolveOutputs(o *Options, targets []*dataset.Column) error {
	if o.Task != Regression && o.Log != nil && len(*o.Log) > 0 {
		return fmt.Errorf("data.log is for numbers, and the task is %s; leave it out", o.Task)
	}
	outputs := make([]dataset.Output, len(targets))
	for i, target := range targets {
		outputs[i] = dataset.FitOutput(target, p.Train, 0)
		if o.Task == Multilabel {
			outputs[i] = dataset.Output{Name: target.Name, Labels: p.noAndYes(target)}
		}
	}
	if err := p.resolvePositive(o, targets[0], &outputs[0]); err != nil {
		return err
	}
	if o.Task != Regression {
		return p.setOutputs(outputs)
	}
	var logged []string
	if o.Log == nil {
		logged = p.inferLog(o, targets)
	} else {
		logged = slices.Clone(*o.Log)
	}
	for i, name := range logged {
		column, err := p.column("log", name)
		if err != nil {
			return err
		}
		at := slices.Index(targets, column)
		if at < 0 {
			return fmt.Errorf("data.log names %q, which is not a target", column.Name)
		}
		logged[i], outputs[at] = column.Name, p.logOutput(column)
	}
	o.Log = new(append([]string{}, logged...))
	return p.setOutputs(outputs)
}

func (p *Problem) setOutputs(outputs []dataset.Output) (err error) {
	p.Outputs = outputs
	if p.targets, err = dataset.NewTargets(outputs, p.table); err == nil {
		p.targets.Weights = p.weights
	}
	return err
}

// inferLog names the targets that are skewed, and on whose logarithm a pilot does better.
func (p *Problem) inferLog(o *Options, targets []*dataset.Column) (logged []string) {
	if p.userMetric == metric.RMSLE || p.userMetric == metric.Poisson {
		return o.Target
	}
	for _, target := range targets {
		plain, sizes := dataset.FitOutput(target, p.Train, 0), p.sizes(target)
		if plain.Sign <= 0 || len(sizes) < fewestToPilot || float64(plain.Deviation) < skewedSpread*sizes[len(sizes)/2] {
			continue
		}
		// The Poisson deviance is least for the true mean, like the RMSE, but a few large rows do not decide it.
		criterion := p.userMetric
		if criterion == nil {
			criterion = metric.Poisson
		}
		trial := func(output dataset.Output) float64 {
			alone := *p
			if alone.setOutputs([]dataset.Output{output}) != nil {
				return math.Inf(1)
			}
			return alone.pilot(criterion)
		}
		if trial(p.logOutput(target)) < trial(plain) {
			logged = append(logged, target.Name)
			p.warnf("target %q spans many sizes, so it is learnt on a logarithmic scale; set data.log to [] for the plain one", target.Name)
		}
	}
	return logged
}

// logOutput describes target on a scale that is logarithmic down to its smallest size.
func (p *Problem) logOutput(target *dataset.Column) dataset.Output {
	const span = 1e12 // from the unit to the median at most, so that exports do not overflow
	unit := 1.0
	if sizes := p.sizes(target); len(sizes) > 0 {
		unit = max(sizes[0]/2, sizes[len(sizes)/2]/span, math.SmallestNonzeroFloat32)
	}
	return dataset.FitOutput(target, p.Train, float32(unit))
}

// sizes returns, in rising order, the absolute values other than 0 in a sample of the training rows.
func (p *Problem) sizes(target *dataset.Column) (sizes []float64) {
	for _, row := range dataset.Sample(p.Train, sampleRows) {
		if size := math.Abs(float64(target.Values[row]) + target.Offset); size > 0 {
			sizes = append(sizes, size)
		}
	}
	slices.Sort(sizes)
	return sizes
}

// smeared returns outputs whose predictions on a logarithmic scale are right on
// average over s. Undoing the logarithm alone would give the lower, geometric mean.
//
// The factor is Duan's smearing estimate (JASA 78, 1983), the mean of target over
// prediction. Predictions below the median count for less, since a ratio to almost 0 says little.
func smeared(outputs []dataset.Output, s metric.Sample) []dataset.Output {
	const most = 100
	outputs = slices.Clone(outputs)
	for j := range outputs {
		o := &outputs[j]
		if o.Unit == 0 {
			continue
		}
		var ratios, weights float64
		size := func(output float32) float64 { return max(o.Target(output), float64(o.Unit)) }
		median := size(slices.Sorted(slices.Values(s.Column(j).Predictions))[s.Rows()/2])
		for row := range s.Rows() {
			predicted := size(s.Predictions[row*s.Width+j])
			weight := s.Weight(row) * min(predicted, median)
			ratios, weights = ratios+weight*o.Target(s.Targets[row*s.Width+j])/predicted, weights+weight
		}
		if o.Smearing = 1; ratios/weights > 0 {
			o.Smearing = float32(min(max(ratios/weights, 1.0/most), most))
		}
	}
	return outputs
}

// decoded returns a sample of a network's outputs in the targets' units.
func decoded(outputs []dataset.Output, s metric.Sample) metric.Sample {
	if !outputs[0].Numeric() {
		return s
	}
	predictions, targets := make([]float32, len(s.Targets)), make([]float32, len(s.Targets))
	for i := range targets {
		o := &outputs[i%s.Width]
		predictions[i], targets[i] = float32(o.Prediction(s.Predictions[i])), float32(o.Target(s.Targets[i]))
	}
	s.Predictions, s.Targets = predictions, targets
	return s
}

func (p *Problem) logarithmic() bool {
	return slices.ContainsFunc(p.Outputs, func(o dataset.Output) bool { return o.Unit > 0 })
}
