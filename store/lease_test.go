package store

import (
	"bytes"
	"database/sql"
	"errors"
	"io"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/store/storetest"
)

var (
	ada = Worker{ID: "a", Platform: "go_amd64", Slots: 2, Memory: 1 << 40}
	bob = Worker{ID: "b", Platform: "go_amd64", Slots: 1}
)

func claim(t *testing.T, s *Store, id string, w Worker) *Job {
	t.Helper()
	check(t, s.Heartbeat(t.Context(), w))
	held, err := s.Claim(t.Context(), id, w)
	check(t, err)
	return held
}

// lose lets w's lease run out, and returns the jobs that recovery enqueues.
func lose(t *testing.T, s *Store, w Worker) (enqueued []string) {
	t.Helper()
	check(t, s.writer.Exec("UPDATE workers SET heartbeat = heartbeat - ? WHERE id = ?", LeaseTime.Milliseconds(), w.ID).Error)
	lost, err := s.Recover(t.Context(), func(_ *sql.Tx, id string) error {
		enqueued = append(enqueued, id)
		return nil
	})
	if err != nil || !slices.Equal(lost, []string{w.ID}) {
		t.Fatalf("recovery lost %v, want %s: %v", lost, w.ID, err)
	}
	return enqueued
}

func wantRefused(t *testing.T, what string, err error) {
	t.Helper()
	if !errors.Is(err, ErrLeaseLost) {
		t.Errorf("%s: got %v, want a lost lease", what, err)
	}
}

func TestJobAndTicketAreWrittenTogether(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		j := &Job{ID: NewID("job"), Spec: []byte("{}")}
		if s.CreateJob(t.Context(), j, noise(10), func(*sql.Tx, string) error { return io.ErrClosedPipe }) == nil {
			t.Fatal("the queue's error was dropped")
		}
		if n := count(t, s, "jobs") + count(t, s, "chunks"); n != 0 {
			t.Errorf("%d rows are left", n)
		}
	})
}

func TestLateWritesAreRefused(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		id, other := createJob(t, s, Job{}).ID, createJob(t, s, Job{}).ID
		frozen := claim(t, s, id, ada)
		claim(t, s, other, bob)
		_, err := s.Claim(ctx, id, bob)
		wantRefused(t, "a second claim", err)
		checkpoint := noise(chunkSize + 1)
		check(t, s.Commit(ctx, frozen, Advance{Seconds: 2, Blobs: map[Blob][]byte{Checkpoint: checkpoint}}))

		if enqueued := lose(t, s, ada); !slices.Equal(enqueued, []string{id}) {
			t.Errorf("recovery enqueued %v, want %s alone", enqueued, id)
		}
		wantRefused(t, "a commit to a job on offer", s.Commit(ctx, frozen, Advance{}))
		if heir := claim(t, s, id, bob); heir.Seconds != 2 || heir.Attempts != 1 {
			t.Errorf("the heir got %+v", heir)
		}
		check(t, s.Heartbeat(ctx, ada))
		wantRefused(t, "a commit", s.Commit(ctx, frozen, Advance{Blobs: map[Blob][]byte{Checkpoint: []byte("late")}}))
		wantRefused(t, "a release", s.Release(ctx, frozen, 0, nowhere))
		wantRefused(t, "a round", s.IssueBatches(ctx, frozen, nil, nowhere))
		_, err = s.Finish(ctx, frozen, Ending{Status: Succeeded})
		wantRefused(t, "an ending", err)
		if got, err := s.Blob(ctx, id, Checkpoint); err != nil || !bytes.Equal(got, checkpoint) {
			t.Errorf("the checkpoint changed: %v", err)
		}

		workers, err := s.Workers(ctx)
		check(t, err)
		for _, w := range workers {
			if want := map[string]int{ada.ID: 0, bob.ID: 2}[w.ID]; w.Jobs != want || len(workers) != 2 {
				t.Errorf("%s of %d workers holds %d jobs, want %d", w.ID, len(workers), w.Jobs, want)
			}
		}
	})
}

func TestSQLiteKnowsAtOnceWhetherAWorkerIsDead(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	first := open(t, db)
	id := claim(t, first, createJob(t, first, Job{}).ID, ada).ID
	check(t, first.writer.Exec("UPDATE workers SET heartbeat = heartbeat + 3600000").Error)
	for _, want := range [][]string{nil, {id}} { // while the first store is open, and after
		s := open(t, db)
		var enqueued []string
		_, err := s.Recover(t.Context(), func(_ *sql.Tx, id string) error {
			enqueued = append(enqueued, id)
			return nil
		})
		if err != nil || !slices.Equal(enqueued, want) {
			t.Errorf("recovery enqueued %v, want %v: %v", enqueued, want, err)
		}
		check(t, errors.Join(s.Close(), first.Close()))
	}
}

func TestCancelledJobCanOnlyEndCancelled(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		held := claim(t, s, createJob(t, s, Job{}).ID, ada)
		check(t, s.RequestCancel(ctx, held.ID))
		check(t, s.Commit(ctx, held, Advance{}))
		if holdings, err := s.Holdings(ctx, ada.ID); err != nil || !holdings[held.ID] {
			t.Errorf("the worker is told %v, %v", holdings, err)
		}
		lose(t, s, ada)
		if status, err := s.Finish(ctx, claim(t, s, held.ID, bob), Ending{Status: Succeeded}); err != nil || status != Cancelled {
			t.Errorf("the job ended as %s, %v", status, err)
		}
		_, err := s.Claim(ctx, held.ID, bob)
		wantRefused(t, "a claim after the end", err)
	})
}

func TestRepeatedCommitStoresEachStepOnce(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		held := claim(t, s, createJob(t, s, Job{}).ID, ada)
		members := []job.Member{{Parents: []int{}, Hidden: []int{3}, Error: new(0.0), Champion: true}, {Member: 1, Parents: []int{0, 1}}}
		stats := []job.Stat{{Step: 0, BestError: new(0.0)}}
		history, err := NewHistory(held, []job.Report{{Stats: stats, Members: members, Champion: andGate(t)}})
		check(t, err)
		for range 2 {
			check(t, s.Commit(ctx, held, Advance{History: history}))
		}

		if got, err := s.Stats(ctx, held.ID, -1, 10); err != nil || !reflect.DeepEqual(got, stats) {
			t.Errorf("got statistics %+v, %v", got, err)
		}
		got, champion, err := s.Generation(ctx, held.ID, 0)
		if err != nil || !reflect.DeepEqual(got, members) {
			t.Errorf("got members %+v, %v", got, err)
		}
		if m, err := s.Model(ctx, champion); err != nil || !reflect.DeepEqual(m.Network, andGate(t).Network) {
			t.Errorf("got champion %+v, %v", m, err)
		}
		if n := count(t, s, "networks"); n != 1 {
			t.Errorf("%d networks, want 1", n)
		}
	})
}

func TestLostBatchIsReissued(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		ctx := t.Context()
		held := claim(t, s, createJob(t, s, Job{}).ID, ada)
		check(t, s.Heartbeat(ctx, bob))
		check(t, s.IssueBatches(ctx, held, []Batch{{ID: "x", JobID: held.ID, Trials: []byte("trials")}}, nowhere))
		frozen, err := s.ClaimBatch(ctx, "x", bob.ID)
		if err != nil || string(frozen.Trials) != "trials" {
			t.Fatalf("got %+v, %v", frozen, err)
		}
		_, err = s.ClaimBatch(ctx, "x", ada.ID)
		wantRefused(t, "a second claim", err)

		lose(t, s, bob)
		reissued := 0
		check(t, s.ReissueBatches(ctx, held.ID, func(*sql.Tx, string) error { reissued++; return nil }))
		for _, results := range [][]byte{nil, []byte("in time")} {
			heir, err := s.ClaimBatch(ctx, "x", ada.ID)
			check(t, err)
			wantRefused(t, "late results", s.SettleBatch(ctx, frozen, []byte("late")))
			check(t, s.SettleBatch(ctx, heir, results))
		}
		if done, err := s.DoneBatches(ctx, []string{"x"}); err != nil || reissued != 1 || len(done) != 1 || string(done[0].Results) != "in time" {
			t.Errorf("reissued %d times, with results %+v, %v", reissued, done, err)
		}
	})
}

func TestUnclaimedFindsOnlyOldJobsWithNoWorker(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		waiting := createJob(t, s, Job{})
		claim(t, s, createJob(t, s, Job{}).ID, ada)
		before := time.Now().In(time.FixedZone("east", 9*3600))
		createJob(t, s, Job{})
		if ids, err := s.Unclaimed(t.Context(), before); err != nil || !slices.Equal(ids, []string{waiting.ID}) {
			t.Errorf("got %v, %v; want %s", ids, err, waiting.ID)
		}
	})
}
