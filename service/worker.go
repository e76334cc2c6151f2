package service

import (
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/store"
)

// MaxAttempts is how many times in a row a job may take its process down with
// it, making no progress, before it fails.
const MaxAttempts = 3

var (
	errCancelled = errors.New("the job was cancelled")
	errPoison    = Errorf(Invalid, "the job's process died %d times in a row with no progress, perhaps for lack of memory; "+
		"try a smaller network or population", MaxAttempts)
)

// begin runs a job in this process, unless it has ended or has a worker
// already. The channel is that of [tasks.start].
func (s *Service) begin(id string) <-chan struct{} {
	return s.tasks.start(s.working, id, func(ctx context.Context, t *task) {
		// Whatever went wrong, the job is still on offer, and recoverWork finds it.
		if err := s.take(ctx, t); err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrLeaseLost) {
			s.log.Warn("could not start a job", "job", id, "error", err)
		}
	})
}

// take waits until there is room for a job, takes its lease and runs it.
func (s *Service) take(ctx context.Context, t *task) error {
	record, err := s.store.Job(ctx, t.id)
	if store.KindOf(err) == NotFound {
		return nil // the ticket has outlived its job
	}
	if err != nil || !record.OnOffer() {
		return err
	}
	if leave, err := s.suitsAnother(ctx, record); leave || err != nil {
		return err
	}
	free, err := s.memory.take(ctx, record.Memory)
	if err != nil {
		return err
	}
	defer free()

	// Jobs that went down together get their last attempts one at a time, so
	// that only the one at fault fails.
	cleared := func() {}
	if record.Attempts == MaxAttempts-1 {
		select {
		case s.probation <- struct{}{}:
		case <-ctx.Done():
			return ctx.Err()
		}
		cleared = sync.OnceFunc(func() { <-s.probation })
		defer cleared()
	}

	// A claim that was cut short might still be committed, so only Close's timeout cuts it.
	record, err = fetch(s.writing, func() (*store.Job, error) { return s.store.Claim(s.writing, t.id, s.self) })
	if err != nil {
		return err
	}
	t.leased.Store(true)
	s.changes.announce(t.id)
	s.log.Debug("job started", "job", t.id, "kind", record.Kind, "step", record.Progress.Step)
	ctx = s.machine.WithClock(ctx)
	r := &runner{Service: s, task: t, record: record, progressed: cleared, elapsed: compute.Stopwatch(ctx), progress: record.Progress}
	r.settle(ctx, guarded(func() error { return r.work(ctx) }))
	return nil
}

// suitsAnother reports whether a job is better left to another worker: one of
// the platform that it began on, or with the memory that this one lacks.
func (s *Service) suitsAnother(ctx context.Context, record *store.Job) (bool, error) {
	if s.self.Suits(record) {
		return false, nil
	}
	workers, err := s.store.Workers(ctx)
	return slices.ContainsFunc(workers, func(w store.Worker) bool {
		return w.Suits(record) || s.self.Memory < record.Memory && record.Memory <= w.Memory
	}), err
}

// replan makes the plan of a stored job again.
func (s *Service) replan(ctx context.Context, record *store.Job) (*plan, error) {
	var spec Spec
	if err := json.Unmarshal(record.Spec, &spec); err != nil {
		return nil, err
	}
	return fetch(ctx, func() (*plan, error) { return s.plan(ctx, spec) })
}

// guarded turns a panic of work into its error.
func guarded(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &compute.Panic{Value: value, Stack: debug.Stack()}
		}
	}()
	return work()
}

// reason returns what to tell a user of the error that failed a job, and logs what it leaves out.
func (s *Service) reason(id string, err error) string {
	if shown, ok := errors.AsType[*Error](err); ok {
		return shown.Message
	}
	details := []any{"job", id, "error", err}
	if panicked, ok := errors.AsType[*compute.Panic](err); ok {
		details = append(details, "stack", string(panicked.Stack))
	}
	s.log.Error("internal error in a job", details...)
	return "an internal error stopped the job; the service's log has the details"
}
