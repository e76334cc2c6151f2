package search

import (
	"context"
	"errors"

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
	for _, result := range results {
		r.RowsTrained += result.Rows
		r.Clock.Work += result.Work
		r.Clock.Seconds += result.Seconds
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
