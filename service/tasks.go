package service

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

// A task is this process's work on one job or batch.
type task struct {
	id     string
	cancel context.CancelCauseFunc
	done   chan struct{}
	leased atomic.Bool
}

// tasks runs at most one task for each id.
type tasks struct {
	mu   sync.Mutex
	byID map[string]*task
}

// start runs work, unless a task with this id is running. It returns a channel
// that is closed when the task ends, or nil if ctx has ended.
func (ts *tasks) start(ctx context.Context, id string, work func(context.Context, *task)) <-chan struct{} {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ctx.Err() != nil {
		return nil
	}
	if t, ok := ts.byID[id]; ok {
		return t.done
	}
	if ts.byID == nil {
		ts.byID = map[string]*task{}
	}
	t := &task{id: id, done: make(chan struct{})}
	ctx, t.cancel = context.WithCancelCause(ctx)
	ts.byID[id] = t
	go func() {
		work(ctx, t)
		t.cancel(nil)
		ts.mu.Lock()
		defer ts.mu.Unlock()
		delete(ts.byID, id)
		close(t.done)
	}()
	return t.done
}

func (ts *tasks) cancel(id string, cause error) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if t, ok := ts.byID[id]; ok {
		t.cancel(cause)
	}
}

func (ts *tasks) count() int {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return len(ts.byID)
}

func (ts *tasks) all() []*task {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return slices.Collect(maps.Values(ts.byID))
}

// wait returns when the tasks that are running have ended.
func (ts *tasks) wait() {
	for _, t := range ts.all() {
		<-t.done
	}
}
