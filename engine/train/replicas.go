package train

import (
	"context"

	"github.com/netbreed/netbreed/engine/compute"
)

// RunReplicas takes trainers of one network to the end of their schedules, side by side, and
// gives them all their mean weights at intervals: local SGD (Stich, 2019). It shares
// a network among cores that is too small to share step by step. The result does not depend on m's slots.
func RunReplicas(ctx context.Context, m *compute.Machine, trainers []*Trainer) error {
	const interval = 64 // steps
	rounds := (trainers[0].optimizer.steps + interval - 1) / interval
	if len(trainers) == 1 {
		rounds = 1
	}
	for round := range rounds {
		err := m.For(ctx, len(trainers), func(ctx context.Context, i int) error {
			return trainers[i].RunTo(ctx, float64(round+1)/float64(rounds))
		})
		if err != nil {
			return err
		}
		for v, mean := range trainers[0].parameters() {
			for i, t := range trainers[1:] {
				t.mix(mean, v, 1/float32(i+2))
			}
			for _, t := range trainers[1:] {
				copy(t.parameters()[v], mean)
			}
		}
	}
	return nil
}
