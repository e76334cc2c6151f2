package memory

import (
	"context"
	"sync"
	"time"
)

// claimPatience is how long a claim waits like any other reservation, which spares requests that are under way.
const claimPatience = 5 * time.Second

// A Pool counts the bytes that work has reserved. Unlike a semaphore it keeps no
// order, so one who waits for much holds up nobody who needs little, except by [Pool.Claim].
type Pool struct {
	size int64

	mu       sync.Mutex
	reserved int64
	claimed  int64         // by those who wait, and kept from all but other claims
	changed  chan struct{} // closed and replaced whenever either changes
}

// NewPool returns a pool of so many bytes.
func NewPool(size int64) *Pool { return &Pool{size: size, changed: make(chan struct{})} }

// Size returns the most bytes that can be reserved.
func (p *Pool) Size() int64 { return p.size }

// TryReserve reserves n bytes if they are free.
func (p *Pool) TryReserve(n int64) bool { return p.try(n, false) == nil }

// Reserve waits until n bytes are free, and reserves them.
func (p *Pool) Reserve(ctx context.Context, n int64) error { return p.wait(ctx, n, false) }

// Claim is Reserve for work that a stream of other reservations must not keep out for ever.
// After a while, the bytes that it waits for are kept from those.
func (p *Pool) Claim(ctx context.Context, n int64) error {
	patient, stop := context.WithTimeout(ctx, claimPatience)
	defer stop()
	if p.wait(patient, n, true) == nil {
		return nil
	}
	p.add(&p.claimed, n)
	defer p.add(&p.claimed, -n)
	return p.wait(ctx, n, true)
}

// Release gives back n reserved bytes.
func (p *Pool) Release(n int64) { p.add(&p.reserved, -n) }

func (p *Pool) wait(ctx context.Context, n int64, claim bool) error {
	for changed := p.try(n, claim); changed != nil; changed = p.try(n, claim) {
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// try reserves n bytes, or returns what to wait on before the next try.
func (p *Pool) try(n int64, claim bool) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	free := p.size - p.reserved
	if !claim {
		free -= p.claimed
	}
	if n > free {
		return p.changed
	}
	p.reserved += n
	return nil
}

func (p *Pool) add(count *int64, n int64) {
	if n == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	*count += n
	close(p.changed)
	p.changed = make(chan struct{})
}
