package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/netbreed/netbreed/store"
)

const (
	heartbeatInterval = 2 * time.Second
	watchInterval     = 200 * time.Millisecond
	retryInterval     = 250 * time.Millisecond

	// fragmentAge is longer than it takes to store any upload.
	fragmentAge = time.Hour
)

// keepLeases renews this worker's lease, and looks after the work of others who have lost theirs.
func (s *Service) keepLeases() {
	// After an outage every heartbeat is old, so the others get time to renew theirs.
	const beatsOfGrace = 2
	grace := 0
	for {
		ctx, cancel := context.WithTimeout(s.working, store.LeaseTime)
		err := s.store.Heartbeat(ctx, s.self)
		switch {
		case err != nil:
			grace = beatsOfGrace
		case grace > 0:
			grace--
		default:
			err = s.recoverWork(ctx)
		}
		cancel()
		s.guests.evictIdle()
		if err != nil && s.working.Err() == nil {
			s.log.Warn("could not keep the leases", "error", err)
		}
		if pause(s.working, heartbeatInterval) != nil {
			return
		}
	}
}

func (s *Service) recoverWork(ctx context.Context) error {
	lost, err := s.store.Recover(ctx, s.enqueueJob)
	if err != nil {
		return err
	}
	if len(lost) > 0 {
		s.log.Warn("took back the work of workers that fell silent", "workers", lost)
		s.metrics.workersLost.Add(float64(len(lost)))
		if err := s.voidTickets(ctx, lost); err != nil || s.store.Shared() {
			return err // on a shared database the new tickets go to idle workers first
		}
	}
	// A ticket dies with a worker that has taken it but not yet the lease. And a
	// worker leaves a job that it is short of memory for to any that is not.
	before := time.Now()
	if s.store.Shared() {
		before = before.Add(-store.LeaseTime)
	}
	unclaimed, err := s.store.Unclaimed(ctx, before)
	for _, id := range unclaimed {
		s.begin(id)
	}
	return err
}

// eraseFragments frees the space of uploads that a crash cut short.
func (s *Service) eraseFragments() {
	for err := error(nil); err == nil; err = pause(s.working, fragmentAge) {
		if err := s.store.EraseFragments(s.working, time.Now().Add(-fragmentAge)); err != nil && s.working.Err() == nil {
			s.log.Warn("could not erase unfinished uploads", "error", err)
		}
	}
}

// watchLeases stops the tasks that another copy has cancelled or taken away.
func (s *Service) watchLeases() {
	for pause(s.working, watchInterval) == nil {
		leased := slices.DeleteFunc(s.tasks.all(), func(t *task) bool { return !t.leased.Load() })
		if len(leased) == 0 {
			continue
		}
		cancelling, err := s.store.Holdings(s.working, s.self.ID)
		if err != nil {
			continue // the heartbeat reports an outage
		}
		for _, t := range leased {
			if stop, held := cancelling[t.id]; !held {
				t.cancel(store.ErrLeaseLost)
			} else if stop {
				t.cancel(errCancelled)
			}
		}
	}
}

// persist calls try until the database has answered it, so that work outlasts an outage.
func persist(ctx context.Context, try func() error) error {
	// An error of no known kind may pass too, as a deadlock or a timeout does.
	for doubts := 8; ; {
		err := try()
		switch kind := store.KindOf(err); {
		case kind == Busy:
		case err == nil, kind != 0, errors.Is(err, store.ErrLeaseLost), doubts == 0:
			return err
		default:
			doubts--
		}
		if err := pause(ctx, retryInterval); err != nil {
			return err
		}
	}
}

// fetch is persist for a call that returns a value.
func fetch[T any](ctx context.Context, try func() (T, error)) (value T, err error) {
	err = persist(ctx, func() error {
		value, err = try()
		return err
	})
	return value, err
}

// insist repeats a write that gives up a lease until it succeeds or is refused.
// No other worker takes the work while this one lives, so it cannot be dropped.
func (s *Service) insist(jobID string, write func() error) {
	for {
		err := write()
		if err == nil || errors.Is(err, store.ErrLeaseLost) {
			return
		}
		s.log.Warn("could not hand work back", "job", jobID, "error", err)
		if pause(s.writing, time.Second) != nil {
			return
		}
	}
}
