package metric

import "math"

// Floor is the least that a probability or a rate counts for, so that its logarithm is finite.
const Floor = 1e-15

// LogLoss is the mean of minus the natural logarithm of the true class's probability: log_loss.
var LogLoss = New("log_loss", func(s Sample) float64 {
	// Unweighted rows share a logarithm, which is taken before their product can underflow.
	const least = 1e-280
	sum, product := 0.0, 1.0
	for row := range s.Rows() {
		p := float64(s.likelihood(row))
		if p < Floor {
			p = Floor
		}
		if s.Weights != nil {
			sum -= float64(s.Weights[row]) * math.Log(p)
		} else if product *= p; product < least {
			sum, product = sum-math.Log(product), 1
		}
	}
	return max(sum-math.Log(product), 0) / s.TotalWeight()
})

// likelihood returns the probability that a row gives to its true class.
func (s *Sample) likelihood(row int) (p float32) {
	if s.Width == 1 {
		return s.Targets[row]*s.Predictions[row] + (1-s.Targets[row])*(1-s.Predictions[row])
	}
	for i := row * s.Width; i < (row+1)*s.Width; i++ {
		p += s.Targets[i] * s.Predictions[i]
	}
	return p
}
