package service

import (
	"context"
	"iter"
	"sync"
	"time"

	"github.com/netbreed/netbreed/engine/job"
)

// A job that another process runs is polled, often at first since most jobs are short.
const (
	firstPoll = 5 * time.Millisecond
	lastPoll  = 200 * time.Millisecond
)

// An Update is news of a job.
type Update struct {
	Stats []job.Stat // those that are new, in order
	Job   *Job       // final only in the last update
}

// Wait returns a job when it ends, or as it stands once patience has run out.
func (s *Service) Wait(ctx context.Context, id string, patience time.Duration) (*Job, error) {
	waiting, stop := context.WithTimeout(ctx, patience)
	defer stop()
	for range s.changes.of(waiting, id, lastPoll) {
		if j, err := s.Job(ctx, id); err != nil || j.Status.Final() {
			return j, err
		}
	}
	return s.Job(ctx, id)
}

// Follow yields a job as it stands and then whenever it changes, with its
// statistics after the given step (-1 for all), until it or ctx ends.
func (s *Service) Follow(ctx context.Context, id string, after int) iter.Seq2[Update, error] {
	return func(yield func(Update, error) bool) {
		var last *Job
		for range s.changes.of(ctx, id, lastPoll) {
			u, err := s.update(ctx, id, after)
			if err != nil {
				yield(u, err)
				return
			}
			if n := len(u.Stats); n > 0 {
				after = u.Stats[n-1].Step
			} else if last != nil && last.Status == u.Job.Status && last.Progress.Step == u.Job.Progress.Step {
				continue
			}
			if last = u.Job; !yield(u, nil) || last.Status.Final() {
				return
			}
		}
	}
}

// update reads the job before its statistics, so a job that has ended comes with all of them.
func (s *Service) update(ctx context.Context, id string, after int) (u Update, err error) {
	const all = -1
	if u.Job, err = s.Job(ctx, id); err == nil {
		u.Stats, err = s.store.Stats(ctx, id, after, all)
	}
	return u, err
}

// changes wakes those who wait on a job, or on its batches, when this process writes to it.
type changes struct {
	mu      sync.Mutex
	waiters map[string]map[chan struct{}]bool
}

// of yields at once, and then whenever the job may have changed, until ctx ends.
// It polls too, for the writes of other processes, at most slowest apart.
func (c *changes) of(ctx context.Context, id string, slowest time.Duration) func(yield func() bool) {
	return func(yield func() bool) {
		wake := c.subscribe(id)
		defer c.unsubscribe(id, wake)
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

func (c *changes) subscribe(id string) chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiters == nil {
		c.waiters = map[string]map[chan struct{}]bool{}
	}
	if c.waiters[id] == nil {
		c.waiters[id] = map[chan struct{}]bool{}
	}
	wake := make(chan struct{}, 1)
	c.waiters[id][wake] = true
	return wake
}

func (c *changes) unsubscribe(id string, wake chan struct{}) {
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
		select {
		case wake <- struct{}{}:
		default: // it has yet to see the last change
		}
	}
}
