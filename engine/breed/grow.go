package breed

import (
	"context"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/random"
)

// growth is how much more work each round of growing spends on a fit.
const growth = 2.5

// grow tries the leader with longer training and with wider layers. Members are
// compared on a small allowance each, and the winner may do better on more.
func (r *Run) grow(ctx context.Context) error {
	rng := random.New(r.Leader.Trial.Genome.Seed, forGrowth)
	var trials []Trial
	var work float64
	for _, wider := range []bool{true, false} {
		g := r.Leader.Result.Genome.Clone()
		switch {
		case wider && r.space.scale(rng, &g, 1.6):
		case !wider && r.config.Training.Epochs == nil:
			g.Recipe.Epochs = int(growth * float64(g.Recipe.Epochs))
		default:
			continue
		}
		g.Seed = rng.Uint64() | 1
		trials = append(trials, Trial{Genome: g, Bars: r.bars()})
		work += r.cost(g, r.count(r.folds[0].Train)) * float64(len(r.folds))
	}
	if !r.Hungry || len(trials) == 0 || r.StoppedBy == job.TargetError || work+growth*r.refitCost()+r.ladderWork() > r.workLeft(ctx) {
		r.Stage = finishing
		return nil
	}

	limited, stop := r.leaving(ctx, r.leastToFinish())
	defer stop()
	results, err := r.round(limited, trials)
	if err != nil && (limited.Err() == nil || ctx.Err() != nil) {
		return err
	} else if err != nil {
		r.StoppedBy, r.Stage = job.Budget, finishing
		return nil
	}
	r.Hungry = false
	for i, result := range results {
		if len(result.Genome.Folds) == len(r.folds) && r.fitness(result.Genome) > r.fitness(r.Leader.Result.Genome) {
			r.Leader, r.Hungry = candidate{trials[i], result}, true
		}
	}
	return nil
}

func (r *Run) fitness(g Genome) float64 { return r.cycle.Fitness.Fitness(g, r.errorOf(g)) }
