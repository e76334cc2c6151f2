package service

import (
	"context"
	"runtime/debug"

	"golang.org/x/sync/semaphore"
)

// memoryForJobs returns the share of this process's memory that jobs may plan
// to use. The rest is for small jobs, requests and garbage.
func memoryForJobs() int64 {
	return min(systemMemory(), debug.SetMemoryLimit(-1)) / 4 * 3
}

// checkMemory refuses a job that needs more bytes than any worker has. With no
// worker to ask, the one that comes to run the job decides.
func (s *Service) checkMemory(ctx context.Context, need int64) error {
	if s.self.Slots > 0 && need <= s.self.Memory {
		return nil
	}
	workers, err := s.store.Workers(ctx)
	if err != nil {
		return err
	}
	var most int64
	for _, w := range workers {
		most = max(most, w.Memory)
	}
	if len(workers) > 0 && need > most {
		return errMemory(need, most)
	}
	return nil
}

// mostSlots returns the slots of the largest worker. Each slot that a job runs
// on takes memory, and the copy that plans the job may not be the one to run it.
func (s *Service) mostSlots(ctx context.Context) int {
	slots := s.machine.Slots()
	workers, _ := s.store.Workers(ctx) // without the database, the job is not stored either
	for _, w := range workers {
		slots = max(slots, w.Slots)
	}
	return slots
}

func errMemory(need, have int64) error {
	return Errorf(TooLarge, "the job needs about %d MB of memory, and a worker has %d MB for jobs; "+
		"use a smaller network, population or table, or a larger machine", need>>20, have>>20)
}

// memory admits work in order of arrival while it fits. Small work has an
// allowance of its own, so it never queues behind large work.
type memory struct {
	total        int64
	large, small *semaphore.Weighted
}

func newMemory(total int64) *memory {
	return &memory{total, semaphore.NewWeighted(total), semaphore.NewWeighted(total / 8)}
}

// take waits until need bytes are free, and returns a function that frees them.
func (m *memory) take(ctx context.Context, need int64) (free func(), err error) {
	if free := m.takeNow(need); free != nil {
		return free, nil
	}
	need = min(need, m.total)
	if err := m.large.Acquire(ctx, need); err != nil {
		return nil, err
	}
	return func() { m.large.Release(need) }, nil
}

// takeNow is take without the wait. It returns nil if there is no room.
func (m *memory) takeNow(need int64) (free func()) {
	pool := m.large
	if !pool.TryAcquire(need) {
		if pool = m.small; need > m.total/64 || !pool.TryAcquire(need) {
			return nil
		}
	}
	return func() { pool.Release(need) }
}
