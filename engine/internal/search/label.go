package search

import (
	"context"
	"math"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/internal/search/blend"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/internal/indices"
)

// A labelTask has a candidate learn from a transfer set's real rows, and predict all its rows.
type labelTask struct {
	Candidate candidate
	Stop      float64
	Set       transferSet
}

// A transfer set's labels are the mean of at most so many fits: fewer where they are large, since all are held at once.
const fewestTeachers, mostTeachers = 4, 24

// label has the blend's members learn again, with fresh seeds, and label the rows of a transfer set.
func (r *Run) label(ctx context.Context) error {
	set := r.Stage.transferSet()
	if len(r.Pool) == 0 {
		return nil // the students learn the labels
	}
	learnt, costs, weights := r.source(set).Len(), make([]float64, len(r.Pool)), make([]float64, len(r.Pool))
	for i, p := range r.Pool {
		costs[i], weights[i] = r.fitCost(p.Candidate, learnt, r.transferRows(set), p.Stop), p.Weight
	}
	var round []task
	var work, priorities []float64
	var members []int // of each task, in the pool
	fits := apportion(weights, costs, r.stageWork(ctx, r.plan.teachers), r.plan.teachers)
	for i, p := range r.Pool {
		for fit := range fits[i] {
			p.Candidate.Seed = random.Derive(r.Pool[i].Candidate.Seed, forTeachers, uint64(r.Stage), uint64(fit))
			round, members = append(round, task{Label: &labelTask{p.Candidate, p.Stop, set}}), append(members, i)
			work, priorities = append(work, costs[i]), append(priorities, p.Weight/float64(fit+1))
		}
	}
	const reserved = 0.25 // of their time, which the later stages keep however slow the teachers are
	seconds := r.secondsLeft(ctx) * (1 - reserved*r.plan.shareFrom(r.Stage+1)/r.plan.shareFrom(r.Stage))
	results, err := r.runWithin(ctx, seconds, round, work, indices.Falling(priorities))
	if err != nil {
		return err
	}
	var labels [][]float32
	var shares []float64
	for i, res := range results {
		if res.succeeded() {
			labels, shares = append(labels, res.Predictions[0]), append(shares, weights[members[i]]/float64(fits[members[i]]))
		}
	}
	if labels == nil {
		if r.Blend.Holdout != nil {
			r.advanceStage() // past the fine-tuning, since the noisy labels would undo what a teacher has taught
		}
		return nil
	}
	mean, end := blend.Mean(labels, shares), r.transferRows(set)*r.plan.outputs
	if r.Blend.Sharpness != 1 {
		blend.Sharpen(mean, r.plan.outputs, r.Blend.Sharpness)
	}
	if r.Labels = mean[:end]; set == withoutHoldout {
		r.Blend.Holdout = mean[end:]
	}
	return nil
}

// apportion returns how many fits each member gets of the allowed work. The
// fittest always gets one; then each goes where it takes most variance out of the mean for its cost.
func apportion(weights, costs []float64, allowed float64, most int) []int {
	fits := make([]int, len(weights))
	for next, count := indices.Falling(weights)[0], 0; next >= 0 && count < most; count++ {
		fits[next]++
		allowed -= costs[next]
		next = -1
		var best float64
		for i, weight := range weights {
			const absent = 0.05 // fits that a member with none counts as having, since leaving it out costs bias too
			n := max(float64(fits[i]), absent)
			if gain := weight * weight * (1/n - 1/float64(fits[i]+1)) / math.Sqrt(costs[i]); gain > best && costs[i]/2 <= allowed {
				next, best = i, gain
			}
		}
	}
	return fits
}

// runLabelTask carries out a label task.
func (r *Run) runLabelTask(ctx context.Context, t *labelTask, res *result) (cost.Spent, error) {
	fit, err := r.learner(t.Candidate).Start(ctx, r.machine.Kernels, random.New(t.Candidate.Seed), r.source(t.Set), r.unlabelled(t.Set))
	if err != nil {
		return cost.Spent{}, err
	}
	labels, err := r.advance(ctx, fit, t.Stop)
	if err == nil {
		res.Predictions = [][]float32{labels}
	}
	return fit.Close(), err
}
