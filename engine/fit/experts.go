package fit

import (
	"context"
	"fmt"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/problem"
)

// shareRows bounds the training rows that the experts' shares are counted on.
const shareRows = 1 << 14

// DescribeExperts adds to o how its network divides p's training rows, if it is modular.
func DescribeExperts(ctx context.Context, m *compute.Machine, p *problem.Problem, o *job.Outcome) error {
	if o.Model.Network.Gate == nil {
		return nil
	}
	return m.For(ctx, 1, func(ctx context.Context, _ int) (err error) {
		s := &o.Summary
		data := p.Patterns(o.Model.Inputs, dataset.Sample(p.Train, shareRows))
		s.Experts, s.MeanTopGate, err = mixture.Shares(ctx, m.Kernels, o.Model.Network, data)
		for i, expert := range s.Experts {
			if expert.Idle {
				o.Warnings = append(o.Warnings, fmt.Sprintf(
					"expert %d is idle, leading on %.1f%% of the training rows; try fewer experts, a lower modular.gate_rate, or modular.restarts",
					i, 100*expert.Share))
			}
		}
		return err
	})
}
