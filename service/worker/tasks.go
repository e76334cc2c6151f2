package worker

import (
	"context"
	"maps"
	"sync"
	"sync/atomic"
)

// A task is this process's work on one job or batch.
type task struct {
	cancel context.CancelCauseFunc
	leased atomic.Bool
}

// tasks runs at most one task for each id.
type tasks struct {
	mu   sync.Mutex
	byID map[string]*task
}

// run calls work, unless a task with this id is running.
func (ts *tasks) run(ctx context.Context, id string, work func(context.Context, *task) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t := &task{cancel: cancel}
	ts.mu.Lock()
	_, running := ts.byID[id]
	if !running {
		ts.byID[id] = t
	}
	ts.mu.Unlock()
	if running {
		return nil
	}
	defer func() {
		ts.mu.Lock()
		defer ts.mu.Unlock()
		delete(ts.byID, id)
	}()
	return work(ctx, t)
}

func (ts *tasks) all() map[string]*task {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return maps.Clone(ts.byID)
}
