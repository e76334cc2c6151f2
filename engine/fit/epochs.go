package fit

import (
	"context"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/train"
)

// advance trains up to the next epoch that is measured, but not past end.
func (r *Run) advance(ctx context.Context, end int, report *job.Report) error {
	if err := r.prepare(); err != nil {
		return err
	}
	last := r.Earlier + *r.config.Training.Epochs
	if r.Epochs == r.Earlier && r.config.Start != nil && r.validates() {
		// A trained start is a candidate too, so that going on never makes it worse.
		if _, err := r.measure(ctx); err != nil {
			return err
		}
	}
	due := min(r.intervals.nextMeasured(r.Epochs), last)
	err := r.trainer.Run(ctx, min(due, end)-r.Epochs)
	r.Epochs = r.Earlier + r.trainer.Epoch()
	if err != nil || r.Epochs < due {
		return err
	}
	measured, err := r.measure(ctx)
	if err != nil {
		return err
	}
	reason := r.reasonToStop(measured, last)
	if reason != "" || r.intervals.reported(r.Epochs) {
		stat := job.Stat{Step: r.Epochs, BestError: new(r.Lowest), MeanError: &measured}
		if r.trainer.Epoch() > 0 {
			stat.Loss = new(r.trainer.Loss())
		}
		report.Stats = append(report.Stats, stat)
	}
	if reason != "" {
		r.endTry(reason)
	}
	return nil
}

// measure returns the error of the trainer's weights, and keeps them if they are the ones to return.
func (r *Run) measure(ctx context.Context) (float64, error) {
	now, err := r.evaluate(ctx)
	if err != nil {
		return 0, err
	}
	if job.Defined(now.Error) == nil {
		if r.trainer.Epoch() == 0 {
			return 0, model.ErrOverflow
		}
		return 0, &train.Diverged{Epoch: r.trainer.Epoch()}
	}
	if r.replaces(now) {
		r.Current = now
	}
	r.Stopping.Observe(r.Epochs, now.Error)
	r.Lowest = min(r.Lowest, now.Error)
	return now.Error, nil
}

// evaluate returns the trainer's network and its error, which may not be finite.
func (r *Run) evaluate(ctx context.Context) (now candidate, err error) {
	now.Model = r.trained(r.inputs)
	now.Error, err = r.score(ctx, now.Model.Network)
	return now, err
}

func (r *Run) replaces(now candidate) bool { return !r.validates() || now.Error < r.Current.Error }

func (r *Run) reasonToStop(measured float64, last int) job.Reason {
	switch t := r.config.Training; {
	case measured <= *t.TargetError:
		return job.TargetError
	case r.Epochs == last:
		return job.Epochs
	case r.Stopping.Stalled(r.Epochs, *t.Patience):
		return job.Stall
	}
	return ""
}

// endTry begins the next try or the refit, or ends the run.
func (r *Run) endTry(reason job.Reason) {
	r.trainer.Release()
	r.trainer = nil
	if reason == job.TargetError || r.Try+1 == r.tries() || r.Epochs == 0 {
		if r.StoppedBy = reason; r.Epochs > 0 && r.problem.TestsLatest() {
			r.beginRefit()
		}
		return
	}
	r.Try, r.Kept = r.Try+1, r.best()
	r.beginTry()
}
