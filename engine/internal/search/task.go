package search

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/internal/tasks"
	"github.com/netbreed/netbreed/engine/train"
)

// A task is work that any worker can do, given the run's config and problem. One of its fields is set.
type task struct {
	Trial  *trial
	Label  *labelTask
	Series *series
}

// A result is what a task found.
type result struct {
	Done        bool        // false if there was no time for the task
	Failure     string      // why its learner failed; the run goes on without it
	Predictions [][]float32 // at each stop of a trial; a label task's labels; for the holdout, by each of Models
	Models      []*stored.Model
	Parameters  int
	Rows        int64
	Work        float64
	Seconds     float64
}

// succeeded reports whether the task was done in time, and its learner did not fail.
func (r *result) succeeded() bool { return r.Done && r.Failure == "" }

// Validate implements [stored.Value].
func (t *task) Validate() error {
	switch {
	case t.Trial != nil:
		return t.Trial.Candidate.validate()
	case t.Label != nil:
		return t.Label.Candidate.validate()
	case t.Series != nil && t.Series.Initial != nil && t.Series.Replicas <= replicas:
		return nil
	}
	return errors.New("the task is of no known kind")
}

// Validate implements [stored.Value].
func (r *result) Validate() error {
	if !r.Done || len(r.Models) > len(r.Predictions) {
		return errors.New("the result of a task is incomplete")
	}
	return nil
}

func (r *Run) runner() tasks.Runner[task, result, *task, *result] {
	return tasks.Runner[task, result, *task, *result]{Machine: r.machine, Remote: r.config.Remote, Version: version, Perform: r.perform}
}

// Do does a task of an equal run. See [job.Distributed].
func (r *Run) Do(ctx context.Context, task []byte) ([]byte, error) { return r.runner().Do(ctx, task) }

// run does a round of tasks, as [tasks.Runner.Run] does, and counts what they took.
func (r *Run) run(ctx context.Context, round []task, work []float64, order []int) ([]result, error) {
	results, err := r.runner().Run(ctx, round, work, order)
	for i, res := range results {
		if res.Done && !r.answers(&round[i], &res) {
			return make([]result, len(round)), errors.New("the result of a task is for other rows than this worker has planned")
		}
		r.RowsTrained += res.Rows
		r.Clock.Work += res.Work
		r.Clock.Seconds += res.Seconds
	}
	return results, err
}

// runWithin is [Run.run] for at most so many seconds, which may be infinite. Under a
// limit, tasks start in the given order, and those that it cuts off are not done.
func (r *Run) runWithin(ctx context.Context, seconds float64, round []task, work []float64, order []int) ([]result, error) {
	if math.IsInf(seconds, 1) {
		return r.run(ctx, round, work, nil)
	}
	limited, cancel := compute.WithTimeout(ctx, time.Duration(seconds*float64(time.Second)))
	defer cancel()
	results, err := r.run(limited, round, work, order)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		r.Clock.Cut, err = true, nil
	}
	return results, err
}

func (r *Run) perform(ctx context.Context, t *task) (res result, err error) {
	release, err := r.acquire(ctx)
	if err != nil {
		return res, err
	}
	defer release()
	elapsed := compute.Stopwatch(ctx)
	var spent cost.Spent
	switch {
	case !r.inPlan(t):
		err = errors.New("the task is for other rows than this worker has planned")
	case t.Trial != nil:
		spent, err = r.runTrial(ctx, t.Trial, &res)
	case t.Label != nil:
		spent, err = r.runLabelTask(ctx, t.Label, &res)
	default:
		spent, err = r.runSeries(ctx, t.Series, &res)
	}
	if _, diverged := errors.AsType[*train.Diverged](err); diverged {
		res.Failure, err = err.Error(), nil
	}
	res.Done, res.Rows, res.Work, res.Seconds = true, spent.Rows, spent.Work, elapsed().Seconds()
	return res, err
}

// inPlan reports whether the rows that t refers to are in r's plan.
func (r *Run) inPlan(t *task) bool {
	switch {
	case t.Trial != nil:
		return t.Trial.Fold >= 0 && t.Trial.Fold < len(r.rows().folds)
	case t.Label != nil:
		return r.source(t.Label.Set) != nil
	}
	s := t.Series
	return r.source(s.Set) != nil && (s.Labels == nil || len(s.Labels) == r.transferRows(s.Set)*r.plan.outputs)
}

// answers reports whether res, which another worker may have sent, has predictions for the rows that t asks about.
func (r *Run) answers(t *task, res *result) bool {
	rows := r.rows().holdout().Len()
	switch {
	case t.Trial != nil:
		rows = r.rows().folds[t.Trial.Fold].validation.Len()
	case t.Label != nil && t.Label.Set == withoutHoldout:
		rows += r.transferRows(t.Label.Set)
	case t.Label != nil:
		rows = r.transferRows(t.Label.Set)
	}
	if len(res.Predictions) == 0 {
		return res.Failure != "" || t.Series != nil
	}
	return !slices.ContainsFunc(res.Predictions, func(p []float32) bool { return len(p) != rows*r.plan.outputs })
}

// acquire waits until the plan's memory has room for one more task.
func (r *Run) acquire(ctx context.Context) (release func(), err error) {
	release = func() { <-r.room }
	select {
	case r.room <- struct{}{}:
		return release, nil
	default:
	}
	acquired := false
	err = compute.Idle(ctx, func() error {
		select {
		case r.room <- struct{}{}:
			acquired = true
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	if err != nil && acquired {
		release()
	}
	return release, err
}
