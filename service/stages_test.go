package service

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/store/storetest"
)

// salesSearch is on a table that is split by time, which gives a search every stage that there is.
const salesSearch = `{"kind":"evolve","seed":7,"data":{"dataset":"sales","target":"sold"},"evolution":{"population":4,"generations":1}}`

func withSales(t *testing.T, s *Service) *Service {
	t.Helper()
	rng, table := rand.New(rand.NewPCG(1, 2)), []byte("day,shop,price,sold\n")
	for row := range 120 {
		day, shop, price := time.Date(2020, 1, 1+row/2, 0, 0, 0, 0, time.UTC), rng.IntN(12), rng.Float64()
		table = fmt.Appendf(table, "%s,shop%d,%.3f,%.3f\n", day.Format(time.DateOnly), shop, price, float64(shop%4)+math.Sin(5*price))
	}
	_, err := s.CreateDataset(t.Context(), "sales", strings.NewReader(string(table)), dataset.ReadOptions{})
	noError(t, err)
	return s
}

// interruptEachStage runs searches until one has been interrupted in every stage, and returns their ids.
// It interrupts at each commit, but on a busy machine a whole stage may pass before it does.
func interruptEachStage(t *testing.T, api *Service, interrupt func(id string)) (ids []string) {
	missed := map[string]bool{"breeding": true, "blending": true, "distilling": true, "refitting": true}
	for len(missed) > 0 {
		if len(ids) == 3 {
			t.Fatalf("no job was interrupted while %v", slices.Sorted(maps.Keys(missed)))
		}
		id := submit(t, api, salesSearch)
		for committed, j := 0.0, (&Job{Status: Queued}); !j.Status.Final(); {
			var err error
			j, err = api.Wait(t.Context(), id, 5*time.Millisecond)
			noError(t, err)
			if j.Status == Running && j.Progress.Seconds > committed {
				interrupt(id)
				committed = j.Progress.Seconds
				delete(missed, j.Progress.Stage)
			}
		}
		ids = append(ids, id)
	}
	return ids
}

func TestSearchGivesTheSameBytesWhateverStageIsInterrupted(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs several whole searches")
	}
	t.Parallel()
	alone := withSales(t, open(t, Config{Workers: 2, commitInterval: time.Hour}))
	want := everything(t, alone, submit(t, alone, salesSearch))

	t.Run("by a restart", func(t *testing.T) {
		db := storetest.SQLite(t)
		api, worker, restarts := withSales(t, open(t, Config{DB: db})), open(t, Config{DB: db, Workers: 1}), 0
		for _, id := range interruptEachStage(t, api, func(string) {
			noError(t, worker.Close())
			restarts++
			worker = open(t, Config{DB: db, Workers: 1 + restarts%2})
		}) {
			same(t, everything(t, api, id), want)
		}
	})

	// To a worker that was frozen for longer than its lease, the job has simply become another's.
	t.Run("by the loss of a lease in a cluster", func(t *testing.T) {
		db := storetest.Postgres(t)
		api := withSales(t, open(t, Config{DB: db}))
		workers := []*Service{open(t, Config{DB: db, Workers: 1}), open(t, Config{DB: db, Workers: 1})}
		for _, id := range interruptEachStage(t, api, func(id string) {
			execute(t, api, "UPDATE jobs SET owner = 'lost' WHERE status = 'running' AND id = '"+id+"'")
			_, err := api.store.Recover(t.Context())
			noError(t, err)
		}) {
			same(t, everything(t, api, id), want)
		}
		if counted(t, workers[0], "netbreed_batches_total")+counted(t, workers[1], "netbreed_batches_total") == 0 {
			t.Error("no work was sent out")
		}
	})
}
