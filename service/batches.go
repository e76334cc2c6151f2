package service

import (
	"context"
	"errors"

	"github.com/riverqueue/river"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/store"
)

var errNoRoom = errors.New("there is no memory to spare for another worker's job")

func (s *Service) workBatch(_ context.Context, ticket *river.Job[batchTicket]) error {
	var err error
	done := s.tasks.start(s.working, ticket.Args.Batch, func(ctx context.Context, t *task) {
		err = s.takeBatch(ctx, t, ticket.Args.Job)
	})
	if done == nil {
		return context.Canceled // River hands the ticket back, as this copy is closing
	}
	<-done
	switch {
	case errors.Is(err, errNoRoom):
		// Sitting the next tickets out leaves them to workers that have room.
		_ = pause(s.working, retryInterval)
		return river.JobSnooze(0)
	case err != nil && !errors.Is(err, store.ErrLeaseLost) && s.working.Err() == nil:
		s.log.Warn("could not try a batch", "job", ticket.Args.Job, "error", err)
	}
	return nil // the batch's job reissues it if it is not done
}

// takeBatch takes the lease on a batch, tries its members and stores the results.
func (s *Service) takeBatch(ctx context.Context, t *task, jobID string) error {
	run, leave, err := s.guests.visit(jobID, func() (job.Distributed, func(), error) { return s.buildGuest(jobID) })
	if err != nil {
		return err
	}
	defer leave()
	batch, err := fetch(s.writing, func() (*store.Batch, error) { return s.store.ClaimBatch(s.writing, t.id, s.self.ID) })
	if err != nil {
		return err
	}
	t.leased.Store(true)

	var results []byte
	var outcome envelope
	outcome.Items, err = s.tryBatch(ctx, run, batch)
	if ctx.Err() == nil {
		if err != nil {
			outcome = envelope{Failure: s.reason(jobID, err)}
		}
		results = outcome.encode()
		s.metrics.batchesTried.Inc()
	}
	s.insist(jobID, func() error { return s.store.SettleBatch(s.writing, batch, results) })
	s.changes.announce(jobID)
	return nil
}

func (s *Service) tryBatch(ctx context.Context, run job.Distributed, batch *store.Batch) ([][]byte, error) {
	if batch.Attempts > MaxAttempts {
		return nil, errPoison
	}
	tasks, err := decodeEnvelope(batch.Trials)
	if err != nil {
		return nil, err
	}
	results := make([][]byte, len(tasks.Items))
	err = s.machine.For(ctx, len(results), func(ctx context.Context, i int) (err error) {
		results[i], err = run.Do(ctx, tasks.Items[i])
		return err
	})
	return results, invalid(err)
}

// buildGuest builds the run of another worker's job. It does not wait for
// memory, since two workers might each wait for the other's job to end.
func (s *Service) buildGuest(id string) (run job.Distributed, free func(), err error) {
	record, err := s.store.Job(s.working, id)
	if store.KindOf(err) == NotFound || err == nil && record.Status.Final() {
		err = store.ErrLeaseLost // the ticket has outlived its job
	}
	if err != nil {
		return nil, nil, err
	}
	if free = s.memory.takeNow(record.Memory); free == nil {
		return nil, nil, errNoRoom
	}
	err = guarded(func() error {
		p, err := s.replan(s.working, record)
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
