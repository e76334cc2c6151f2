package service

import (
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/store/storetest"
)

func TestRestartedJobEqualsAnUnbrokenOne(t *testing.T) {
	const table = `"seed":7,"data":{"dataset":"penguins","target":"species"}`
	for kind, spec := range map[string]string{
		"backprop": `{"kind":"backprop",` + table + `,"network":{"hidden":[256,256]},"training":{"optimizer":"adam","epochs":200,"patience":0}}`,
		"modular":  `{"kind":"modular",` + table + `,"network":{"hidden":[128,128]},"modular":{"experts":3,"restarts":0},"training":{"epochs":200,"patience":0}}`,
		"evolve":   `{"kind":"evolve","seed":7,"data":{"dataset":"xor"},"training":{"epochs":1000,"target_error":0},"evolution":{"generations":20}}`,
	} {
		t.Run(kind, func(t *testing.T) {
			onBoth(t, func(t *testing.T, db string) {
				s := open(t, Config{DB: db, Workers: 1})
				id := submit(t, s, spec)
				reach(t, s, id, 5)
				noError(t, s.Close())
				sameAsUnbroken(t, open(t, Config{DB: db, Workers: 8}), id, spec)
			})
		})
	}
}

func TestJobsOutliveAKilledWorker(t *testing.T) {
	onBoth(t, func(t *testing.T, db string) {
		api := open(t, Config{DB: db})
		ids := []string{submit(t, api, quickJob), submit(t, api, quickJob), submit(t, api, quickJob)}
		crash(t, api, ids[0])
		open(t, Config{DB: db, Workers: 1})
		for _, id := range ids {
			finish(t, api, id)
		}
	})
}

func TestJobWhoseTicketIsLostStillRuns(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	api := open(t, Config{DB: db})
	id := submit(t, api, quickJob)
	execute(t, api, "DELETE FROM river_job")
	finish(t, open(t, Config{DB: db, Workers: 1}), id)
}

func TestPoisonJobFailsAlone(t *testing.T) {
	onBoth(t, func(t *testing.T, db string) {
		api := open(t, Config{DB: db})
		poison, bystander := submit(t, api, quickJob), submit(t, api, quickJob)
		for range MaxAttempts - 1 {
			crash(t, api, poison)
			crash(t, api, bystander)
		}
		crash(t, api, poison)
		s := open(t, Config{DB: db, Workers: 1})
		if j := endsAs(t, s, poison, Failed); !strings.Contains(*j.Error, "died 3 times") {
			t.Errorf("the error is %q", *j.Error)
		}
		finish(t, s, bystander)
	})
}

func TestCancelledJobStaysCancelledWhoeverDies(t *testing.T) {
	onBoth(t, func(t *testing.T, db string) {
		worker, api := open(t, Config{DB: db, Workers: 1}), open(t, Config{DB: db})
		id := submit(t, api, endlessJob)
		reach(t, api, id, 1)
		noError(t, worker.Close())
		crash(t, api, id)
		noError(t, api.store.RequestCancel(t.Context(), id)) // and the copy that was asked dies too

		j := endsAs(t, open(t, Config{DB: db, Workers: 1}), id, Cancelled)
		_, err := api.store.Model(t.Context(), j.Result.Network)
		noError(t, err)
	})
}

func TestBudgetCountsTimeBeforeARestart(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	s := open(t, Config{DB: db, Workers: 1})
	id := submit(t, s, strings.Replace(endlessJob, `"seed"`, `"budget":{"seconds":3600},"seed"`, 1))
	reach(t, s, id, 1)
	noError(t, s.Close())
	execute(t, open(t, Config{DB: db}), "UPDATE jobs SET seconds = 3600")
	if r := finish(t, open(t, Config{DB: db, Workers: 1}), id).Result; r.StoppedBy != job.Budget || r.Seconds < 3600 || r.Network == "" {
		t.Errorf("got %+v", r)
	}
}

func TestFullDiskFailsTheJobThatFillsIt(t *testing.T) {
	t.Parallel()
	s := open(t, Config{Workers: 1})
	execute(t, s, "PRAGMA max_page_count = 200")
	id := submit(t, s, `{"kind":"backprop","data":{"dataset":"xor"},"network":{"hidden":[700,700]},"training":{"epochs":1000000}}`)
	if j := endsAs(t, s, id, Failed); !strings.Contains(*j.Error, "disk is full") {
		t.Errorf("the error is %q", *j.Error)
	}
	finish(t, s, submit(t, s, quickJob))
}
