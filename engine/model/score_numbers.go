package model

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
)

// A numberTally holds the weighted sums for one numeric target.
type numberTally struct {
	output               *dataset.Output
	weight               float64
	encoded              float64 // the squared error on the network's scale
	squared, absolute    float64 // the errors in the target's units
	mean, spread         float64 // of the targets; spread is the sum of squares about the mean
	logSquared, deviance float64 // for RMSLE and the Poisson deviance
}

func (n *numberTally) add(s metric.Sample, column int) {
	for row := range s.Rows() {
		got, want, w := s.Predictions[row*s.Width+column], s.Targets[row*s.Width+column], s.Weight(row)
		target := n.output.Target(want)
		miss, encoded := n.output.Prediction(got)-target, float64(got)-float64(want)
		n.merge(numberTally{weight: w, encoded: w * encoded * encoded, squared: w * miss * miss, absolute: w * math.Abs(miss), mean: target})
	}
	if !n.isLogarithmic() {
		return
	}
	decoded := metric.Sample{Width: 1, Predictions: make([]float32, s.Rows()), Targets: make([]float32, s.Rows()), Weights: s.Weights}
	for row := range s.Rows() {
		decoded.Predictions[row] = float32(min(n.output.Prediction(s.Predictions[row*s.Width+column]), math.MaxFloat32))
		decoded.Targets[row] = float32(min(n.output.Target(s.Targets[row*s.Width+column]), math.MaxFloat32))
	}
	rmsle, weight := metric.RMSLE.Error(decoded), s.TotalWeight()
	n.logSquared += weight * rmsle * rmsle
	n.deviance += weight * metric.Poisson.Error(decoded)
}

// isLogarithmic reports whether the target is never negative and on a logarithmic scale, as the metrics rmsle and poisson make it.
func (n *numberTally) isLogarithmic() bool { return n.output.Sign > 0 && n.output.Unit > 0 }

// merge adds the rows of other, by the pairwise rule of Chan, Golub and LeVeque.
func (n *numberTally) merge(other numberTally) {
	step, share := other.mean-n.mean, other.weight/(n.weight+other.weight)
	n.spread += other.spread + step*step*share*n.weight
	n.mean += step * share
	n.weight += other.weight
	n.encoded += other.encoded
	n.squared += other.squared
	n.absolute += other.absolute
	n.logSquared += other.logSquared
	n.deviance += other.deviance
}

func (n *numberTally) score() *Score {
	s := &Score{Error: n.encoded / n.weight, TSS: new(n.squared), RMSE: new(math.Sqrt(n.squared / n.weight)), MAE: new(n.absolute / n.weight)}
	if n.isLogarithmic() {
		s.RMSLE, s.Poisson = new(math.Sqrt(n.logSquared/n.weight)), new(n.deviance/n.weight)
	}
	if n.spread > 0 {
		s.R2 = new(1 - n.squared/n.spread)
	}
	return s
}

// A binaryTally counts the wrong patterns, as long as every target is 0 or 1.
type binaryTally struct {
	wrong  int
	graded bool // some target is neither
}

func (b *binaryTally) add(s metric.Sample) {
	for row := 0; row < s.Rows() && !b.graded; row++ {
		got, want := s.Predictions[row*s.Width:][:s.Width], s.Targets[row*s.Width:][:s.Width]
		var ones int
		var wrong bool
		for j, target := range want {
			if target == 1 {
				ones++
			}
			b.graded = b.graded || target != 0 && target != 1
			wrong = wrong || (got[j] > 0.5) != (target == 1)
		}
		// Among three or more outputs, a single 1 names a class, which the highest output has to match.
		if ones == 1 && s.Width > 2 {
			wrong = slices.Index(got, slices.Max(got)) != slices.Index(want, 1)
		}
		if wrong {
			b.wrong++
		}
	}
}
