package metric

// An OperatingPoint is how a yes-or-no label is found at one threshold.
type OperatingPoint struct {
	Recall, Precision, FalsePositiveRate float64
}

// Curve returns the operating point at each probability in column j, from the highest
// down: roc_curve and precision_recall_curve. It is nil unless both yes and no occur.
func (s Sample) Curve(j int) (curve []OperatingPoint) {
	var positive, negative float64
	for tie := range s.ties(j) {
		if positive, negative = positive+tie.positive, negative+tie.negative; positive+negative > 0 {
			curve = append(curve, OperatingPoint{positive, positive / (positive + negative), negative})
		}
	}
	if positive == 0 || negative == 0 {
		return nil
	}
	for i := range curve {
		curve[i].Recall /= positive
		curve[i].FalsePositiveRate /= negative
	}
	return curve
}
