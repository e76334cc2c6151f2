package service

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

// conclude ends the job with the outcome of its run. interrupted is why the
// run was stopped, or empty if it came to its own end.
func (r *runner) conclude(interrupted job.Reason) error {
	var outcome *job.Outcome
	err := r.machine.For(compute.Fresh(r.working), 1, func(ctx context.Context, _ int) (err error) {
		outcome, err = r.run.Outcome(ctx)
		return err
	})
	if err != nil {
		return invalid(err)
	}
	outcome.Summary.StoppedBy = cmp.Or(interrupted, outcome.Summary.StoppedBy, job.Completed)
	if reason := outcome.Summary.StoppedBy; outcome.Model == nil && reason != job.Cancelled && JobKind(r.record.Kind) != KindLandscape {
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
	if breeds(r.record) && len(r.pending) > 0 {
		if e.Blobs[store.Checkpoint], err = r.run.Checkpoint(); err != nil {
			return err
		}
	}
	return persist(r.writing, func() error { return r.finish(r.writing, r.record, e) })
}

func errNoNetwork(reason job.Reason) error {
	if reason == job.Budget {
		return invalidf("budget.seconds ran out before there was a network; give it more time")
	}
	return invalidf("the job ended without a network; it was stopped by %q", reason)
}

// settle deals with the error that stopped the job short of its conclusion, if any did.
func (r *runner) settle(ctx context.Context, err error) {
	cause := context.Cause(ctx)
	var end func() error
	switch {
	case err == nil:
		return
	case errors.Is(err, store.ErrLeaseLost), errors.Is(cause, store.ErrLeaseLost):
		r.log.Warn("lost the lease on a job", "job", r.record.ID)
		return
	case r.working.Err() != nil:
		end = func() error { return r.store.Release(r.writing, r.record, r.seconds(), r.enqueueJob) }
	case errors.Is(err, errCancelled), errors.Is(cause, errCancelled):
		end = func() error { return r.salvage(r.writing, r.record) }
	default:
		end = r.failure(err)
	}
	r.insist(r.record.ID, end)
}

// failure returns a function that fails the job. Its first call also stores the
// steps that led up to the failure, if they and the disk allow.
func (r *runner) failure(cause error) func() error {
	e := store.Ending{Status: Failed, Failure: r.reason(r.record.ID, cause)}
	e.Progress, e.Seconds = r.progress, r.seconds()
	if store.KindOf(cause) == Invalid {
		e.History, _ = store.NewHistory(r.record, r.pending) // the cause matters more than the steps
	}
	return func() error {
		defer func() { e.History = store.History{} }()
		return r.finish(r.writing, r.record, e)
	}
}

// salvage ends a cancelled job without its run. The best network that was
// committed becomes its result, unscored.
func (s *Service) salvage(ctx context.Context, record *store.Job) error {
	best, err := s.committedBest(ctx, record.ID)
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
	return s.finish(ctx, record, e)
}

// newEnding encodes the outcome of a job.
func newEnding(record *store.Job, outcome *job.Outcome, seconds float64) (e store.Ending, err error) {
	e.Status, e.Warnings = Succeeded, outcome.Warnings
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
		e.Front = append(e.Front, FrontPoint{
			JobID: record.ID, Place: place, NetworkID: networks[entry.Model].ID,
			Parameters: entry.Parameters, Bytes: entry.Bytes, Error: entry.Error,
		})
	}
	best := networks[outcome.Model]
	e.Result, err = json.Marshal(Result{best.ID, best.Structure.Parameters, seconds, outcome.Summary})
	return e, err
}

// breeds reports whether a job's checkpoint holds a population, which a later job may go on from.
func breeds(record *store.Job) bool { return JobKind(record.Kind) == KindEvolve }

func (s *Service) finish(ctx context.Context, record *store.Job, e store.Ending) error {
	e.KeepCheckpoint = breeds(record)
	status, err := s.store.Finish(ctx, record, e)
	if err != nil {
		return err
	}
	s.metrics.jobsEnded.WithLabelValues(record.Kind, string(status)).Inc()
	s.changes.announce(record.ID)
	s.log.Info("job ended", "job", record.ID, "kind", record.Kind, "status", status, "seconds", e.Seconds)
	return nil
}
