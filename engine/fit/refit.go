package fit

import (
	"context"
	"errors"
	"slices"

	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
)

// After a split by time, the held-out rows are the ones most like those to come. So one
// more try follows the last: it fine-tunes a copy of the best network on every row.
// Kept is then the network that is scored, and Current the one that is returned.

func heldOut(p *problem.Problem) []int32 { return slices.Concat(p.Validation, p.Test) }

func allRows(p *problem.Problem) []int32 { return slices.Concat(p.Train, heldOut(p)) }

func (r *Run) refitting() bool { return r.Try == r.tries() }

func (r *Run) refitted() bool { return r.Try > r.tries() }

// updated reports whether the refit has given a network other than the one that is scored.
func (r *Run) updated() bool { return r.refitted() && r.Kept.Model != nil }

// refitEpochs follows the epochs that the last try took to reach its lowest error, past which it overfitted.
func (r *Run) refitEpochs() int {
	const leastShare = 10
	return max((r.Stopping.Improved-r.Earlier)/2, (r.Epochs-r.Earlier)/leastShare, 1)
}

func (r *Run) beginRefit() {
	p := r.problem
	r.Try, r.Kept = r.tries(), r.best()
	r.Current = candidate{p.Sample(allRows(p)).Extend(r.Kept.Model, p.Sample(p.Train)), r.Kept.Error}
	if m := r.Current.Model; r.config.Modular != nil {
		r.config.Modular.Restrict(m.Network.Gate, m.Inputs)
	}
}

// refit takes one step of the refit. At its end, the copy is kept if it does better on the held-out rows.
func (r *Run) refit(ctx context.Context) error {
	p, epochs := r.problem, r.refitEpochs()
	if r.trainer == nil {
		if err := r.prepareRefit(epochs); err != nil {
			return err
		}
	}
	err := r.trainer.Run(ctx, min(r.intervals.step, epochs-r.trainer.Epoch()))
	_, diverged := errors.AsType[*train.Diverged](err)
	if !diverged && (err != nil || r.trainer.Epoch() < epochs) {
		return err
	}
	latest := p.Sample(heldOut(p))
	errorOf := func(c candidate) float64 {
		return r.metric().Error(latest.Against(latest.Predict(r.machine.Kernels, c.Model)))
	}
	if r.Current.Model = r.trained(r.Current.Model.Inputs); diverged || !(errorOf(r.Current) < errorOf(r.Kept)) {
		r.Current, r.Kept = r.Kept, candidate{}
	}
	r.trainer.Release()
	r.trainer = nil
	r.Try++
	return nil
}

func (r *Run) prepareRefit(epochs int) (err error) {
	const fineTuning = 0.5 // the share of the learning rates
	p, c := r.problem, r.config
	r.score = nil // and with it the validation rows
	if r.data, err = p.Sample(allRows(p)).Patterns(r.Current.Model.Inputs); err != nil {
		return err
	}
	s := c.Settings(p, r.data.Len())
	s.Epochs, s.Schedule, s.LearningRate, s.GateRate = epochs, train.Cosine, fineTuning*s.LearningRate, fineTuning*s.GateRate
	return r.startTrainer(s)
}
