package metric

import "slices"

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
		counts[predicted].Predicted += s.Weight(row)
		if actual >= 0 {
			counts[actual].Actual += s.Weight(row)
		}
		if actual == predicted {
			counts[actual].Right += s.Weight(row)
		}
	}
	return counts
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
