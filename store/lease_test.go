package store

import (
	"bytes"
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/apperr"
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

// recovered has workers take every ticket, recovers, and returns the work that has a ticket again.
func recovered(t *testing.T, s *Store) (lost, enqueued []string) {
	t.Helper()
	check(t, s.writer.Exec("UPDATE river_job SET state = 'running'").Error)
	lost, err := s.Recover(t.Context())
	check(t, err)
	check(t, s.reader.Raw("SELECT coalesce(args->>'batch', args->>'job') FROM river_job WHERE state = 'available' ORDER BY id").Scan(&enqueued).Error)
	return lost, enqueued
}

// lose lets w's lease run out, and returns the work that recovery enqueues.
func lose(t *testing.T, s *Store, w Worker) []string {
	t.Helper()
	check(t, s.writer.Exec("UPDATE workers SET heartbeat = heartbeat - ? WHERE id = ?", LeaseTime.Milliseconds(), w.ID).Error)
	lost, enqueued := recovered(t, s)
	if !slices.Equal(lost, []string{w.ID}) {
		t.Fatalf("recovery lost %v, want %s", lost, w.ID)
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
		j := createJob(t, s, Job{RequestKey: []byte("key")})
		wantKind(t, s.CreateJob(t.Context(), &Job{ID: NewID("job"), Spec: j.Spec, RequestKey: j.RequestKey}, noise(10)), apperr.Conflict, "Key")
		check(t, s.Release(t.Context(), claim(t, s, j.ID, ada)))
		check(t, s.PassOn(t.Context(), Ticket{Job: j.ID}, "another"))
		if tickets, chunks := count(t, s, "river_job"), count(t, s, "chunks"); tickets != 1 || chunks != 0 {
			t.Errorf("one job has %d tickets, and %d chunks are left", tickets, chunks)
		}
		if _, err := s.Finish(t.Context(), j, Ending{Status: Failed}); err != nil || count(t, s, "river_job") != 0 {
			t.Errorf("the ticket outlives its job: %v", err)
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
		wantRefused(t, "a release", s.Release(ctx, frozen))
		wantRefused(t, "a round", s.IssueBatches(ctx, frozen, nil))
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
		if _, enqueued := recovered(t, s); !slices.Equal(enqueued, want) {
			t.Errorf("recovery enqueued %v, want %v", enqueued, want)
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
		if leases, err := s.Leases(ctx, []string{held.ID}); err != nil || leases[held.ID] != (Lease{held.ID, ada.ID, true}) {
			t.Errorf("the worker is told %v, %v", leases, err)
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
		check(t, s.IssueBatches(ctx, held, []Batch{{ID: "x", JobID: held.ID, Tasks: []byte("tasks")}}))
		frozen, err := s.ClaimBatch(ctx, "x", bob.ID)
		if err != nil || string(frozen.Tasks) != "tasks" {
			t.Fatalf("got %+v, %v", frozen, err)
		}
		_, err = s.ClaimBatch(ctx, "x", ada.ID)
		wantRefused(t, "a second claim", err)

		reissued := lose(t, s, bob)
		for _, results := range [][]byte{nil, []byte("in time")} {
			heir, err := s.ClaimBatch(ctx, "x", ada.ID)
			check(t, err)
			wantRefused(t, "late results", s.SettleBatch(ctx, frozen, []byte("late")))
			check(t, s.SettleBatch(ctx, heir, results))
		}
		if done, err := s.DoneBatches(ctx, []string{"x"}); err != nil || !slices.Equal(reissued, []string{"x"}) || len(done) != 1 || string(done[0].Results) != "in time" {
			t.Errorf("reissued %v, with results %+v, %v", reissued, done, err)
		}
	})
}

func TestRecoveryReissuesOnlyLostTickets(t *testing.T) {
	each(t, func(t *testing.T, s *Store) {
		taken, deleted := createJob(t, s, Job{}), createJob(t, s, Job{})
		claim(t, s, createJob(t, s, Job{}).ID, ada)
		check(t, dropTicket(s.writer, deleted.Ticket))
		if _, enqueued := recovered(t, s); !slices.Equal(enqueued, []string{taken.ID, deleted.ID}) {
			t.Errorf("recovery enqueued %v, want %s and %s", enqueued, taken.ID, deleted.ID)
		}
		before, err := s.Job(t.Context(), taken.ID)
		check(t, err)
		_, err = s.Recover(t.Context())
		check(t, err)
		if after, err := s.Job(t.Context(), taken.ID); err != nil || after.Ticket != before.Ticket {
			t.Errorf("a ticket that was waiting lost its place: %v", err)
		}
	})
}
