package breed

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/job"
)

// The clock steers a run only through this file. Wherever it changes what the
// run does, the run is stopped by its budget; otherwise it repeats exactly.

// secondsLeft returns the time until ctx's deadline, less what the outcome takes.
func (r *Run) secondsLeft(ctx context.Context) float64 {
	deadline, timed := ctx.Deadline()
	if !timed {
		return math.Inf(1)
	}
	return time.Until(deadline).Seconds() - r.secondsForOutcome()
}

// secondsForOutcome allows for scoring the answer on every row, and storing the front.
func (r *Run) secondsForOutcome() float64 {
	if !r.validates || r.Leader.Start.Network == nil {
		return 0
	}
	const (
		fixed     = 0.02   // seconds
		share     = 0.01   // of the budget
		extraRows = 20_000 // for the importance of the inputs
	)
	g := r.Leader.Start
	g.Recipe.Epochs = 1
	return fixed + share*r.config.Seconds + r.pace()*r.cost(g, len(r.learnable)+len(r.problem.Test)+extraRows)
}

// leaving runs do, but cuts it short while there is still time for so much
// work. That is no error; it stops the run by its budget.
func (r *Run) leaving(ctx context.Context, work float64, do func(context.Context) error) error {
	if _, timed := ctx.Deadline(); !timed || !r.validates {
		return do(ctx)
	}
	seconds := r.secondsLeft(ctx) - r.pace()*work
	limited, cancel := compute.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	defer cancel()
	err := do(limited)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		r.StoppedBy, err = job.Budget, nil
	}
	return err
}

// late reports whether the first generation is eating into the time for finishing.
// Later ones are dropped whole, but this one has to make do with what it has.
func (r *Run) late(ctx context.Context) bool {
	const share = 0.3
	return r.validates && r.Population == nil && r.secondsLeft(ctx) < share*r.config.Seconds
}

// pace returns the seconds that a nominal one has taken so far, with a margin.
func (r *Run) pace() float64 {
	const margin = 1.1
	if r.Trials.Work == 0 {
		return margin
	}
	return margin * r.Trials.Seconds / r.Trials.Work
}

// refitCost returns the work of training the leader on all rows.
func (r *Run) refitCost() float64 { return r.cost(r.Leader.Start, len(r.learnable)) }

// leastToFinish returns the work that must be left after breeding.
func (r *Run) leastToFinish() float64 {
	if !r.validates {
		return 0
	}
	return min(r.refitCost()+r.ladderWork(), (1-searchShare)*r.effort.seconds)
}

// wantedToFinish returns the work that is worth leaving after breeding.
func (r *Run) wantedToFinish() float64 {
	if r.Hungry {
		return (1 - searchShare) * min(r.effort.seconds, cmp.Or(r.config.Seconds, math.Inf(1))/r.pace())
	}
	return r.leastToFinish()
}

// workLeft returns the work that may still be spent after breeding.
func (r *Run) workLeft(ctx context.Context) float64 {
	planned := (1-searchShare)*r.effort.seconds - (r.Spent.Work - r.Searched)
	clocked := r.secondsLeft(ctx) / r.pace()
	if r.StoppedBy != job.Budget && planned <= clocked {
		return planned
	}
	r.StoppedBy = job.Budget
	return clocked
}
