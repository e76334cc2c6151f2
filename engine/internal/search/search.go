// Package search finds a small, accurate network for a table. It is a pipeline:
//
//  1. Breed. A genetic algorithm breeds networks under cross-validation, beside
//     a few ensembles of trees. Each keeps its out-of-fold predictions.
//  2. Blend. Greedy selection on those predictions weighs them into one teacher.
//     A member's weight is its fitness.
//  3. Distil and prune. Students of many sizes learn the teacher's outputs, on
//     real and synthetic rows. Neither has seen the holdout, which scores each student.
//  4. Choose. The answer is the smallest student that is about as good as the
//     best. It is fine-tuned under a teacher that has learnt from every row.
package search

import (
	"context"
	"slices"
	"sync"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// The purposes of a run's random streams, apart from those of the cycle.
const (
	forMembers uint64 = 0x5e00 + iota
	forAncestors
	forTrees
	forSynthetic
	forTeachers
	forStudents
)

// A stage is what a run's next step does. Checkpoints hold these numbers.
type stage int

const (
	starting        stage = iota // train a small network on the labels, to have an answer from the start
	breeding                     // one generation, and its blend
	labelling                    // have the blend label the rows outside the holdout
	distilling                   // train and prune students, and choose one
	relabelling                  // have the blend learn from all rows, and label them
	refitting                    // fine-tune the chosen student on those
	labellingLatest              // after a split by time, the same two with the test rows,
	updating                     // which are the ones most like those to come
	finished
)

var stageNames = [...]string{"starting", "breeding", "blending", "distilling", "refitting", "refitting", "refitting", "refitting", "done"}

// A Run is a [job.Run] that searches for a table's network.
type Run struct {
	machine *compute.Machine
	problem *problem.Problem
	config  Config
	plan    plan
	cycle   *evolve.Cycle[genome.Genome]
	rows    func() *rows
	cached  transferCache
	room    chan struct{} // holds a token for each task under way

	population *evolve.Population[genome.Genome]
	state
}

// New returns a run of c on a tabular problem, which has adopted any network that c goes on from.
func New(m *compute.Machine, p *problem.Problem, c Config) *Run {
	r := &Run{machine: m, problem: p, config: c, plan: c.plan(p, cost.Speed(m.Kernels))}
	r.rows, r.room = sync.OnceValue(r.divide), make(chan struct{}, min(r.plan.slots, m.Slots()))
	c.Space.Genes = c.genes(&r.plan)
	r.cycle = c.Operators()
	r.cycle.Create, r.cycle.Evaluate = r.create, r.evaluate
	if r.cycle.Fitness = c.Fitness; c.Fitness == nil {
		r.cycle.Fitness = evolve.FitnessFunc[genome.Genome](r.fitness)
	}
	return r
}

// Step breeds one generation, or takes one of the other stages.
func (r *Run) Step(ctx context.Context) (report job.Report, err error) {
	before := r.state
	before.Pool = slices.Clone(r.Pool)
	err = r.machine.For(ctx, 1, func(ctx context.Context, _ int) error {
		var err error
		switch r.Stage {
		case starting:
			err = r.start(ctx)
		case breeding:
			return r.breed(ctx, &report) // which advances the stage after the last generation
		case labelling, relabelling, labellingLatest:
			err = r.label(ctx)
		case distilling:
			err = r.distil(ctx)
		case refitting, updating:
			err = r.refit(ctx)
		case finished:
			return nil
		}
		if err == nil {
			r.advanceStage()
		}
		return err
	})
	if err != nil {
		r.state = before
		return job.Report{}, err
	}
	report.Progress = job.Progress{Stage: stageNames[r.Stage], Steps: r.config.Generations}
	if p := r.population; p != nil {
		report.Progress.Step, report.Progress.BestError = p.Generation, job.Defined(p.Lowest)
	}
	report.RowsTrained, report.Done = r.RowsTrained, r.Stage == finished
	return report, nil
}

// advanceStage moves on to the next stage that the plan has work for.
func (r *Run) advanceStage() {
	for r.Stage++; r.Stage < finished && r.plan.shares[r.Stage] == 0; {
		r.Stage++
	}
}

// squaredError is a score's error: for classes the Brier score, and the same sum over standardised targets for numbers.
var squaredError = metric.Brier

// lossOf returns the metric of the loss that s's targets are learnt under.
func lossOf(s *problem.Sample) metric.Metric {
	switch s.Output {
	case nn.Softmax:
		return metric.LogLoss
	case nn.Sigmoid:
		return metric.PerColumn(metric.LogLoss)
	}
	return squaredError
}
