package service

import (
	"context"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/store"
)

// A forgetfulRun reads no checkpoint, and makes no network.
type forgetfulRun struct{ job.Run }

func (forgetfulRun) Restore([]byte) error { return job.ErrOldCheckpoint }

func (forgetfulRun) Outcome(context.Context) (*job.Outcome, error) { return new(job.Outcome), nil }

func TestOldCheckpointStartsTheJobAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, db string) {
		ctx, first := t.Context(), open(t, Config{DB: db, Workers: 1})
		id := submit(t, first, endlessJob)
		reach(t, first, id, 1)
		noError(t, first.Close())

		s := open(t, Config{DB: db})
		record, err := s.store.Claim(ctx, id, s.self)
		noError(t, err)
		r := &runner{Service: s, record: record, elapsed: compute.Stopwatch(ctx)}
		resumed, err := r.restore(ctx, &plan{Start: func(job.Remote) (job.Run, error) { return forgetfulRun{}, nil }})
		noError(t, err)
		u, err := s.update(ctx, id, -1)
		noError(t, err)
		best, err := s.store.Blob(ctx, id, store.Best)
		noError(t, err)
		if resumed || len(u.Stats) > 0 || best != nil || u.Job.Progress != (job.Progress{}) || !strings.Contains(strings.Join(u.Job.Warnings, ""), "started again") {
			t.Errorf("the job is %+v, with %d statistics", u.Job, len(u.Stats))
		}
		refusedAs(t, r.conclude(job.Budget), Invalid, "before there was a network")
	})
}
