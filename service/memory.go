package service

import (
	"cmp"
	"context"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/service/worker"
	"github.com/netbreed/netbreed/store"
)

// shareMemory divides the heap. An eighth is for the two caches, an eighth for
// garbage and the service itself, and the rest for jobs and requests to reserve.
func (s *Service) shareMemory(reservable int64) {
	heap := memory.LimitHeap()
	s.tables.Size, s.tables.Capacity = tableBytes, min(heap/16, TableCacheBytes)
	s.networks.Size, s.networks.Capacity = (*cachedNetwork).bytes, min(heap/16, NetworkCacheBytes)
	s.memory = memory.NewPool(cmp.Or(reservable, heap/4*3))
}

// NewReservation returns an empty memory reservation for a request, which the caller must free.
func (s *Service) NewReservation() *memory.Reservation { return s.memory.NewReservation() }

// reserveForFile returns options under which a file's table reserves memory as it grows.
func (s *Service) reserveForFile(ctx context.Context, o dataset.ReadOptions) (_ dataset.ReadOptions, free func()) {
	reservation := s.NewReservation()
	o.Grown = func(size int64) error { return cmp.Or(reservation.Grow(size), ctx.Err()) }
	return o, reservation.Free
}

// ReserveCopy reserves the memory to export or edit a network that is in the
// cache. Any other reserves as it is loaded.
func (s *Service) ReserveCopy(ctx context.Context, ref string) error {
	id, err := s.networkID(ctx, ref)
	if err != nil {
		return err
	}
	if n, cached := s.networks.Peek(id); cached {
		return store.ReserveNetwork(ctx, n.record.Structure)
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

// runMemory is the inverse of need: what a run may plan, if the job may reserve so many bytes. Zero is no limit.
func (p *plan) runMemory(bytes int64) int64 {
	if bytes == 0 {
		return 0
	}
	return max((4*bytes+3)/5-p.Problem.Memory(), 1)
}

// A capacity is the most that any worker has. The process that plans a job may not be the one to run it.
type capacity struct {
	slots  int
	memory int64 // 0 with no worker to ask; the one that comes to run the job then decides
}

func (s *Service) capacity(ctx context.Context) (capacity, error) {
	c := capacity{slots: s.machine.Slots()}
	workers, err := s.store.Workers(ctx)
	for _, w := range append(workers, s.worker.Self()) {
		if w.Slots > 0 {
			c.slots, c.memory = max(c.slots, w.Slots), max(c.memory, w.Memory)
		}
	}
	return c, err
}

// planToFit plans a new job, which shrinks to fit the largest worker if it can, and is refused if not.
func (s *Service) planToFit(ctx context.Context, spec Spec) (*plan, error) {
	most, err := s.capacity(ctx)
	if err != nil {
		return nil, err
	}
	defer s.machine.Occupy()() // planning reads the whole table, so jobs that are posted together must share the slots
	p, err := s.plan(ctx, spec, most)
	if err == nil && most.memory > 0 && p.need() > most.memory {
		err = worker.ErrMemory(p.need(), most.memory)
	}
	return p, err
}
