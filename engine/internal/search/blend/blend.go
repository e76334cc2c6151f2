// Package blend weighs the members of an ensemble by greedy forward selection
// with replacement (Caruana, Niculescu-Mizil, Crew and Ksikes, 2004).
package blend

import (
	"context"
	"math"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/metric"
)

// rounds is how many members are picked, repeats included. More fit the weights to noise.
const rounds = 12

// A Blend is a weighted mean of members' predictions.
type Blend struct {
	Weights     []float64 // by member; they add up to 1
	Predictions []float32
	Error       float64
}

// Select returns a blend of members, each of which is predictions for the targets of truth.
func Select(ctx context.Context, machine *compute.Machine, m metric.Metric, truth metric.Sample, members [][]float32) (Blend, error) {
	b := Blend{Weights: make([]float64, len(members)), Predictions: make([]float32, len(truth.Targets))}
	for round := range rounds {
		share := 1 / float64(round+1)
		losses, err := b.Trials(ctx, machine, m, truth, members, share)
		if err != nil {
			return b, err
		}
		best := 0
		for i := range losses {
			if losses[i] < losses[best] {
				best = i
			}
		}
		mix(b.Predictions, b.Predictions, members[best], float32(share))
		b.Weights[best], b.Error = b.Weights[best]+1.0/rounds, losses[best]
	}
	return b, nil
}

// Trials returns for each of members the error of b with that member mixed in at a share.
func (b Blend) Trials(ctx context.Context, machine *compute.Machine, m metric.Metric, truth metric.Sample, members [][]float32, share float64) ([]float64, error) {
	losses, parts := make([]float64, len(members)), min(machine.Slots(), len(members))
	return losses, machine.For(ctx, parts, func(_ context.Context, part int) error {
		trial := truth
		trial.Predictions = make([]float32, len(b.Predictions))
		for i := part; i < len(members); i += parts {
			mix(trial.Predictions, b.Predictions, members[i], float32(share))
			if losses[i] = m.Error(trial); math.IsNaN(losses[i]) {
				losses[i] = math.Inf(1)
			}
		}
		return nil
	})
}

// mix sets dst to a with a share of b.
func mix(dst, a, b []float32, share float32) {
	for i, x := range a {
		dst[i] = x + share*(b[i]-x)
	}
}

// Mean returns the mean of members under weights, which need not add up to 1.
func Mean(members [][]float32, weights []float64) []float32 {
	mean := make([]float32, len(members[0]))
	var total float64
	for i, member := range members {
		total += weights[i]
		mix(mean, mean, member, float32(weights[i]/total))
	}
	return mean
}
