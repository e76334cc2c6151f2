package worker

import (
	"context"
	"errors"

	"github.com/riverqueue/river"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/store"
)

// takeBatch takes the lease on a batch, does its tasks and stores the results.
func (w *Worker) takeBatch(ticket store.Ticket) error {
	return w.tasks.run(w.working, ticket.Batch, func(ctx context.Context, t *task) error {
		run, done, err := w.runs.use(ticket.Job, w.buildRun)
		if err != nil {
			return err
		}
		defer done()
		batch, err := retryValue(w.writing, func() (*store.Batch, error) { return w.Store.ClaimBatch(w.writing, ticket.Batch, w.self.ID) })
		if err != nil {
			return err
		}
		t.leased.Store(true)

		var outcome envelope
		if outcome.Items, err = w.doBatch(ctx, run, batch); err != nil && ctx.Err() == nil {
			outcome = envelope{Failure: w.reason(ticket.Job, err)}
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
		return nil, errPoison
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
	return results, w.Explain(err)
}

// buildRun builds the run of another worker's job. It does not wait for memory,
// since two workers might each wait for the other's job to end.
func (w *Worker) buildRun(id string) (run job.Distributed, free func(), err error) {
	record, err := w.Store.Job(w.working, id)
	if err != nil {
		return nil, nil, err
	}
	if record.Status.Final() {
		return nil, nil, store.ErrLeaseLost
	}
	if free, err = w.admission.Admit(w.working, record.Memory, false); errors.Is(err, memory.ErrNoRoom) {
		pause(w.working, retryInterval) // which leaves the next tickets to workers that have room
		err = river.JobSnooze(0)
	}
	if err != nil {
		return nil, nil, err
	}
	err = guarded(func() error {
		p, err := w.plan(w.working, record)
		if err != nil {
			return err
		}
		built, err := p.Start(nil)
		if err == nil {
			run = built.(job.Distributed)
		}
		return err
	})
	if err != nil {
		free()
	}
	return run, free, err
}
