package search

import (
	"context"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/internal/search/blend"
	"github.com/netbreed/netbreed/engine/internal/search/teacher"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

// stops are the shares of its schedule at which a learner is validated, for early stopping.
var stops = []float64{0.06, 0.12, 0.22, 0.36, 0.55, 1}

// patience is how many stops in a row may fail to lower a fold's loss before its learner stops.
const patience = 2

// A trial is a candidate on one fold.
type trial struct {
	Candidate candidate
	Fold      int
}

// runTrial carries out a trial. On the first fold, it also keeps the network if that could be the answer.
func (r *Run) runTrial(ctx context.Context, t *trial, res *result) (spent cost.Spent, err error) {
	f := r.rows().folds[t.Fold]
	fit, err := r.learner(t.Candidate).Start(ctx, r.machine.Kernels, random.New(t.Candidate.Seed, uint64(t.Fold)), f.train, f.validation)
	if err != nil {
		return spent, err
	}
	defer func() { spent = fit.Close() }()
	stopping := train.NewEarlyStopping(0)
	for stop := 0; stop < len(stops) && !stopping.Stalled(stop-1, patience); stop++ {
		predictions, err := r.advance(ctx, fit, stops[stop])
		if err != nil {
			return spent, err
		}
		res.Predictions = append(res.Predictions, predictions)
		loss := lossOf(f.validation).Error(f.validation.Against(predictions))
		if !stopping.Observe(stop, loss) || t.Fold > 0 {
			continue
		}
		m, parameters := fit.Model()
		if res.Parameters, res.Models = parameters, nil; m == nil {
			continue
		}
		if m.Outputs = r.problem.Outputs; r.config.Caps.Allow(m) {
			res.Models = []*stored.Model{(*stored.Model)(m)}
		}
	}
	return spent, nil
}

// advance returns a fit's predictions at a share of its schedule, with those for classes as probabilities.
func (r *Run) advance(ctx context.Context, fit teacher.Fit, share float64) ([]float32, error) {
	predictions, err := fit.Advance(ctx, share)
	if err == nil {
		r.normalise(predictions)
	}
	return predictions, err
}

// normalise makes the scores of classes add up to 1, where the outputs are not a softmax.
func (r *Run) normalise(predictions []float32) {
	if r.problem.Classes() > 0 && r.config.outputFunction().Activation != nn.Softmax {
		blend.Sharpen(predictions, r.plan.outputs, 1)
	}
}
