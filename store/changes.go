package store

import (
	"context"
	"sync"
	"time"
)

// firstPoll is short, since most jobs are.
const firstPoll = 5 * time.Millisecond

// A signal wakes one goroutine, once however often it is sent meanwhile.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// changes wakes those who wait on a job, or on its batches, when this process writes to it.
type changes struct {
	mu      sync.Mutex
	waiters map[string]map[signal]bool
}

// Changes yields at once, and then whenever a job or its batches may have changed,
// until ctx ends. It polls too, for the writes of other processes, at most slowest apart.
func (s *Store) Changes(ctx context.Context, id string, slowest time.Duration) func(yield func() bool) {
	return func(yield func() bool) {
		wake := s.changes.subscribe(id)
		defer s.changes.unsubscribe(id, wake)
		for poll := firstPoll; yield(); poll = min(poll*3/2, slowest) {
			select {
			case <-wake:
			case <-time.After(poll):
			case <-ctx.Done():
				return
			}
		}
	}
}

func (c *changes) subscribe(id string) signal {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiters == nil {
		c.waiters = map[string]map[signal]bool{}
	}
	if c.waiters[id] == nil {
		c.waiters[id] = map[signal]bool{}
	}
	wake := newSignal()
	c.waiters[id][wake] = true
	return wake
}

func (c *changes) unsubscribe(id string, wake signal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if delete(c.waiters[id], wake); len(c.waiters[id]) == 0 {
		delete(c.waiters, id)
	}
}

func (c *changes) announce(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for wake := range c.waiters[id] {
		wake.send()
	}
}
