package blend

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/metric"
)

// Sharpness returns the inverse temperature that gives probabilities of classes their lowest log loss
// (Guo, Pleiss, Sun and Weinberger, 2017). It is at least 1, since an ensemble's mean is underconfident.
func Sharpness(s metric.Sample) float64 {
	// A penalty on (power − 1)², in nats over all rows, keeps it from overfitting a small table.
	const step, most, penalty = 0.1, 2, 10
	best, lowest, probabilities := 1.0, math.Inf(1), s.Predictions
	for power := 1.0; power <= most; power += step {
		s.Predictions = slices.Clone(probabilities)
		Sharpen(s.Predictions, s.Width, power)
		loss := metric.LogLoss.Error(s)*float64(s.Rows()) + penalty*(power-1)*(power-1)
		if loss >= lowest {
			break
		}
		best, lowest = power, loss
	}
	return best
}

// Sharpen raises rows of probabilities to a power, and makes each add up to 1.
func Sharpen(probabilities []float32, width int, power float64) {
	const least = 1e-12
	for row := range slices.Chunk(probabilities, width) {
		var sum float32
		for j, p := range row {
			if row[j] = max(p, least); power != 1 {
				row[j] = float32(math.Exp(power * math.Log(float64(row[j]))))
			}
			sum += row[j]
		}
		for j := range row {
			row[j] /= sum
		}
	}
}
