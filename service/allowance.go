package service

import (
	"context"

	"github.com/netbreed/netbreed/engine/dataset"
)

// An Allowance is one request's part of the memory for reading bodies.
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
		return Errorf(TooLarge, "the body needs more than the %d MB of memory that the service has for it; "+
			"send fewer rows or columns, or use a larger machine", total>>20)
	case !a.s.memory.TryReserve(size - a.held):
		return Errorf(Busy, "jobs and other requests take up the memory; send this one again when they are done")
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
