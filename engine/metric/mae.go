package metric

import "math"

// MAE is the mean absolute error: mean_absolute_error.
var MAE = New("mae", func(s Sample) float64 {
	return s.mean(func(prediction, target float64) float64 { return math.Abs(prediction - target) })
})
