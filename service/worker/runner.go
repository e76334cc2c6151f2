package worker

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/store"
)

// Commits come a quarter of a second apart, or further where checkpoints are
// so large or slow that they would take more than a twentieth of the time.
const (
	commitInterval = 250 * time.Millisecond
	commitShare    = 20
	commitByteTime = 10 * time.Nanosecond // about what a database takes to write one
)

// A runner steps one job, from where it was left, while this process has its lease.
type runner struct {
	*Worker
	task       *task
	record     *store.Job           // as it was claimed
	progressed func()               // called after each commit
	elapsed    func() time.Duration // by the job's clock

	run        job.Run
	progress   job.Progress
	pending    []job.Report // the steps since the last commit
	committing errgroup.Group
}

// seconds returns the job's running time, over all its workers.
func (r *runner) seconds() float64 { return r.record.Seconds + r.elapsed().Seconds() }

// complete runs the job and, unless it returns an error, ends it.
func (r *runner) complete(ctx context.Context) error {
	switch {
	case r.record.Cancelling:
		return errCancelled
	case r.record.Attempts > MaxAttempts:
		return errCrashLoop
	case r.record.Memory > r.self.Memory:
		return ErrMemory(r.record.Memory, r.self.Memory)
	}
	p, err := r.plan(ctx, r.record)
	if err != nil {
		return err
	}
	resumed, err := r.restore(ctx, p)
	if err != nil {
		return err
	}
	if run, ok := r.run.(job.Distributed); ok {
		r.ownRuns.Store(r.record.ID, run)
		defer r.ownRuns.Delete(r.record.ID)
	}

	stepping, stop := r.budgeted(ctx, p.Seconds)
	defer stop()
	err = r.Machine.For(compute.Fresh(stepping), 1, func(ctx context.Context, _ int) error { return r.step(ctx, resumed) })
	if err := r.committing.Wait(); err != nil {
		return err
	}
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errCancelled):
		return r.end(ctx, p, job.Cancelled)
	case cause != nil:
		return cause
	case errors.Is(err, context.DeadlineExceeded):
		return r.end(ctx, p, job.Budget)
	case err != nil:
		return r.UserError(err)
	}
	return r.end(ctx, p, "")
}

// restore builds the run, and reports whether it resumed from a checkpoint.
func (r *runner) restore(ctx context.Context, p *Plan) (bool, error) {
	var err error
	if r.run, err = p.Start(r.remote()); err != nil {
		return false, err
	}
	checkpoint, err := retryValue(ctx, func() ([]byte, error) { return r.Store.Blob(ctx, r.record.ID, store.Checkpoint) })
	if checkpoint == nil || err != nil {
		return false, err
	}
	if err := r.run.Restore(checkpoint); !errors.Is(err, job.ErrOldCheckpoint) {
		return true, err
	}
	const warning = "an earlier version of Netbreed began this job, and this one could not go on from there, so it started again"
	record, err := retryValue(ctx, func() (*store.Job, error) { return r.Store.Restart(ctx, r.record, warning) })
	if err != nil {
		return false, err
	}
	r.record, r.progress, r.elapsed = record, record.Progress, compute.Stopwatch(ctx)
	return r.restore(ctx, p) // with a new run, as the refusal may have left this one half restored
}

// budgeted returns a context whose deadline is the end of the job's budget.
func (r *runner) budgeted(ctx context.Context, budget *float64) (context.Context, context.CancelFunc) {
	if budget == nil {
		return context.WithCancel(ctx)
	}
	return compute.WithTimeout(ctx, time.Duration((*budget-r.seconds())*float64(time.Second)))
}

// step steps the run to its end, committing as it goes.
func (r *runner) step(ctx context.Context, resumed bool) error {
	due := time.Now().Add(r.CommitInterval)
	for rows := int64(0); ; {
		report, err := r.stepInStage(ctx)
		if err != nil {
			return err
		}
		if !resumed { // or else the count includes rows from before
			r.metrics.rowsTrained.Add(float64(max(report.RowsTrained-rows, 0)))
		}
		rows, resumed = report.RowsTrained, false
		r.progress, r.pending = report.Progress, append(r.pending, report)
		if report.Done {
			return nil
		}
		if time.Now().After(due) {
			if due, err = r.commit(ctx); err != nil {
				return err
			}
		}
		if err := compute.Yield(ctx); err != nil {
			return err
		}
	}
}

// stepInStage takes one step. If that is slow, and the stage that it belongs to
// is yet to be committed, the stage alone is stored meanwhile.
func (r *runner) stepInStage(ctx context.Context) (job.Report, error) {
	if stage := r.progress.Stage; stage != "" && len(r.pending) > 0 {
		timer := time.AfterFunc(r.CommitInterval, func() {
			_ = r.Store.SetStage(r.writing, r.record, stage) // the next commit meets any lasting fault
		})
		defer timer.Stop()
	}
	return r.run.Step(ctx)
}

// commit takes a checkpoint and starts to store it, while the run goes on. It
// returns when the next one is due.
func (r *runner) commit(ctx context.Context) (due time.Time, err error) {
	if err := compute.Idle(ctx, r.committing.Wait); err != nil {
		return due, err
	}
	began := time.Now()
	blobs, err := store.Snapshot(r.run)
	if err != nil {
		return due, err
	}
	cost := time.Since(began)
	for _, blob := range blobs {
		cost += time.Duration(len(blob)) * commitByteTime
	}

	reports := r.pending
	r.pending = nil
	advance := store.Advance{Progress: r.progress, Seconds: r.seconds(), Blobs: blobs}
	r.committing.Go(func() error {
		err := catchPanic(func() error { return r.save(advance, reports) })
		if err != nil {
			r.task.cancel(err)
		}
		return err
	})
	return time.Now().Add(max(r.CommitInterval, cost*commitShare)), nil
}

func (r *runner) save(advance store.Advance, reports []job.Report) (err error) {
	began := time.Now()
	if advance.History, err = store.NewHistory(r.record, reports); err != nil {
		return err
	}
	if err := retry(r.writing, func() error { return r.Store.Commit(r.writing, r.record, advance) }); err != nil {
		return err
	}
	r.metrics.commitSeconds.Observe(time.Since(began).Seconds())
	r.progressed()
	return nil
}
