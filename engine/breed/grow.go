package breed

import (
	"context"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/random"
)

const (
	growth   = 2.5 // how much more work each round of growing spends on a fit
	widening = 1.6 // about its root, since weights go as the square of the width
)

// grow tries the leader with wider layers and with longer training. Members are
// compared on a small allowance each, and the winner may do better on more.
func (r *Run) grow(ctx context.Context) error {
	rng := random.New(r.Leader.Start.Seed, forGrowth)
	var field []*runner
	var work float64
	enter := func(g Genome) {
		g.Seed = rng.Uint64() | 1
		field = append(field, &runner{Start: g})
		work += r.foldCost(g) * float64(len(r.folds))
	}
	if wider := r.Leader.Tried.Clone(); r.space.scale(rng, &wider, widening) {
		enter(wider)
	}
	if longer := r.Leader.Tried.Clone(); r.config.Training.Epochs == nil {
		longer.Recipe.Epochs = int(growth * float64(longer.Recipe.Epochs))
		enter(longer)
	}
	wanted := r.Hungry && r.StoppedBy != job.TargetError && len(field) > 0
	if !wanted || work+growth*r.refitCost()+r.ladderWork() > r.workLeft(ctx) {
		r.Stage = finishing
		return nil
	}

	err := r.leaving(ctx, r.leastToFinish(), func(ctx context.Context) error { return r.race(ctx, field) })
	r.Hungry = false
	for _, ru := range field {
		if r.completed(ru) && r.overtakes(ru, r.Leader.Tried) {
			r.Leader, r.Hungry = *ru, true
		}
	}
	return err
}
