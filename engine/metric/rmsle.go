package metric

import "math"

// RMSLE is the RMSE of log(1 + y): root_mean_squared_log_error. A negative value counts as 0.
var RMSLE = PerColumn(New("rmsle", func(s Sample) float64 {
	return math.Sqrt(s.mean(func(prediction, target float64) float64 {
		miss := math.Log1p(max(prediction, 0)) - math.Log1p(max(target, 0))
		return miss * miss
	}))
}))
