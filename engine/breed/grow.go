package breed

import (
	"context"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/random"
)

// growth is how much more work each round of growing spends on a fit.
const growth = 2.5

// grow tries the leader with wider layers and with longer training. Members are
// compared on a small allowance each, and the winner may do better on more.
func (r *Run) grow(ctx context.Context) error {
	rng := random.New(r.Leader.Start.Seed, forGrowth)
	var field []*runner
	var work float64
	enter := func(g Genome) {
		g.Seed = rng.Uint64() | 1
		field, work = append(field, &runner{Start: g}), work+r.cost(g, r.count(r.folds[0].Train))*float64(len(r.folds))
	}
	if wider := r.Leader.Tried.Clone(); r.space.scale(rng, &wider, 1.6) {
		enter(wider)
	}
	if longer := r.Leader.Tried.Clone(); r.config.Training.Epochs == nil {
		longer.Recipe.Epochs = int(growth * float64(longer.Recipe.Epochs))
		enter(longer)
	}
	if !r.Hungry || r.StoppedBy == job.TargetError || len(field) == 0 || work+growth*r.refitCost()+r.ladderWork() > r.workLeft(ctx) {
		r.Stage = finishing
		return nil
	}

	err := r.leaving(ctx, r.leastToFinish(), func(ctx context.Context) error { return r.race(ctx, field) })
	r.Hungry = false
	for _, ru := range field {
		if len(ru.Networks) == len(r.folds) && r.fitness(ru.Tried) > r.fitness(r.Leader.Tried) {
			r.Leader, r.Hungry = *ru, true
		}
	}
	return err
}

func (r *Run) fitness(g Genome) float64 { return r.cycle.Fitness.Fitness(g, r.meanError(g.Folds)) }
