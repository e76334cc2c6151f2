package breed

import (
	"context"
	"math"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Trial is the training and judging of one genome on one fold. It holds all
// that its result depends on, besides the run's config and problem.
type Trial struct {
	Genome Genome
	Fold   int
	Grown  bool // inherited weights are to be judged as they are
}

// A Result is what a trial found.
type Result struct {
	Trained *nn.Network // nil if the trial failed
	Pruned  *nn.Network // nil if nothing was cut from Trained
	Squares float64     // the summed squared error on the fold's validation rows
	Skipped bool        // there was no time for the trial
	Failure string      // why the trial failed, if it says more than that
	Spent   spent
	Seconds float64 // by the clock
}

// Try carries out a trial. It is safe for concurrent use.
func (r *Run) Try(ctx context.Context, t Trial) (result Result, err error) {
	elapsed := compute.Stopwatch(ctx)
	l := r.lesson(t.Genome, t.Fold, forTrial)
	if t.Grown && r.inherits(t.Genome) {
		l.recipe.Epochs = 0
	}
	g, err := l.develop(ctx, t.Genome, r.inherits(t.Genome))
	if err == nil {
		result.Squares, err = l.view.judge(ctx, t.Fold, g.Scored())
	}
	switch {
	case failed(err):
		result.Failure, err = err.Error(), nil
	case err == nil && result.Squares < math.Inf(1):
		result.Trained, result.Pruned = g.Network, g.Pruned
	}
	result.Spent, result.Seconds = l.spent, elapsed().Seconds()
	return result, err
}
