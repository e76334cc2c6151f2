// Package tasks shares a round of independent tasks among the slots of a machine, or the workers of a cluster.
package tasks

import (
	"cmp"
	"context"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/indices"
)

// A Pointer is a pointer to a task or a result, which validates it once it is read.
type Pointer[T any] interface {
	*T
	stored.Value
}

// A Runner does tasks of type T, with results of type R.
type Runner[T, R any, PT Pointer[T], PR Pointer[R]] struct {
	Machine *compute.Machine
	Remote  job.Remote // may be nil
	Version byte       // of T and R
	// Perform does one task. Its result may depend on nothing else that changes.
	Perform func(ctx context.Context, task *T) (R, error)
}

// Run does tasks, given an estimate of each one's seconds on one core. It starts
// them in the given order, or with nil the longest first, so that the slots run
// out of work together. After an error it still returns the results that it has, with zeros for the rest.
func (r Runner[T, R, PT, PR]) Run(ctx context.Context, tasks []T, seconds []float64, order []int) ([]R, error) {
	results := make([]R, len(tasks))
	if order == nil {
		order = indices.Falling(seconds)
	}
	if sent, err := r.send(ctx, tasks, seconds, order, results); sent || err != nil {
		return results, err
	}
	return results, r.Machine.For(ctx, len(tasks), func(ctx context.Context, i int) error {
		result, err := r.Perform(ctx, &tasks[order[i]])
		if err == nil {
			results[order[i]] = result
		}
		return err
	})
}

// send offers tasks to other workers, and reports whether they took them.
func (r Runner[T, R, PT, PR]) send(ctx context.Context, tasks []T, seconds []float64, order []int, results []R) (sent bool, err error) {
	var here float64
	for _, s := range seconds {
		here += s / float64(r.Machine.Slots())
	}
	if r.Remote == nil || len(tasks) <= r.Machine.Slots() || !job.WorthSending(here, 0) {
		return false, nil
	}
	encoded, size := make([][]byte, len(tasks)), 0
	for i, place := range order {
		if encoded[i], err = stored.Encode(r.Version, PT(&tasks[place])); err != nil {
			return false, err
		}
		size += len(encoded[i])
	}
	if !job.WorthSending(here, size) {
		return false, nil
	}
	var done [][]byte
	err = compute.Idle(ctx, func() (err error) {
		done, err = r.Remote(ctx, encoded)
		return err
	})
	for i, result := range done {
		if result != nil || err == nil {
			err = cmp.Or(stored.Decode(result, r.Version, PR(&results[order[i]])), err)
		}
	}
	return done != nil, err
}

// Do does a task that an equal runner sent. See [job.Distributed].
func (r Runner[T, R, PT, PR]) Do(ctx context.Context, encoded []byte) ([]byte, error) {
	var task T
	if err := stored.Decode(encoded, r.Version, PT(&task)); err != nil {
		return nil, err
	}
	result, err := r.Perform(ctx, &task)
	if err != nil {
		return nil, err
	}
	return stored.Encode(r.Version, PR(&result))
}
