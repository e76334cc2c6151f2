package service

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/gob"
	"maps"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/internal/indices"
	"github.com/netbreed/netbreed/store"
)

// What it costs to send work through the database, in seconds.
const (
	roundCost = 0.1  // to issue a round and collect it
	byteCost  = 4e-8 // for a byte of a trial to go out and come back
	minBatch  = 0.15 // the least work that is worth a ticket
)

const (
	maxBatchSize = 256 << 20 // bytes; a larger batch keeps its round local
	batchPoll    = 25 * time.Millisecond
)

// A batchOutcome is what a worker answers to a batch of trials.
type batchOutcome struct {
	Results []breed.Result
	Failure string
}

// remote returns what spreads the job's rounds over the cluster, or nil if there can be none.
// The run holds no slot while it calls this.
func (r *runner) remote() breed.Remote {
	if !r.store.Shared() {
		return nil
	}
	return func(ctx context.Context, trials []breed.Trial, work []float64) (results []breed.Result, err error) {
		var total float64
		for _, w := range work {
			total += w
		}
		if total/float64(r.self.Slots) < 2*roundCost {
			return nil, nil
		}
		if results, err = r.spread(ctx, trials, work, total); err != nil && ctx.Err() == nil {
			r.task.cancel(err) // it is no error of the engine's, and may not be fit to show
		}
		return results, err
	}
}

// spread has the cluster try a round, or returns nil if that would not save time.
func (r *runner) spread(ctx context.Context, trials []breed.Trial, work []float64, total float64) ([]breed.Result, error) {
	slots := r.clusterSlots(ctx)
	saving := total/float64(r.self.Slots) - total/float64(min(slots, max(len(trials), r.self.Slots))) - roundCost
	if saving <= 0 {
		return nil, nil
	}
	var batches []store.Batch
	places := map[string][]int{} // of each batch's trials in the round
	for _, share := range divide(work, total, slots) {
		chosen := make([]breed.Trial, len(share))
		for i, place := range share {
			chosen[i] = trials[place]
		}
		data, err := encodeGob(chosen)
		if saving -= float64(len(data)) * byteCost; err != nil || saving <= 0 || len(data) > maxBatchSize {
			return nil, err
		}
		id := store.NewID("batch")
		batches, places[id] = append(batches, store.Batch{ID: id, JobID: r.record.ID, Trials: data}), share
	}
	if err := persist(ctx, func() error { return r.store.IssueBatches(ctx, r.record, batches, r.enqueueBatch) }); err != nil {
		return nil, err
	}
	results := make([]breed.Result, len(trials))
	return results, r.collect(ctx, places, results)
}

// clusterSlots returns this worker's slots plus those that its like have to spare.
func (r *runner) clusterSlots(ctx context.Context) int {
	workers, _ := r.store.Workers(ctx) // without the database, the round stays here
	slots := r.self.Slots
	for _, w := range workers {
		if w.ID != r.self.ID && w.Suits(r.record) {
			slots += max(w.Slots-w.Jobs, 0)
		}
	}
	return slots
}

// divide shares out the indices of work, longest first, in batches that shrink
// with what is left: few tickets, yet all slots finish at about the same time.
// See Polychronopoulos and Kuck, "Guided self-scheduling", IEEE Trans. Computers 36 (1987).
func divide(work []float64, total float64, slots int) (shares [][]int) {
	order := indices.Falling(work)
	for len(order) > 0 {
		target := max(total/(1.5*float64(slots)), minBatch)
		n, sum := 1, work[order[0]]
		for ; n < len(order) && sum+work[order[n]] <= target; n++ {
			sum += work[order[n]]
		}
		shares, order, total = append(shares, order[:n]), order[n:], total-sum
	}
	return shares
}

func (r *runner) enqueueBatch(tx *sql.Tx, id string) error {
	_, err := r.queue.InsertTx(r.writing, tx, batchTicket{r.record.ID, id}, &river.InsertOpts{Queue: r.batchQueue()})
	return err
}

// collect waits for the batches in places, and puts their results where those say.
func (r *runner) collect(ctx context.Context, places map[string][]int, results []breed.Result) error {
	checked := time.Now()
	for range r.changes.of(ctx, r.record.ID, batchPoll) {
		ids := slices.Collect(maps.Keys(places))
		done, err := fetch(ctx, func() ([]store.Batch, error) { return r.store.DoneBatches(ctx, ids) })
		if err != nil {
			return err
		}
		for _, batch := range done {
			var outcome batchOutcome
			if err := decodeGob(batch.Results, &outcome); err != nil {
				return err
			}
			if outcome.Failure != "" {
				return Errorf(Invalid, "%s", outcome.Failure)
			}
			for i, place := range places[batch.ID] {
				results[place] = outcome.Results[i]
			}
			delete(places, batch.ID)
		}
		if len(places) == 0 {
			return nil
		}
		if time.Since(checked) > time.Second {
			if err := r.reissue(ctx); err != nil && ctx.Err() == nil {
				r.log.Warn("could not reissue batches", "job", r.record.ID, "error", err)
			}
			checked = time.Now()
		}
	}
	return ctx.Err()
}

// reissue gives new tickets to batches that nobody holds, once the queue has
// run dry: theirs went to workers that have since been lost.
func (r *runner) reissue(ctx context.Context) error {
	waiting, err := r.queue.JobList(ctx, river.NewJobListParams().Queues(r.batchQueue()).States(rivertype.JobStateAvailable).First(1))
	if err != nil || len(waiting.Jobs) > 0 {
		return err
	}
	return r.store.ReissueBatches(ctx, r.record.ID, r.enqueueBatch)
}

func encodeGob(v any) ([]byte, error) {
	var buffer bytes.Buffer
	err := gob.NewEncoder(&buffer).Encode(v)
	return buffer.Bytes(), err
}

func decodeGob(data []byte, v any) error { return gob.NewDecoder(bytes.NewReader(data)).Decode(v) }
