package service

import (
	"cmp"
	"context"

	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/service/worker"
	"github.com/netbreed/netbreed/store"
)

// shareMemory divides the heap. An eighth is for the two caches, an eighth for
// garbage and the service itself, and the rest for jobs and requests to reserve.
func (s *Service) shareMemory(reservable int64) {
	heap := memory.LimitHeap()
	s.caches.tables.limit, s.caches.networks.limit = heap/16, heap/16
	s.memory = memory.NewPool(cmp.Or(reservable, heap/4*3))
}

// ReserveCopy reserves the memory to export or edit a network that is in the
// cache. One that is not is charged as it is loaded.
func (s *Service) ReserveCopy(ctx context.Context, ref string) error {
	id, err := s.networkID(ctx, ref)
	if err != nil {
		return err
	}
	if n, held := s.caches.networks.peek(id); held {
		return store.ChargeNetwork(ctx, n.record.Structure)
	}
	return nil
}

// need returns the bytes to reserve for a job: what its run plans and its data
// take, and a quarter more for loading, checkpoints and storing its networks.
func (p *plan) need() int64 {
	need := p.Memory
	if p.Problem != nil {
		need += p.Problem.Memory()
	}
	return need + need/4
}

// checkMemory refuses a job that needs more bytes than any worker has. With no
// worker to ask, the one that comes to run the job decides.
func (s *Service) checkMemory(ctx context.Context, need int64) error {
	if self := s.worker.Self(); self.Slots > 0 && need <= self.Memory {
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
		return worker.ErrMemory(need, most)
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
