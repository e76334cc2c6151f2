package model

import (
	"errors"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
)

// ErrOverflow is the error of a network whose outputs are not finite.
var ErrOverflow = errors.New("the network's outputs overflow: its weights or the inputs are too large")

// A Score says how well a network does on some rows. With several targets, a figure is over all of them.
type Score struct {
	// How many rows were scored.
	Rows int `json:"rows"`
	// What a job minimises. On patterns, the TSS. On a table, the TSS per row on the network's
	// own scale: the Brier score for classes, the squared error of standardised targets for numbers.
	Error float64 `json:"error"`
	// The total sum of squared errors: over patterns, or in the target's units.
	TSS *float64 `json:"tss,omitempty"`
	// The root of the mean squared error, in the target's units.
	RMSE *float64 `json:"rmse,omitempty"`
	// The mean absolute error, in the target's units.
	MAE *float64 `json:"mae,omitempty"`
	// The RMSE of log(1 + y), for a target on a logarithmic scale that is never negative.
	RMSLE *float64 `json:"rmsle,omitempty"`
	// The mean Poisson deviance, for such a target.
	Poisson *float64 `json:"poisson,omitempty"`
	// The share of the target's variance that is explained; the mean, for several targets.
	R2 *float64 `json:"r2,omitempty"`
	// The share of rows given the wrong class.
	ErrorRate *float64 `json:"error_rate,omitempty"`
	// The mean of minus the natural logarithm of the true class's probability.
	LogLoss *float64 `json:"log_loss,omitempty"`
	// The area under the ROC curve: 0.5 by chance, and 1 at best.
	AUC *float64 `json:"auc,omitempty"`
	// The area under the curve of precision against recall: of the positive class, or the mean over more than two.
	AveragePrecision *float64 `json:"average_precision,omitempty"`
	// The harmonic mean of precision and recall: of the positive class, or the mean over more than two.
	F1 *float64 `json:"f1,omitempty"`
	// The mean of the classes' recalls.
	BalancedAccuracy *float64 `json:"balanced_accuracy,omitempty"`
	// Counts of rows, as [true class][predicted class], in the order of the network's classes.
	Confusion [][]int `json:"confusion,omitempty"`
	// How each class fares, by its label.
	PerClass map[string]ClassScore `json:"per_class,omitempty"`
	// With several targets, the score of each, by its name.
	PerTarget map[string]*Score `json:"per_target,omitempty"`
}

// A Tally accumulates a score, some rows at a time.
type Tally struct {
	outputs []dataset.Output // nil for patterns
	width   int
	rows    int
	weight  float64
	classes []*classTally // one, or one for each label
	numbers []numberTally
	binary  binaryTally
}

// NewTally returns an empty tally for a network of width outputs. For patterns, outputs is nil.
func NewTally(outputs []dataset.Output, width int) *Tally {
	t := &Tally{outputs: outputs, width: width}
	if outputs == nil {
		t.numbers = slices.Repeat([]numberTally{{output: &dataset.Output{Deviation: 1}}}, width)
	}
	for i := range outputs {
		if o := &outputs[i]; o.Numeric() {
			t.numbers = append(t.numbers, numberTally{output: o})
		} else {
			t.classes = append(t.classes, newClassTally(o))
		}
	}
	return t
}

// Expect tells t how many rows are to come, so that it can bound those that it keeps for ranking.
func (t *Tally) Expect(rows int) {
	for _, c := range t.classes {
		c.stride = 1 + rows*t.width/maxRanked
	}
}

// Add counts rows of a network's outputs against their targets, both on the network's own scale.
// Weights has one for each row, or is nil.
func (t *Tally) Add(got, want, weights []float32) {
	s := metric.Sample{Width: t.width, Predictions: got[:len(want)], Targets: want, Weights: weights}
	t.rows += s.Rows()
	t.weight += s.TotalWeight()
	for j := range t.numbers {
		t.numbers[j].add(s, j)
	}
	for j, c := range t.classes {
		if len(c.output.Labels) > 0 {
			c.add(s.Column(j))
		} else {
			c.add(s)
		}
	}
	if t.outputs == nil {
		t.binary.add(s)
	}
}

func (t *Tally) merge(other *Tally) {
	t.rows += other.rows
	t.weight += other.weight
	for j := range t.numbers {
		t.numbers[j].merge(other.numbers[j])
	}
	for j, c := range t.classes {
		c.merge(other.classes[j])
	}
	t.binary.wrong += other.binary.wrong
	t.binary.graded = t.binary.graded || other.binary.graded
}

// Score returns the score of the rows added, of which there must be some.
func (t *Tally) Score() (*Score, error) {
	var parts []*Score
	for j := range t.numbers {
		parts = append(parts, t.numbers[j].score())
	}
	for _, c := range t.classes {
		parts = append(parts, c.score(t.weight))
	}
	for _, part := range parts {
		part.Rows = t.rows
	}
	s := t.pool(parts)
	if t.outputs == nil {
		s.Error = *s.TSS
		if !t.binary.graded {
			s.ErrorRate = new(float64(t.binary.wrong) / float64(t.rows))
		}
	}
	if !(s.Error <= math.MaxFloat64) || s.TSS != nil && !(*s.TSS <= math.MaxFloat64) {
		return nil, ErrOverflow
	}
	return s, nil
}

// pool returns the score over all targets, from the score of each.
func (t *Tally) pool(parts []*Score) *Score {
	if len(parts) == 1 {
		return parts[0]
	}
	s := &Score{Rows: t.rows}
	var tss float64
	for _, part := range parts {
		s.Error += part.Error
		if part.TSS != nil {
			tss += *part.TSS
			s.TSS, s.RMSE = &tss, new(math.Sqrt(tss/(t.weight*float64(t.width))))
		}
	}
	for i, figure := range s.averaged() {
		var sum, count float64
		for _, part := range parts {
			if v := *part.averaged()[i]; v != nil {
				sum, count = sum+*v, count+1
			}
		}
		if count > 0 {
			*figure = new(sum / count)
		}
	}
	if t.outputs != nil {
		s.PerTarget = make(map[string]*Score, len(parts))
		for j, part := range parts {
			s.PerTarget[t.outputs[j].Name] = part
		}
	}
	return s
}

// averaged lists the figures that pool as the mean over the targets that have them.
func (s *Score) averaged() []**float64 {
	return []**float64{&s.MAE, &s.RMSLE, &s.Poisson, &s.R2, &s.ErrorRate, &s.LogLoss, &s.AUC, &s.AveragePrecision, &s.F1, &s.BalancedAccuracy}
}

// SquaredError returns the sum of the squared differences between got and want.
func SquaredError(got, want []float32) float64 {
	var sum float64
	for i, target := range want {
		miss := float64(got[i]) - float64(target)
		sum += miss * miss
	}
	return sum
}
