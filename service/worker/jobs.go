package worker

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/store"
)

// MaxAttempts is how many times in a row a job may crash its process, making no progress, before it fails.
const MaxAttempts = 3

var (
	errCancelled = errors.New("the job was cancelled")
	errCrashLoop = apperr.Errorf(apperr.Invalid, "the job's process died %d times in a row with no progress, perhaps for lack of memory; "+
		"try a smaller network or population", MaxAttempts)
)

// ErrMemory refuses a job that needs more bytes than a worker has.
func ErrMemory(need, have int64) error {
	return apperr.Errorf(apperr.TooLarge, "the job needs about %d MB of memory, and a worker has %d MB for jobs; "+
		"use a smaller network, population or table, or a larger machine", need>>20, have>>20)
}

// takeJob runs a job, unless it has ended, has a worker already, or would do better on another.
func (w *Worker) takeJob(ticket store.Ticket) error {
	record, err := w.Store.Job(w.working, ticket.Job)
	if err != nil || !record.Claimable() {
		return err
	}
	if handed, err := w.handOff(ticket, record); handed || err != nil {
		return err
	}
	return w.tasks.run(w.Machine.WithClock(w.working), record.ID, func(ctx context.Context, t *task) error { return w.runJob(ctx, t, record) })
}

// runJob waits until there is memory for a job, takes its lease and runs it.
func (w *Worker) runJob(ctx context.Context, t *task, record *store.Job) error {
	free, err := w.admission.Admit(ctx, record.Memory, record.Queue == memoryQueue)
	if errors.Is(err, memory.ErrNoRoom) {
		return w.Store.PassOn(ctx, store.Ticket{Job: record.ID}, memoryQueue)
	}
	if err != nil {
		return err
	}
	defer free()

	// Jobs that crashed together get their last attempts one at a time, so
	// that only the one at fault fails.
	cleared := func() {}
	if record.Attempts == MaxAttempts-1 {
		select {
		case w.lastAttempt <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		cleared = sync.OnceFunc(func() { <-w.lastAttempt })
		defer cleared()
	}

	// A claim that was cut short might still be committed, so only Stop's timeout cuts it.
	id := record.ID
	record, err = retryValue(w.writing, func() (*store.Job, error) { return w.Store.Claim(w.writing, id, w.self) })
	if err != nil {
		return err
	}
	t.leased.Store(true)
	w.Logger.Debug("job started", "job", id, "kind", record.Kind, "step", record.Progress.Step)
	r := &runner{Worker: w, task: t, record: record, progressed: cleared, elapsed: compute.Stopwatch(ctx), progress: record.Progress}
	r.handleError(ctx, catchPanic(func() error { return r.complete(ctx) }))
	return nil
}

func (w *Worker) plan(ctx context.Context, record *store.Job) (*Plan, error) {
	return retryValue(ctx, func() (*Plan, error) { return w.Plan(ctx, record) })
}

// catchPanic turns a panic of work into its error.
func catchPanic(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &compute.Panic{Value: value, Stack: debug.Stack()}
		}
	}()
	return work()
}

// failureMessage returns what to tell a user of the error that failed a job, and logs what it leaves out.
func (w *Worker) failureMessage(id string, err error) string {
	if shown, ok := errors.AsType[*apperr.Error](err); ok {
		return shown.Message
	}
	details := []any{"job", id, "error", err}
	if panicked, ok := errors.AsType[*compute.Panic](err); ok {
		details = append(details, "stack", string(panicked.Stack))
	}
	w.Logger.Error("internal error in a job", details...)
	return "an internal error stopped the job; the service's log has the details"
}
