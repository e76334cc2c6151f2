package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/store"
)

// A Result is what a job made.
type Result struct {
	// The id of the best network, if there is one.
	Network string `json:"network,omitempty"`
	// Its live weights and biases.
	Parameters int `json:"parameters"`
	// The job's running time, over all restarts, less what it waited for other jobs.
	Seconds float64 `json:"seconds"`
	job.Summary
}

// conclude ends the job with the outcome of its run. interrupted is why the
// run was stopped, or empty if it came to its own end.
func (r *runner) conclude(ctx context.Context, p *Plan, interrupted job.Reason) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx)) // a cancelled job is scored too
	defer cancel()
	defer context.AfterFunc(r.working, cancel)()
	var outcome *job.Outcome
	err := r.Machine.For(compute.Fresh(ctx), 1, func(ctx context.Context, _ int) (err error) {
		outcome, err = r.run.Outcome(ctx)
		return err
	})
	if err != nil {
		return r.Explain(err)
	}
	outcome.Summary.StoppedBy = cmp.Or(interrupted, outcome.Summary.StoppedBy, job.Completed)
	if reason := outcome.Summary.StoppedBy; outcome.Model == nil && reason != job.Cancelled && p.NeedsNetwork {
		return errNoNetwork(reason)
	}
	e, err := newEnding(r.record, outcome, r.seconds())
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

func errNoNetwork(reason job.Reason) error {
	if reason == job.Budget {
		return store.Errorf(store.Invalid, "budget.seconds ran out before there was a network; give it more time")
	}
	return store.Errorf(store.Invalid, "the job ended without a network; it was stopped by %q", reason)
}

// settle deals with the error that stopped the job short of its conclusion, if any did.
func (r *runner) settle(ctx context.Context, err error) {
	cause := context.Cause(ctx)
	var end func() error
	switch {
	case err == nil:
		return
	case errors.Is(err, store.ErrLeaseLost), errors.Is(cause, store.ErrLeaseLost):
		r.Logger.Warn("lost the lease on a job", "job", r.record.ID)
		return
	case r.working.Err() != nil:
		end = func() error { return r.Store.Release(r.writing, r.record) }
	case errors.Is(err, errCancelled), errors.Is(cause, errCancelled):
		end = func() error { return r.Salvage(r.writing, r.record) }
	default:
		end = r.failure(err)
	}
	r.giveUpLease(r.record.ID, end)
}

// failure returns a function that fails the job. Its first call also stores the
// steps that led up to the failure, if they and the disk allow.
func (r *runner) failure(cause error) func() error {
	e := store.Ending{Status: store.Failed, Failure: r.reason(r.record.ID, cause)}
	e.Progress, e.Seconds = r.progress, r.seconds()
	if store.KindOf(cause) == store.Invalid {
		e.History, _ = store.NewHistory(r.record, r.pending) // the cause matters more than the steps
	}
	return func() error {
		defer func() { e.History = store.History{} }()
		return r.finish(r.writing, r.record, e)
	}
}

// Salvage ends a cancelled job without its run. The best network that was
// committed becomes its result, unscored.
func (w *Worker) Salvage(ctx context.Context, record *store.Job) error {
	best, err := CommittedBest(ctx, w.Store, record.ID)
	if err != nil {
		return err
	}
	e, err := newEnding(record, &job.Outcome{Model: best, Summary: job.Summary{StoppedBy: job.Cancelled}}, record.Seconds)
	if err != nil {
		return err
	}
	if best == nil {
		e.Result = nil
	}
	return w.finish(ctx, record, e)
}

// newEnding encodes the outcome of a job.
func newEnding(record *store.Job, outcome *job.Outcome, seconds float64) (e store.Ending, err error) {
	e.Status, e.Warnings = store.Succeeded, outcome.Warnings
	e.Advance = store.Advance{Progress: record.Progress, Seconds: seconds, Blobs: map[store.Blob][]byte{store.Artifact: outcome.Artifact}}

	networks := map[*model.Model]*store.Network{nil: {}}
	models := []*model.Model{outcome.Model}
	for _, entry := range outcome.Front {
		models = append(models, entry.Model)
	}
	for _, m := range models {
		if networks[m] == nil {
			if networks[m], err = record.NewNetwork(m); err != nil {
				return e, err
			}
			e.Networks = append(e.Networks, networks[m])
		}
	}
	for place, entry := range outcome.Front {
		e.Front = append(e.Front, store.FrontPoint{
			JobID: record.ID, Place: place, NetworkID: networks[entry.Model].ID,
			Parameters: entry.Parameters, Bytes: entry.Bytes, Error: entry.Error,
		})
	}
	best := networks[outcome.Model]
	e.Result, err = json.Marshal(Result{best.ID, best.Structure.Parameters, seconds, outcome.Summary})
	return e, err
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
