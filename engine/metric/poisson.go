package metric

import "math"

// Poisson is the mean of the deviance 2(y log(y/μ) − y + μ): mean_poisson_deviance.
// A prediction μ counts as at least [Floor].
var Poisson = New("poisson", func(s Sample) float64 {
	return s.mean(func(prediction, target float64) float64 {
		prediction = max(prediction, Floor)
		if target <= 0 {
			return 2 * prediction
		}
		return max(2*(target*math.Log(target/prediction)-target+prediction), 0)
	})
})
