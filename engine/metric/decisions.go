package metric

import (
	"math"
	"slices"
)

// A Decision is a metric of the classes predicted, whatever their probabilities.
type Decision struct {
	name string
	// Of returns the error, given a count for each class. With label, they are those of no and of yes.
	Of func(counts []Count, label bool) float64
}

// Name is the metric's name in a spec.
func (d *Decision) Name() string { return d.name }

// Error is the error of predicting each row's likeliest class.
func (d *Decision) Error(s Sample) float64 { return d.Of(s.Counts(), s.Width == 1) }

// Threshold returns the probability from which a yes-or-no label is best
// predicted as yes, and the error of doing so. It lies midway between two rows.
func (d *Decision) Threshold(label Sample) (threshold float32, lowest float64) {
	counts := label.Counts()
	no, yes := &counts[0], &counts[1]
	no.Predicted, no.Right, yes.Predicted, yes.Right = no.Actual+yes.Actual, no.Actual, 0, 0
	above, below, improved := float32(1), float32(0), true
	lowest = d.Of(counts, true)
	for t := range label.ties(0) {
		if improved {
			below = t.probability
		}
		no.Predicted, no.Right = no.Predicted-t.positive-t.negative, no.Right-t.negative
		yes.Predicted, yes.Right = yes.Predicted+t.positive+t.negative, yes.Right+t.positive
		now := d.Of(counts, true)
		if improved = now < lowest; improved {
			above, below, lowest = t.probability, 0, now
		}
	}
	return max((above+below)/2, math.Nextafter32(below, 1)), lowest
}

// A Count is the weight of the rows that are of a class, that are given it, and both.
type Count struct{ Actual, Predicted, Right float64 }

// Precision returns the share of the rows given the class that are of it, or 0 if none is given it.
func (c Count) Precision() float64 { return share(c.Right, c.Predicted) }

// Recall returns the share of the class's rows that are given it, or 0 if it has none.
func (c Count) Recall() float64 { return share(c.Right, c.Actual) }

func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// Counts gives each row its likeliest class, and counts by class. A yes-or-no
// label has two: no, and then yes.
func (s Sample) Counts() []Count {
	counts := make([]Count, max(s.Width, 2))
	for row := range s.Rows() {
		actual, predicted := s.Decision(row)
		CountRow(counts, actual, predicted, s.Weight(row))
	}
	return counts
}

// CountRow adds a row to counts. Its actual class is -1 if it has none of them.
func CountRow(counts []Count, actual, predicted int, weight float64) {
	counts[predicted].Predicted += weight
	if actual >= 0 {
		counts[actual].Actual += weight
	}
	if actual == predicted {
		counts[actual].Right += weight
	}
}

// Decision returns a row's true class, which is -1 if its targets are all 0,
// and the first of its likeliest classes.
func (s Sample) Decision(row int) (actual, predicted int) {
	if s.Width == 1 {
		if s.Predictions[row] > 0.5 {
			predicted = 1
		}
		return int(s.Targets[row]), predicted
	}
	probabilities := s.Predictions[row*s.Width:][:s.Width]
	for class, p := range probabilities {
		if p > probabilities[predicted] {
			predicted = class
		}
	}
	return slices.Index(s.Targets[row*s.Width:][:s.Width], 1), predicted
}
