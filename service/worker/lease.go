package worker

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/netbreed/netbreed/store"
)

const (
	heartbeatInterval = 2 * time.Second
	watchInterval     = 200 * time.Millisecond

	// fragmentAge is longer than it takes to store any upload.
	fragmentAge = time.Hour
)

// keepLeases renews this worker's lease, and recovers the work of others who have lost theirs.
func (w *Worker) keepLeases() {
	// After an outage every heartbeat is old, so the others get time to renew theirs.
	const graceBeats = 2
	for grace := 0; pause(w.working, heartbeatInterval); {
		ctx, cancel := context.WithTimeout(w.working, store.LeaseTime)
		err := w.Store.Heartbeat(ctx, w.self)
		switch {
		case err != nil:
			grace = graceBeats
		case grace > 0:
			grace--
		default:
			err = w.recoverWork(ctx)
		}
		cancel()
		for _, run := range w.runs.EvictIdle(runIdleTime) {
			run.free()
		}
		if err != nil && w.working.Err() == nil {
			w.Logger.Warn("could not keep the leases", "error", err)
		}
	}
}

func (w *Worker) recoverWork(ctx context.Context) error {
	lost, err := w.Store.Recover(ctx)
	if err == nil && len(lost) > 0 {
		w.Logger.Warn("took back the work of workers that fell silent", "workers", lost)
		w.metrics.workersLost.Add(float64(len(lost)))
	}
	return err
}

// watchLeases stops the tasks that another instance has cancelled or taken away.
func (w *Worker) watchLeases() {
	for pause(w.working, watchInterval) {
		tasks, leased := w.tasks.all(), map[string]bool{}
		if len(tasks) == 0 {
			continue
		}
		for id, t := range tasks {
			leased[id] = t.leased.Load() // before the query, which may then be older than the claim
		}
		leases, err := w.Store.Leases(w.working, slices.Collect(maps.Keys(tasks)))
		if err != nil {
			continue // the heartbeat reports an outage
		}
		for id, t := range tasks {
			switch lease, open := leases[id]; {
			case !open, lease.Owner != w.self.ID && (leased[id] || lease.Owner != ""):
				t.cancel(store.ErrLeaseLost)
			case lease.Cancelling && leased[id]:
				t.cancel(errCancelled)
			}
		}
	}
}

// eraseFragments frees the space of uploads that a crash cut short.
func (w *Worker) eraseFragments() {
	for alive := true; alive; alive = pause(w.working, fragmentAge) {
		if err := w.Store.EraseFragments(w.working, time.Now().Add(-fragmentAge)); err != nil && w.working.Err() == nil {
			w.Logger.Warn("could not erase unfinished uploads", "error", err)
		}
	}
}
