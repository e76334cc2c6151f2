package worker

import (
	"context"
	"sync"
	"sync/atomic"
)

// A task is this process's work on one job or batch.
type task struct {
	cancel context.CancelCauseFunc
	leased atomic.Bool
}

// tasks runs at most one task for each id.
type tasks struct{ byID sync.Map }

// run calls work, unless a task with this id is running.
func (ts *tasks) run(ctx context.Context, id string, work func(context.Context, *task) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	t := &task{cancel: cancel}
	if _, running := ts.byID.LoadOrStore(id, t); running {
		return nil
	}
	defer ts.byID.Delete(id)
	return work(ctx, t)
}

func (ts *tasks) all() map[string]*task {
	all := map[string]*task{}
	for id, t := range ts.byID.Range {
		all[id.(string)] = t.(*task)
	}
	return all
}
