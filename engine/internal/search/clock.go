package search

import (
	"context"
	"math"
	"time"
)

// A deadline steers a run only through this file. A run that it has cut short
// is stopped by its budget. Without a deadline, a run repeats exactly.

// secondsLeft returns the time until ctx's deadline, less what the outcome takes.
func (r *Run) secondsLeft(ctx context.Context) float64 {
	deadline, timed := ctx.Deadline()
	if !timed {
		return math.Inf(1)
	}
	const (
		fixed   = 0.03 // seconds
		share   = 0.02 // of the budget
		perCell = 5e-8 // seconds to score the answer on every row
	)
	cells := r.problem.Table().Rows * (r.plan.columns + r.plan.outputs)
	return time.Until(deadline).Seconds() - fixed - share*r.config.Seconds - perCell*float64(cells)
}

// shareFrom returns the share of a run's work that is in a stage and those after it.
func (pl *plan) shareFrom(s stage) (sum float64) {
	for _, share := range pl.shares[s:] {
		sum += share
	}
	return sum
}

// breedingLeft returns the seconds until breeding must end, for the later stages to have their shares.
func (r *Run) breedingLeft(ctx context.Context) float64 {
	return r.secondsLeft(ctx) - r.plan.shareFrom(breeding+1)*r.config.Seconds
}

// stageWork returns the work of the present stage, which has so many tasks to share it.
func (r *Run) stageWork(ctx context.Context, tasks int) float64 {
	planned, left := r.plan.shares[r.Stage]*r.plan.work, r.secondsLeft(ctx)
	if math.IsInf(left, 1) || r.Clock.Work == 0 {
		return planned
	}
	// A budget is there to be used, even by several cores that are faster than the nominal one.
	const headroom, margin = 4, 0.9
	speed := margin * r.Clock.Work / r.Clock.Seconds * float64(min(tasks, cap(r.room)))
	clocked := max(left, 0) * r.plan.shares[r.Stage] / r.plan.shareFrom(r.Stage) * speed
	// A small table cannot use all the work that it is allowed, and then ends long before the deadline.
	r.Clock.Cut = r.Clock.Cut || clocked < headroom*planned && left < r.config.Seconds/2
	return min(headroom*planned, clocked)
}
