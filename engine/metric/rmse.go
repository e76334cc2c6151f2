package metric

import "math"

// RMSE is the root of the mean squared error, averaged over the targets: root_mean_squared_error.
var RMSE = New("rmse", func(s Sample) float64 {
	var sum float64
	total := s.TotalWeight()
	for j := range s.Width {
		sum += math.Sqrt(s.squaredError(j) / total)
	}
	return sum / float64(s.Width)
})
