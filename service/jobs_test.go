package service

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

func TestJobOutlivesItsService(t *testing.T) {
	onBoth(t, func(t *testing.T, db string) {
		s := open(t, Config{DB: db, Workers: 1})
		id := submit(t, s, quickJob)
		j := finish(t, s, id)
		if r := j.Result; r.Parameters == 0 || r.Seconds <= 0 || r.StoppedBy != job.Epochs || r.RowsTrained != 200 || j.Progress.Step != 50 {
			t.Errorf("got result %+v and progress %+v", r, j.Progress)
		}
		if j.StartedAt.Before(j.CreatedAt) || j.FinishedAt.Before(*j.StartedAt) {
			t.Errorf("created %v, started %v, finished %v", j.CreatedAt, j.StartedAt, j.FinishedAt)
		}
		if checkpoint, _ := s.store.Blob(t.Context(), id, store.Checkpoint); checkpoint != nil {
			t.Error("the checkpoint was kept")
		}
		noError(t, s.Close())
		sameAsUnbroken(t, open(t, Config{DB: db}), id, quickJob)
	})
}

func TestEvolutionKeepsItsHistoryAndDeletionKeepsItsFront(t *testing.T) {
	onBoth(t, func(t *testing.T, db string) {
		ctx, s := t.Context(), open(t, Config{DB: db, Workers: 2})
		j := finish(t, s, submit(t, s, quickEvolution))
		first, err := s.Generation(ctx, j.ID, 0, Query{Limit: 4})
		noError(t, err)
		rest, err := s.Generation(ctx, j.ID, 0, Query{Cursor: *first.Next})
		noError(t, err)
		members := slices.Concat(first.Items, rest.Items)
		champion := slices.IndexFunc(members, func(m Member) bool { return m.Network != "" })
		if len(members) != 7 || rest.Next != nil || champion < 0 {
			t.Fatalf("generation 0 is %+v", members)
		}
		_, err = s.store.Model(ctx, members[champion].Network)
		noError(t, err)
		_, err = s.Generation(ctx, j.ID, 99, Query{})
		refusedAs(t, err, apperr.NotFound, "generation 99")

		child := submit(t, s, strings.Replace(quickEvolution, `"population"`, fmt.Sprintf(`"from":%q,"population"`, j.ID), 1))
		finish(t, s, child)

		front, err := s.Pareto(ctx, j.ID, Query{})
		noError(t, err)
		noError(t, s.DeleteJob(ctx, j.ID))
		for _, id := range []string{j.Result.Network, front.Items[0].NetworkID} {
			_, err := s.store.Model(ctx, id)
			noError(t, err)
		}
		_, err = s.store.Model(ctx, members[champion].Network)
		refusedAs(t, err, apperr.NotFound, "network")
	})
}

func TestIdempotencyKey(t *testing.T) {
	onBoth(t, func(t *testing.T, db string) {
		s := open(t, Config{DB: db})
		spec := `{"kind":"backprop","data":{"dataset":"xor"}}` // its seed is drawn afresh each time
		var retries sync.WaitGroup
		ids := make([]string, 8)
		for i := range ids {
			retries.Go(func() {
				if j, err := s.Submit(t.Context(), specOf(t, spec), "key"); err != nil {
					t.Error(err)
				} else {
					ids[i] = j.ID
				}
			})
		}
		retries.Wait()
		jobs, err := s.Jobs(t.Context(), JobQuery{})
		if err != nil || len(jobs.Items) != 1 || !slices.Equal(slices.Compact(ids), []string{jobs.Items[0].ID}) {
			t.Fatalf("retries gave %v and made %d jobs: %v", ids, len(jobs.Items), err)
		}
		_, err = s.Submit(t.Context(), specOf(t, quickJob), "key")
		refusedAs(t, err, apperr.Conflict, ids[0])
	})
}

func TestFollowResumesByStep(t *testing.T) {
	t.Parallel()
	s := open(t, Config{Workers: 1})
	id := submit(t, s, quickEvolution)
	follow := func(after int) (steps []int) {
		var last Status
		for u, err := range s.Follow(t.Context(), id, after) {
			noError(t, err)
			for _, stat := range u.Stats {
				steps = append(steps, stat.Step)
			}
			last = u.Job.Status
		}
		if last != Succeeded {
			t.Errorf("the last update is of a job that is %s", last)
		}
		return steps
	}
	all := follow(-1)
	for i, step := range all {
		if step != i {
			t.Fatalf("got steps %v", all)
		}
	}
	if rest := follow(2); len(all) < 6 || !slices.Equal(rest, all[3:]) {
		t.Errorf("after step 2 of %v came %v", all, rest)
	}
}

func TestCancelKeepsTheBestSoFar(t *testing.T) {
	onBoth(t, func(t *testing.T, db string) {
		worker, api := open(t, Config{DB: db, Workers: 1}), open(t, Config{DB: db})
		for _, canceller := range []*Service{worker, api} {
			for _, spec := range []string{endlessJob, endlessEvolution} {
				id := submit(t, api, spec)
				reach(t, api, id, 1)
				if _, network, err := api.Best(t.Context(), id); err != nil || network != "" {
					t.Errorf("while running, the best is %q, %v", network, err)
				}
				j, err := canceller.Cancel(t.Context(), id)
				noError(t, err)
				if j.Status != Cancelled || j.Result.StoppedBy != job.Cancelled || j.Result.Test == nil {
					t.Fatalf("the job is %s with result %+v", j.Status, j.Result)
				}
				if _, network, err := api.Best(t.Context(), id); err != nil || network != j.Result.Network {
					t.Errorf("the best is %q, %v; want %s", network, err, j.Result.Network)
				}
			}
		}
	})
}

func TestJobWithNoTimeForANetworkFails(t *testing.T) {
	t.Parallel()
	s := open(t, Config{Workers: 1})
	id := submit(t, s, `{"kind":"evolve","data":{"dataset":"penguins","target":"species"},"budget":{"seconds":1e-9}}`)
	if j := endsAs(t, s, id, Failed); !strings.Contains(*j.Error, "budget.seconds ran out") {
		t.Errorf("the error is %q", *j.Error)
	}
}

func TestDivergedJobSaysSoInValidJSON(t *testing.T) {
	t.Parallel()
	s := open(t, Config{Workers: 1})
	id := submit(t, s, `{"kind":"backprop","data":{"dataset":"xor"},"network":{"output":"linear"},"training":{"learning_rate":1e6}}`)
	if j := endsAs(t, s, id, Failed); !strings.Contains(*j.Error, "diverged") {
		t.Errorf("the error is %q", *j.Error)
	}
	jobs, err := s.Jobs(t.Context(), JobQuery{})
	noError(t, err)
	_, err = json.Marshal(jobs)
	noError(t, err)
}

func TestShortJobPassesLongOnesWhileClientsPoll(t *testing.T) {
	onBoth(t, func(t *testing.T, db string) {
		s := open(t, Config{DB: db, Workers: 1, commitInterval: 20 * time.Millisecond})
		var long []string
		for range 4 {
			long = append(long, submit(t, s, endlessJob))
		}
		var clients sync.WaitGroup
		for client := range 50 {
			clients.Go(func() {
				for seen, changes := 0, 0; changes < 2; time.Sleep(20 * time.Millisecond) {
					j, err := s.Job(t.Context(), long[client%len(long)])
					if err != nil || j.Status.Final() || j.Progress.Step < seen {
						t.Errorf("after step %d a poll gave %+v, %v", seen, j, err)
						return
					}
					if j.Progress.Step > seen {
						seen, changes = j.Progress.Step, changes+1
					}
				}
			})
		}
		clients.Wait()
		finish(t, s, submit(t, s, quickJob))
	})
}

func TestJobsQueueByHowLongTheyShouldTake(t *testing.T) {
	t.Parallel()
	s := open(t, Config{})
	const xor, penguins = `"data":{"dataset":"xor"}`, `"data":{"dataset":"penguins","target":"species"}`
	for queue, specs := range map[string][]string{
		"up_to_1s": {
			`{"kind":"backprop",` + xor + `}`, `{"kind":"modular",` + xor + `}`, `{"kind":"evolve",` + xor + `}`, `{"kind":"landscape",` + xor + `}`,
			`{"kind":"backprop",` + penguins + `,"budget":{"seconds":3600}}`, `{"kind":"landscape","landscape":{"expression":"x*y"}}`,
		},
		"up_to_10s": {`{"kind":"evolve",` + penguins + `}`, `{"kind":"backprop",` + xor + `,"training":{"epochs":1000000000},"budget":{"seconds":3}}`},
		"up_to_100s": {
			`{"kind":"evolve",` + penguins + `,"budget":{"seconds":60}}`,
			`{"kind":"evolve",` + xor + `,"training":{"epochs":0},"evolution":{"population":1000,"generations":100000}}`,
		},
		"long": {endlessEvolution, `{"kind":"backprop",` + xor + `,"network":{"hidden":[2000,2000]},"training":{"epochs":100000}}`},
	} {
		for _, spec := range specs {
			if j, err := s.store.Job(t.Context(), submit(t, s, spec)); err != nil || j.Queue != queue {
				t.Errorf("%s is in queue %s, want %s: %v", spec, j.Queue, queue, err)
			}
		}
	}
}

func TestQueueHasALimit(t *testing.T) {
	t.Parallel()
	s := open(t, Config{})
	id := submit(t, s, quickJob)
	const columns = "kind, status, spec, progress, failure, memory, seconds, dataset_id, network_id, parent_id, owner, platform, attempts, cancelling, created_at"
	execute(t, s, fmt.Sprintf(`WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < %d)
		INSERT INTO jobs (id, %s) SELECT n, %[2]s FROM jobs, copies`, MaxQueuedJobs, columns))
	_, err := s.Submit(t.Context(), specOf(t, quickJob), "")
	refusedAs(t, err, apperr.Busy, "limit")
	if j, err := s.Cancel(t.Context(), id); err != nil || j.Status != Cancelled || j.Result != nil {
		t.Fatalf("cancelling a queued job gave %+v, %v", j, err)
	}
	submit(t, s, quickJob)
}

func TestJobsThatFitOnlyOneAtATimeTakeTurns(t *testing.T) {
	t.Parallel()
	const wide = `{"kind":"backprop","data":{"dataset":"xor"},"network":{"hidden":[700,700]},"training":{"epochs":1000000}}`
	p, err := open(t, Config{}).planToFit(t.Context(), specOf(t, wide))
	noError(t, err)
	_, err = open(t, Config{Workers: 1, Memory: p.need()}).Submit(t.Context(), specOf(t, wide), "")
	refusedAs(t, err, apperr.TooLarge, "memory")

	s := open(t, Config{Workers: 2, Memory: p.need() * 3 / 2})
	first := submit(t, s, wide)
	reach(t, s, first, 1)
	second := submit(t, s, wide)
	finish(t, s, submit(t, s, quickJob))
	if j, err := s.Wait(t.Context(), second, 100*time.Millisecond); err != nil || j.Status != Queued {
		t.Fatalf("the second job is %+v, %v", j, err)
	}
	_, err = s.Cancel(t.Context(), first)
	noError(t, err)
	reach(t, s, second, 1)
}
