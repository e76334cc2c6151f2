package breed

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/indices"
)

// round carries out trials, here or elsewhere. After an error it still returns
// the results that it has; the others look like failures.
func (r *Run) round(ctx context.Context, trials []Trial) (results []Result, err error) {
	work := make([]float64, len(trials))
	for i, t := range trials {
		work[i] = r.cost(t.Genome, r.count(r.folds[t.Fold].Train))
	}
	results, err = r.tryElsewhere(ctx, trials, work)
	if results == nil && err == nil {
		results, err = r.tryHere(ctx, trials, work)
	}
	for _, result := range results {
		r.Spent.add(result.Spent)
		r.Trials.Work += result.Spent.Work
		r.Trials.Seconds += result.Seconds
		if result.Skipped {
			r.StoppedBy = job.Budget
		}
		r.failure = cmp.Or(r.failure, result.Failure)
	}
	return results, err
}

// tryHere carries out trials on this machine. A run that is late skips the rest, once it has a network to show.
func (r *Run) tryHere(ctx context.Context, trials []Trial, work []float64) ([]Result, error) {
	results, order := make([]Result, len(trials)), r.order(ctx, trials, work)
	var hasNetwork atomic.Bool
	hasNetwork.Store(len(trials) > 0 && trials[0].Fold > 0)
	err := r.machine.For(ctx, len(trials), func(ctx context.Context, i int) (err error) {
		trial, result := trials[order[i]], &results[order[i]]
		if hasNetwork.Load() && r.late(ctx) {
			result.Skipped = true
			return nil
		}
		*result, err = r.Try(ctx, trial)
		if result.Trained != nil && trial.Fold == 0 {
			hasNetwork.Store(true)
		}
		return err
	})
	return results, err
}

// order puts the longest work first, so that the slots run out of it together.
// Against a clock, a run with nothing to show yet goes fold by fold, the shortest first.
func (r *Run) order(ctx context.Context, trials []Trial, work []float64) []int {
	order := indices.Falling(work)
	if _, timed := ctx.Deadline(); timed && r.Population == nil && len(order) > 0 {
		order = slices.Concat(order[len(order)-1:], order[:len(order)-1])
		slices.SortStableFunc(order, func(a, b int) int { return trials[a].Fold - trials[b].Fold })
	}
	return order
}
