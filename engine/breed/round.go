package breed

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/job"
)

// round carries out trials, here or elsewhere. After an error it still returns
// the results that it has; the others look like failures.
func (r *Run) round(ctx context.Context, trials []Trial) (results []Result, err error) {
	work := make([]float64, len(trials))
	for i, t := range trials {
		work[i] = r.cost(t.Genome, r.count(r.folds[t.Fold].Train))
	}
	if r.config.Remote != nil && len(trials) > 0 {
		err = compute.Idle(ctx, func() (err error) {
			results, err = r.config.Remote(ctx, trials, work)
			return err
		})
	}
	if results == nil && err == nil {
		results = make([]Result, len(trials))
		order := r.order(ctx, trials, work)
		var tried atomic.Bool
		tried.Store(len(trials) > 0 && trials[0].Fold > 0)
		err = r.machine.For(ctx, len(trials), func(ctx context.Context, i int) (err error) {
			if tried.Load() && r.late(ctx) {
				results[order[i]].Skipped = true
				return nil
			}
			if results[order[i]], err = r.Try(ctx, trials[order[i]]); results[order[i]].Trained != nil && trials[order[i]].Fold == 0 {
				tried.Store(true)
			}
			return err
		})
	}
	for _, result := range results {
		r.Spent.add(result.Spent)
		r.Trials.Work, r.Trials.Seconds = r.Trials.Work+result.Spent.Work, r.Trials.Seconds+result.Seconds
		if result.Skipped {
			r.StoppedBy = job.Budget
		}
		r.failure = cmp.Or(r.failure, result.Failure)
	}
	return results, err
}

// order puts the longest work first, so that the slots run out of it together.
// Against a clock, a run with nothing to show yet goes fold by fold, the shortest first.
func (r *Run) order(ctx context.Context, trials []Trial, work []float64) []int {
	order := upTo(len(work))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(work[b], work[a]) })
	if _, timed := ctx.Deadline(); timed && r.Population == nil && len(order) > 0 {
		order = slices.Concat(order[len(order)-1:], order[:len(order)-1])
		slices.SortStableFunc(order, func(a, b int) int { return trials[a].Fold - trials[b].Fold })
	}
	return order
}
