package worker

import (
	"cmp"
	"context"
	"errors"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// end ends the job with the outcome of its run. interrupted is why the
// run was stopped, or empty if it came to its own end.
func (r *runner) end(ctx context.Context, p *Plan, interrupted job.Reason) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx)) // a cancelled job is scored too
	defer cancel()
	defer context.AfterFunc(r.working, cancel)()
	var outcome *job.Outcome
	err := r.Machine.For(compute.Fresh(ctx), 1, func(ctx context.Context, _ int) (err error) {
		outcome, err = r.run.Outcome(ctx)
		return err
	})
	if err != nil {
		return r.UserError(err)
	}
	outcome.Summary.StoppedBy = cmp.Or(interrupted, outcome.Summary.StoppedBy, job.Completed)
	if reason := outcome.Summary.StoppedBy; outcome.Model == nil && reason != job.Cancelled && p.NeedsNetwork {
		if reason == job.Budget {
			return apperr.Errorf(apperr.Invalid, "budget.seconds ran out before there was a network; give it more time")
		}
		return apperr.Errorf(apperr.Invalid, "the job ended without a network; it was stopped by %q", reason)
	}
	e, err := store.NewEnding(r.record, outcome, r.seconds())
	if err != nil {
		return err
	}
	e.Progress = r.progress
	if e.History, err = store.NewHistory(r.record, r.pending); err != nil {
		return err
	}
	if r.KeepsCheckpoint(r.record) && len(r.pending) > 0 {
		if e.Blobs[store.Checkpoint], err = r.run.Checkpoint(); err != nil {
			return err
		}
	}
	return retry(r.writing, func() error { return r.finish(r.writing, r.record, e) })
}

// handleError deals with the error that stopped the job early, if any did.
func (r *runner) handleError(ctx context.Context, err error) {
	cause := context.Cause(ctx)
	release := func() error { return r.Store.Release(r.writing, r.record) }
	switch {
	case err == nil:
		return
	case errors.Is(err, store.ErrLeaseLost), errors.Is(cause, store.ErrLeaseLost):
		r.Logger.Warn("lost the lease on a job", "job", r.record.ID)
	case r.working.Err() != nil:
	case errors.Is(err, errCancelled), errors.Is(cause, errCancelled):
		release = func() error { return r.EndCancelled(r.writing, r.record) }
	default:
		release = r.failure(err)
	}
	r.giveUpLease(r.record.ID, release)
}

// failure returns a function that fails the job. Its first call also stores the
// steps that led up to the failure, if they and the disk allow.
func (r *runner) failure(cause error) func() error {
	e := store.Ending{Status: store.Failed, Failure: r.failureMessage(r.record.ID, cause)}
	e.Progress, e.Seconds = r.progress, r.seconds()
	if apperr.KindOf(cause) == apperr.Invalid {
		e.History, _ = store.NewHistory(r.record, r.pending) // the cause matters more than the steps
	}
	return func() error {
		defer func() { e.History = store.History{} }()
		return r.finish(r.writing, r.record, e)
	}
}

// EndCancelled ends a cancelled job without its run. The best network that was
// committed becomes its result, unscored.
func (w *Worker) EndCancelled(ctx context.Context, record *store.Job) error {
	best, err := w.Store.CommittedBest(ctx, record.ID)
	if err != nil {
		return err
	}
	e, err := store.NewEnding(record, &job.Outcome{Model: best, Summary: job.Summary{StoppedBy: job.Cancelled}}, record.Seconds)
	if err != nil {
		return err
	}
	if best == nil {
		e.Result = nil
	}
	return w.finish(ctx, record, e)
}

func (w *Worker) finish(ctx context.Context, record *store.Job, e store.Ending) error {
	e.KeepCheckpoint = w.KeepsCheckpoint(record)
	status, err := w.Store.Finish(ctx, record, e)
	if err != nil {
		return err
	}
	w.metrics.jobsEnded.WithLabelValues(record.Kind, string(status)).Inc()
	w.Logger.Info("job ended", "job", record.ID, "kind", record.Kind, "status", status, "seconds", e.Seconds)
	return nil
}
