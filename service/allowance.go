package service

import (
	"context"
	"time"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

const (
	// memoryWait is how long a request waits for the memory to load a table or a network.
	memoryWait = 10 * time.Second
	// smallLoad is the bytes that a load may take without a reservation, so that large work cannot crowd it out.
	smallLoad = 256 << 10
)

var errMemoryTaken = apperr.Errorf(apperr.Busy, "jobs and other requests take up the memory; send this one again when they are done")

// An Allowance is the memory that one request has reserved, from the pool that it shares with jobs.
type Allowance struct {
	s    *Service
	held int64
}

// Allowance returns an empty allowance. The caller must free it when it is done with what it read.
func (s *Service) Allowance() *Allowance { return &Allowance{s: s} }

// Grow raises the allowance to size bytes. It never waits, since requests that
// each held a part could wait for each other for ever.
func (a *Allowance) Grow(size int64) error {
	switch total := a.s.memory.Size(); {
	case size <= a.held:
	case size > total:
		return apperr.Errorf(apperr.TooLarge, "the body needs more than the %d MB of memory that the service has for it; "+
			"send fewer rows or columns, or use a larger machine", total>>20)
	case !a.s.memory.TryReserve(size - a.held):
		return errMemoryTaken
	default:
		a.held = size
	}
	return nil
}

// Free gives the memory back.
func (a *Allowance) Free() {
	a.s.memory.Release(a.held)
	a.held = 0
}

// ChargeLoads returns a context for one request, in which each table and network
// that is loaded from the database first waits for memory, and is added to a.
func (a *Allowance) ChargeLoads(ctx context.Context) context.Context {
	return store.WithCharge(ctx, func(bytes int64) error {
		if bytes <= smallLoad {
			return nil
		}
		if total := a.s.memory.Size(); a.held+bytes > total {
			return apperr.Errorf(apperr.TooLarge, "this needs about %d MB of memory, and the service has %d MB; use a larger machine", (a.held+bytes)>>20, total>>20)
		}
		// Other requests may be waiting for the same load, so this one's leaving must not fail it.
		waiting, stop := context.WithTimeout(context.WithoutCancel(ctx), memoryWait)
		defer stop()
		if a.s.memory.Reserve(waiting, bytes) != nil {
			return errMemoryTaken
		}
		a.held += bytes
		return nil
	})
}

// charged has a file's table charged to an allowance as it grows.
func (s *Service) charged(ctx context.Context, o dataset.ReadOptions) (_ dataset.ReadOptions, free func()) {
	allowance := s.Allowance()
	o.Grown = func(size int64) error {
		if err := allowance.Grow(size); err != nil {
			return err
		}
		return ctx.Err()
	}
	return o, allowance.Free
}
