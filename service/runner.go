package service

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
	*Service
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

// work runs the job and, unless it returns an error, ends it.
func (r *runner) work(ctx context.Context) error {
	switch {
	case r.record.Cancelling:
		return errCancelled
	case r.record.Attempts > MaxAttempts:
		return errPoison
	case r.record.Memory > r.self.Memory:
		return errMemory(r.record.Memory, r.self.Memory)
	}
	p, err := r.replan(ctx, r.record)
	if err != nil {
		return err
	}
	resumed, err := r.restore(ctx, p)
	if err != nil {
		return err
	}
	defer r.guests.host(r.record.ID, r.run)()

	stepping, stop := r.budgeted(ctx, p.Spec.Budget)
	defer stop()
	err = r.machine.For(compute.Fresh(stepping), 1, func(ctx context.Context, _ int) error { return r.step(ctx, resumed) })
	if err := r.committing.Wait(); err != nil {
		return err
	}
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errCancelled):
		return r.conclude(job.Cancelled)
	case cause != nil:
		return cause
	case errors.Is(err, context.DeadlineExceeded):
		return r.conclude(job.Budget)
	case err != nil:
		return invalid(err)
	}
	return r.conclude("")
}

// restore builds the run, and reports whether it went on from a checkpoint.
func (r *runner) restore(ctx context.Context, p *plan) (bool, error) {
	var err error
	if r.run, err = p.Start(r.remote()); err != nil {
		return false, err
	}
	checkpoint, err := fetch(ctx, func() ([]byte, error) { return r.store.Blob(ctx, r.record.ID, store.Checkpoint) })
	if checkpoint == nil || err != nil {
		return false, err
	}
	if err := r.run.Restore(checkpoint); !errors.Is(err, job.ErrOldCheckpoint) {
		return true, err
	}
	const warning = "an earlier version of Netbreed began this job, and this one could not go on from there, so it started again"
	record, err := fetch(ctx, func() (*store.Job, error) { return r.store.Restart(ctx, r.record, warning) })
	if err != nil {
		return false, err
	}
	r.record, r.progress, r.elapsed = record, record.Progress, compute.Stopwatch(ctx)
	return r.restore(ctx, p) // with a new run, as the refusal may have left this one half restored
}

// budgeted returns a context whose deadline is the end of the job's budget.
func (r *runner) budgeted(ctx context.Context, budget *Budget) (context.Context, context.CancelFunc) {
	if budget.Seconds == nil {
		return context.WithCancel(ctx)
	}
	return compute.WithTimeout(ctx, time.Duration((*budget.Seconds-r.seconds())*float64(time.Second)))
}

// step steps the run to its end, committing as it goes.
func (r *runner) step(ctx context.Context, resumed bool) error {
	due := time.Now().Add(r.interval)
	for rows := int64(0); ; {
		report, err := r.run.Step(ctx)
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

// commit takes a checkpoint and starts to store it, while the run goes on. It
// returns when the next one is due.
func (r *runner) commit(ctx context.Context) (due time.Time, err error) {
	if err := compute.Idle(ctx, r.committing.Wait); err != nil {
		return due, err
	}
	began := time.Now()
	blobs, err := r.snapshot()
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
		err := guarded(func() error { return r.save(advance, reports) })
		if err != nil {
			r.task.cancel(err)
		}
		return err
	})
	return time.Now().Add(max(r.interval, cost*commitShare)), nil
}

// snapshot returns what a commit stores of the run.
func (r *runner) snapshot() (blobs map[store.Blob][]byte, err error) {
	blobs = map[store.Blob][]byte{}
	if blobs[store.Checkpoint], err = r.run.Checkpoint(); err != nil {
		return nil, err
	}
	best := r.run.Best()
	if best == nil {
		return blobs, nil
	}
	if blobs[store.Best], err = best.MarshalBinary(); err != nil {
		return nil, err
	}
	if run, ok := r.run.(job.MultiObjective); ok {
		blobs[store.Outline], err = outline(run.TradeOffs())
	}
	return blobs, err
}

func (r *runner) save(advance store.Advance, reports []job.Report) (err error) {
	began := time.Now()
	if advance.History, err = store.NewHistory(r.record, reports); err != nil {
		return err
	}
	if err := persist(r.writing, func() error { return r.store.Commit(r.writing, r.record, advance) }); err != nil {
		return err
	}
	r.metrics.commitSeconds.Observe(time.Since(began).Seconds())
	r.progressed()
	r.changes.announce(r.record.ID)
	return nil
}
