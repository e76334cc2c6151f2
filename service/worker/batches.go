package worker

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/store"
)

// takeBatch takes the lease on a batch, does its tasks and stores the results.
func (w *Worker) takeBatch(ticket store.Ticket) error {
	return w.tasks.run(w.working, ticket.Batch, func(ctx context.Context, t *task) error {
		run, release, err := w.acquireRun(ticket.Job)
		defer release()
		if err != nil {
			return err
		}
		batch, err := retryValue(w.writing, func() (*store.Batch, error) { return w.Store.ClaimBatch(w.writing, ticket.Batch, w.self.ID) })
		if err != nil {
			return err
		}
		t.leased.Store(true)

		var outcome envelope
		if outcome.Items, err = w.doBatch(ctx, run, batch); err != nil && ctx.Err() == nil {
			outcome = envelope{Failure: w.failureMessage(ticket.Job, err)}
		}
		var results []byte // none leave the batch to another worker
		if ctx.Err() == nil {
			results = outcome.encode()
			w.metrics.batchesDone.Inc()
		}
		w.giveUpLease(ticket.Job, func() error { return w.Store.SettleBatch(w.writing, batch, results) })
		return nil
	})
}

func (w *Worker) doBatch(ctx context.Context, run job.Distributed, batch *store.Batch) ([][]byte, error) {
	if batch.Attempts > MaxAttempts {
		return nil, errCrashLoop
	}
	tasks, err := decodeEnvelope(batch.Tasks)
	if err != nil {
		return nil, err
	}
	results := make([][]byte, len(tasks.Items))
	err = w.Machine.For(ctx, len(results), func(ctx context.Context, i int) (err error) {
		results[i], err = run.Do(ctx, tasks.Items[i])
		return err
	})
	return results, w.UserError(err)
}

// runIdleTime is how long a worker caches the run of another's job after its last batch.
const runIdleTime = 10 * time.Second

// A cachedRun is a run, with its encoded table, and what frees its memory.
type cachedRun struct {
	job.Distributed
	free func()
}

// acquireRun returns the run of a job, and keeps it cached until release is called.
func (w *Worker) acquireRun(id string) (_ job.Distributed, release func(), _ error) {
	if run, ok := w.ownRuns.Load(id); ok {
		return run.(job.Distributed), func() {}, nil
	}
	return w.runs.Acquire(id, func() (cachedRun, error) { return w.buildRun(id) })
}

// buildRun builds the run of another worker's job. It does not wait for memory,
// since two workers might each wait for the other's job to end.
func (w *Worker) buildRun(id string) (run cachedRun, err error) {
	record, err := w.Store.Job(w.working, id)
	if err != nil {
		return run, err
	}
	if record.Status.Final() {
		return run, store.ErrLeaseLost
	}
	if run.free, err = w.admission.Admit(w.working, record.Memory, false); errors.Is(err, memory.ErrNoRoom) {
		pause(w.working, retryInterval) // which leaves the next tickets to workers that have room
		err = river.JobSnooze(0)
	}
	if err != nil {
		return run, err
	}
	err = catchPanic(func() error {
		p, err := w.plan(w.working, record)
		if err != nil {
			return err
		}
		built, err := p.Start(nil)
		if err == nil {
			run.Distributed = built.(job.Distributed)
		}
		return err
	})
	if err != nil {
		run.free()
	}
	return run, err
}
