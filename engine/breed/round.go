package breed

import (
	"cmp"
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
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
		order := r.order(ctx, work)
		err = r.machine.For(ctx, len(trials), func(ctx context.Context, i int) (err error) {
			results[order[i]], err = r.Try(ctx, trials[order[i]])
			return err
		})
	}
	for _, result := range results {
		r.Spent.add(result.Spent)
		r.Trials.Work, r.Trials.Seconds = r.Trials.Work+result.Spent.Work, r.Trials.Seconds+result.Seconds
		r.failure = cmp.Or(r.failure, result.Failure)
	}
	return results, err
}

// order puts the longest work first, so that the slots run out of it together.
// Against a clock, a run with nothing to show yet starts with the shortest.
func (r *Run) order(ctx context.Context, work []float64) []int {
	order := upTo(len(work))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(work[b], work[a]) })
	if _, timed := ctx.Deadline(); timed && r.Leader.Tried.Network == nil && len(order) > 0 {
		return slices.Concat(order[len(order)-1:], order[:len(order)-1])
	}
	return order
}
