package search

import (
	"context"

	"github.com/netbreed/netbreed/engine/job"
)

// PresetError cross-validates a preset after a change to its hyperparameters.
func (r *Run) PresetError(ctx context.Context, preset int, change func(*job.Hyperparameters)) (float64, error) {
	g := r.config.presetGenome(&r.plan, preset)
	change(&g.Hyperparameters)
	if _, err := r.crossValidate(ctx, []candidate{{Genome: new(g.Store()), Seed: 1}}); err != nil {
		return 0, err
	}
	return r.Pool[len(r.Pool)-1].Error, nil
}

// Folds returns how many folds the plan runs.
func (r *Run) Folds() int { return r.plan.folds }
