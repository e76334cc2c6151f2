package memory

import (
	"context"
	"sync"
)

// A Pool counts the bytes that work has reserved. Unlike a semaphore it keeps no
// order, so one who waits for much holds up nobody who needs little.
type Pool struct {
	size int64

	mu       sync.Mutex
	reserved int64
	released chan struct{} // closed and replaced at each release
}

// NewPool returns a pool of so many bytes.
func NewPool(size int64) *Pool { return &Pool{size: size, released: make(chan struct{})} }

// Size returns the most bytes that can be reserved.
func (p *Pool) Size() int64 { return p.size }

// TryReserve reserves n bytes if they are free.
func (p *Pool) TryReserve(n int64) bool { return p.try(n) == nil }

// Reserve waits until n bytes are free, and reserves them.
func (p *Pool) Reserve(ctx context.Context, n int64) error {
	for released := p.try(n); released != nil; released = p.try(n) {
		select {
		case <-released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// try reserves n bytes, or returns what to wait on before the next try.
func (p *Pool) try(n int64) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if n > p.size-p.reserved {
		return p.released
	}
	p.reserved += n
	return nil
}

// Release gives back n reserved bytes.
func (p *Pool) Release(n int64) {
	if n == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reserved -= n
	close(p.released)
	p.released = make(chan struct{})
}
