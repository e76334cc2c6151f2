package blend

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/metric"
)

// Sharpness returns the power that gives probabilities of classes their lowest log loss
// (temperature scaling: Guo, Pleiss, Sun and Weinberger, 2017). A mean of members is less sure than it should be.
func Sharpness(s metric.Sample) float64 {
	// The price of leaving 1, in nats over all rows, keeps a few lucky rows from deciding.
	const step, most, price = 0.1, 2, 10
	best, lowest, probabilities := 1.0, math.Inf(1), s.Predictions
	for power := 1.0; power <= most; power += step {
		s.Predictions = slices.Clone(probabilities)
		Sharpen(s.Predictions, s.Width, power)
		loss := metric.LogLoss.Error(s)*float64(s.Rows()) + price*(power-1)*(power-1)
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
