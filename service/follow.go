package service

import (
	"context"
	"iter"
	"time"

	"github.com/netbreed/netbreed/engine/job"
)

// lastPoll is the longest between polls of a job, which another process may be running.
const lastPoll = 200 * time.Millisecond

// An Update is a change in a job.
type Update struct {
	Stats []job.Stat // those that are new, in order
	Job   *Job       // final only in the last update
}

// Wait returns a job when it ends, or as it stands after the timeout.
func (s *Service) Wait(ctx context.Context, id string, timeout time.Duration) (*Job, error) {
	waiting, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	for range s.store.Changes(waiting, id, lastPoll) {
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
		for range s.store.Changes(ctx, id, lastPoll) {
			u, err := s.update(ctx, id, after)
			if err != nil {
				yield(u, err)
				return
			}
			if n := len(u.Stats); n > 0 {
				after = u.Stats[n-1].Step
			} else if last != nil && last.Status == u.Job.Status && last.Progress.Step == u.Job.Progress.Step && last.Progress.Stage == u.Job.Progress.Stage {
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
