package mixture

import (
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// idleShare is the part of an even share below which an expert counts as idle.
const idleShare = 0.1

// Shares says how a modular network divides data: on what share of the rows
// each expert has the highest gate, and how high that gate is on average.
func Shares(ctx context.Context, k *kernel.Set, n *nn.Network, data dataset.Patterns) (experts []job.Expert, meanTopGate float64, err error) {
	gate := nn.NewPredictor(k, nn.Plain(*n.Gate))
	gates, wins := make([]float32, len(n.Experts)), make([]int, len(n.Experts))
	for row := range data.Len() {
		if row%nn.MaxColumns == 0 {
			if err := compute.Yield(ctx); err != nil {
				return nil, 0, err
			}
		}
		gate.Predict(data.Input(row), gates, nil)
		top := slices.Max(gates)
		if winner := slices.Index(gates, top); winner >= 0 { // none if the gate overflows
			wins[winner]++
			meanTopGate += float64(top)
		}
	}
	rows := float64(data.Len())
	for _, won := range wins {
		share := float64(won) / rows
		experts = append(experts, job.Expert{Share: share, Idle: share < idleShare/float64(len(wins))})
	}
	return experts, meanTopGate / rows, nil
}
