package worker

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

const (
	maxBatchSize   = 256 << 20 // bytes; a larger batch keeps its round local
	batchesPerSlot = 4         // few tickets, yet all slots finish at about the same time
	batchPoll      = 25 * time.Millisecond
)

// remote returns what spreads the job's tasks over the cluster, or nil if there can be none.
func (r *runner) remote() job.Remote {
	if !r.Store.Shared() {
		return nil
	}
	return func(ctx context.Context, tasks [][]byte) (results [][]byte, err error) {
		if results, err = r.distribute(ctx, tasks); err != nil && ctx.Err() == nil {
			r.task.cancel(err) // so that it is not taken for an engine error, which users are shown
		}
		return results, err
	}
}

// distribute has the cluster do tasks, or returns nil if that would not save time.
func (r *runner) distribute(ctx context.Context, tasks [][]byte) ([][]byte, error) {
	slots := r.clusterSlots(ctx)
	if min(slots, len(tasks)) <= r.self.Slots {
		return nil, nil
	}
	batches := make([]store.Batch, min(len(tasks), batchesPerSlot*slots))
	places := map[string][]int{} // of each batch's tasks among all
	for i := range batches {
		id, share := store.NewID("batch"), envelope{}
		for place := i; place < len(tasks); place += len(batches) {
			share.Items, places[id] = append(share.Items, tasks[place]), append(places[id], place)
		}
		if batches[i] = (store.Batch{ID: id, Queue: r.batchQueue(), Tasks: share.encode()}); len(batches[i].Tasks) > maxBatchSize {
			return nil, nil
		}
	}
	if err := retry(ctx, func() error { return r.Store.IssueBatches(ctx, r.record, batches) }); err != nil {
		return nil, err
	}
	results := make([][]byte, len(tasks))
	return results, r.collect(ctx, places, results)
}

// clusterSlots returns this worker's slots plus the free ones of compatible workers.
func (r *runner) clusterSlots(ctx context.Context) int {
	workers, _ := r.Store.Workers(ctx) // without the database, the round stays here
	slots := r.self.Slots
	for _, w := range workers {
		if w.ID != r.self.ID && w.Suits(r.record) {
			slots += max(w.Slots-w.Jobs, 0)
		}
	}
	return slots
}

// collect waits for the batches in places, and puts their results where those say.
func (r *runner) collect(ctx context.Context, places map[string][]int, results [][]byte) error {
	for range r.Store.Changes(ctx, r.record.ID, batchPoll) {
		ids := slices.Collect(maps.Keys(places))
		done, err := retryValue(ctx, func() ([]store.Batch, error) { return r.Store.DoneBatches(ctx, ids) })
		if err != nil {
			return err
		}
		for _, batch := range done {
			outcome, err := decodeEnvelope(batch.Results)
			switch {
			case err != nil:
				return err
			case outcome.Failure != "":
				return apperr.Errorf(apperr.Invalid, "%s", outcome.Failure)
			case len(outcome.Items) != len(places[batch.ID]):
				return fmt.Errorf("a batch of %d tasks has %d results", len(places[batch.ID]), len(outcome.Items))
			}
			for i, place := range places[batch.ID] {
				results[place] = outcome.Items[i]
			}
			delete(places, batch.ID)
		}
		if len(places) == 0 {
			return nil
		}
	}
	return ctx.Err()
}
