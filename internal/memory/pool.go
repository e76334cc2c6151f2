package memory

import (
	"context"
	"sync"
	"time"
)

// claimDelay is how long a claim waits without priority, so that requests under way can finish.
const claimDelay = 5 * time.Second

// A Pool counts the bytes that work has reserved. Unlike a semaphore it keeps no
// order, so a large waiter does not block small ones, except by [Pool.Claim].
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

// Claim is Reserve for work that must not starve. After claimDelay, the bytes
// that it waits for are withheld from other reservations.
func (p *Pool) Claim(ctx context.Context, n int64) error {
	brief, stop := context.WithTimeout(ctx, claimDelay)
	defer stop()
	if p.wait(brief, n, true) == nil {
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
