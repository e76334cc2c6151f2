package metric

// Brier is the mean squared error of a row's probabilities, summed over its
// classes: brier_score_loss, not scaled by half.
var Brier = New("brier", func(s Sample) float64 {
	var sum float64
	for j := range s.Width {
		sum += s.squaredError(j)
	}
	return sum / s.TotalWeight()
})
