package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/store"
	"github.com/netbreed/netbreed/store/storetest"
)

// A stubRun takes whatever step it is given, reads no checkpoint, and makes no network.
type stubRun func(context.Context) (job.Report, error)

func (r stubRun) Step(ctx context.Context) (job.Report, error) { return r(ctx) }
func (stubRun) Checkpoint() ([]byte, error)                    { return []byte("state"), nil }
func (stubRun) Restore([]byte) error                           { return job.ErrOldCheckpoint }
func (stubRun) Best() *model.Model                             { return nil }
func (stubRun) Outcome(context.Context) (*job.Outcome, error)  { return new(job.Outcome), nil }

func oneStep(context.Context) (job.Report, error) {
	return job.Report{Stats: []job.Stat{{Step: 0}}, Done: true}, nil
}

func endless(context.Context) (job.Report, error) {
	time.Sleep(time.Millisecond)
	return job.Report{}, nil
}

// A rig is a database, and the runs that its jobs stand for, by kind.
type rig struct {
	*testing.T
	db   *store.Store
	runs map[string]stubRun
	log  bytes.Buffer
}

func onBoth(t *testing.T, test func(*rig)) {
	t.Parallel()
	storetest.Each(t, func(t *testing.T, location string) {
		r := &rig{T: t, runs: map[string]stubRun{"short": oneStep, "long": endless}}
		var err error
		r.db, err = store.Open(t.Context(), location)
		r.check(err)
		t.Cleanup(func() { r.check(r.db.Close()) })
		test(r)
	})
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// start starts a worker with one slot.
func (r *rig) start() *Worker {
	w, err := Start(r.Context(), Config{
		Store: r.db, Machine: compute.New(kernel.Best(), 1), Slots: 1, Memory: memory.NewPool(1 << 20),
		Logger: slog.New(slog.NewTextHandler(&r.log, nil)),
		Plan: func(_ context.Context, j *store.Job) (*Plan, error) {
			return &Plan{Start: func(job.Remote) (job.Run, error) { return r.runs[j.Kind], nil }}, nil
		},
		UserError:       func(err error) error { return err },
		KeepsCheckpoint: func(*store.Job) bool { return false },
	})
	r.check(err)
	r.Cleanup(func() { r.check(w.Stop()) })
	return w
}

func (r *rig) submit(kind string, seconds float64) string { return r.submitNeeding(kind, seconds, 0) }

func (r *rig) submitNeeding(kind string, seconds float64, memory int64) string {
	j := &store.Job{ID: store.NewID("job"), Kind: kind, Spec: []byte("{}"), Queue: QueueFor(seconds), Memory: memory}
	r.check(r.db.CreateJob(r.Context(), j, nil))
	return j.ID
}

// await returns a job once it has the given status.
func (r *rig) await(id string, status store.Status) (j *store.Job) {
	r.Helper()
	ctx, cancel := context.WithTimeout(r.Context(), 2*time.Minute)
	defer cancel()
	for range r.db.Changes(ctx, id, 50*time.Millisecond) {
		var err error
		j, err = r.db.Job(ctx, id)
		if r.check(err); j.Status == status || j.Status.Final() {
			break
		}
	}
	if j.Status != status {
		r.Fatalf("the job is %s, want %s; its error is %q", j.Status, status, j.Failure)
	}
	return j
}

func TestFewJobsRunAndTheRestQueueInOrder(t *testing.T) {
	onBoth(t, func(r *rig) {
		const hour, places = 3600, 4
		w := r.start()
		var long []string
		for range 3 * places {
			long = append(long, r.submit("long", hour))
		}
		holds := func(want []string) {
			r.Helper()
			for _, id := range want {
				r.await(id, store.Running)
			}
			r.await(r.submit("short", 0.1), store.Succeeded)
			if n, err := r.db.CountJobs(r.Context(), store.Running); n != places || err != nil {
				r.Fatalf("%d jobs are running, want %d: %v", n, places, err)
			}
		}
		holds(long[:places])
		r.check(r.db.RequestCancel(r.Context(), long[0]))
		holds(long[1 : places+1])

		r.check(w.Stop())
		leases, err := r.db.Leases(r.Context(), long)
		r.check(err)
		for _, lease := range leases {
			if lease.Owner != "" {
				r.Errorf("job %s was not handed back", lease.ID)
			}
		}
		r.start()
		r.check(r.db.RequestCancel(r.Context(), long[1]))
		holds(long[2 : places+2])
	})
}

func TestJobThatWaitsForMemoryHoldsUpNoSmallOne(t *testing.T) {
	onBoth(t, func(r *rig) {
		most := r.start().Self().Memory
		hog := r.submitNeeding("long", 3600, most)
		r.await(hog, store.Running)
		large := r.submitNeeding("short", 0.1, most/2)
		r.await(r.submitNeeding("short", 0.1, most/100), store.Succeeded)
		r.await(large, store.Queued)
		r.check(r.db.RequestCancel(r.Context(), hog))
		r.await(large, store.Succeeded)
	})
}

func TestOldCheckpointStartsTheJobAgain(t *testing.T) {
	onBoth(t, func(r *rig) {
		ctx, id := r.Context(), r.submit("short", 1)
		held, err := r.db.Claim(ctx, id, store.Worker{ID: "earlier"})
		r.check(err)
		old := new(model.Model)
		r.check(old.UnmarshalJSON([]byte(`{"layers":[{"activation":"sigmoid","weights":[[5]],"biases":[1]}]}`)))
		history, err := store.NewHistory(held, []job.Report{{Stats: []job.Stat{{Step: 7}}, Members: []job.Member{{}}, Champion: old}})
		r.check(err)
		r.check(r.db.Commit(ctx, held, store.Advance{Seconds: 1000, History: history, Blobs: map[store.Blob][]byte{store.Checkpoint: []byte("old")}}))
		_, champion, err := r.db.Generation(ctx, id, 7)
		r.check(err)

		r.start()
		j := r.await(id, store.Succeeded)
		stats, err := r.db.Stats(ctx, id, -1, 10)
		r.check(err)
		if !slices.Equal(stats, []job.Stat{{Step: 0}}) || j.Seconds >= 1000 || len(j.Warnings) != 1 || !strings.Contains(j.Warnings[0], "started again") {
			r.Errorf("the job has statistics %v, %g seconds and warnings %q", stats, j.Seconds, j.Warnings)
		}
		_, _, err = r.db.Generation(ctx, id, 7)
		if _, gone := r.db.Model(ctx, champion); apperr.KindOf(err) != apperr.NotFound || apperr.KindOf(gone) != apperr.NotFound {
			r.Errorf("asking for its old generation gives %v, and for its champion %v", err, gone)
		}
	})
}

func TestPanicFailsOneJobAndShowsNoStack(t *testing.T) {
	onBoth(t, func(r *rig) {
		r.runs["faulty"] = func(context.Context) (job.Report, error) { panic("a secret") }
		w := r.start()
		if j := r.await(r.submit("faulty", 1), store.Failed); !strings.HasPrefix(j.Failure, "an internal error") {
			r.Errorf("the error is %q", j.Failure)
		}
		r.await(r.submit("short", 1), store.Succeeded)
		if r.check(w.Stop()); !strings.Contains(r.log.String(), "runner.go") {
			r.Errorf("the log has no stack: %s", &r.log)
		}
	})
}

func TestWorkerThatLosesItsLeaseStops(t *testing.T) {
	onBoth(t, func(r *rig) {
		stopped := make(chan error)
		r.runs["long"] = func(ctx context.Context) (job.Report, error) {
			<-ctx.Done()
			stopped <- context.Cause(ctx)
			return job.Report{}, ctx.Err()
		}
		w, id := r.start(), r.submit("long", 1)
		r.await(id, store.Running)
		r.check(r.db.Heartbeat(r.Context(), store.Worker{ID: "heir"}))
		r.check(r.db.Queue().GetExecutor().Exec(r.Context(), "UPDATE jobs SET owner = 'heir'"))
		if cause := <-stopped; cause != store.ErrLeaseLost { //nolint:errorlint // it is that very value
			r.Errorf("the run was stopped by %v", cause)
		}
		if r.check(w.Stop()); r.await(id, store.Running).Owner != "heir" {
			r.Error("the worker wrote to a job that it had lost")
		}
	})
}

func TestEnvelopeOfAnotherVersionIsRefused(t *testing.T) {
	good := envelope{Items: [][]byte{{1}, {2, 3}}}.encode()
	if e, err := decodeEnvelope(good); err != nil || len(e.Items) != 2 {
		t.Errorf("got %+v, %v", e, err)
	}
	var unversioned bytes.Buffer
	_ = gob.NewEncoder(&unversioned).Encode(struct{ Failure string }{"of the first version"})
	for _, data := range [][]byte{nil, good[:len(good)-1], unversioned.Bytes()} {
		if e, err := decodeEnvelope(data); err == nil {
			t.Errorf("%q was read as %+v", data, e)
		}
	}
}

func TestASlowStageIsShownBeforeItEnds(t *testing.T) {
	onBoth(t, func(r *rig) {
		steps, seen := 0, make(chan struct{})
		defer close(seen)
		r.runs["staged"] = func(context.Context) (job.Report, error) {
			if steps++; steps > 1 {
				<-seen
			}
			return job.Report{Progress: job.Progress{Stage: "breeding"}, Done: steps > 1}, nil
		}
		r.start()
		id := r.submit("staged", 1)
		ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
		defer cancel()
		for range r.db.Changes(ctx, id, 50*time.Millisecond) {
			if j, err := r.db.Job(ctx, id); err == nil && j.Progress.Stage == "breeding" {
				return
			}
		}
		r.Error("the stage was never stored")
	})
}
