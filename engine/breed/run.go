// Package breed evolves networks: their shapes, their weights and, on a table,
// the recipe that trains them.
//
// On patterns a [Run] is the textbook's genetic algorithm, with members trained
// for a while in each generation, and children that inherit what was learnt.
// On a table it goes through three stages: it breeds members that are judged on
// rows they did not learn from; it grows the winner for as long as that pays;
// and it refits the winner on all rows and prunes it step by step, which gives
// the front of size against error.
package breed

import (
	"cmp"
	"context"
	"errors"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/problem"
)

// The purposes of a run's random streams, apart from those of the cycle.
const (
	forTrial uint64 = 0xb0 + iota
	forFounders
	forGrowth
	forRefit
	forLadder
	forCommittee
)

// A Run is a [job.Run] that breeds networks.
type Run struct {
	machine   *compute.Machine
	problem   *problem.Problem
	config    Config
	base      fit.Config // every default, those of the bred settings too
	validates bool       // see [Config.validates]
	effort    effort
	space     *space
	cycle     *evolve.Cycle[Genome]

	learnable []int32 // the rows that the final network learns from
	holdsOut  bool    // the validation rows are not among them
	rows      []int32 // those that the search uses
	folds     []problem.Fold
	views     map[sight]func() *view

	founders []Genome // what the first generation descends from
	runners  []runner // of the latest generation, by member
	failure  string   // why the first member to fail did

	state
}

// state is all that changes as a run goes on. A checkpoint holds its fields.
type state struct {
	Split      uint64 // identifies the rows that the weights have seen
	Stage      stage
	Population *evolve.Population[Genome]
	Leader     runner // the fittest, and later what it grew into
	Hungry     bool   // more training is likely to help the leader
	Front      front
	Answer     *answer
	StoppedBy  job.Reason
	Warnings   []string

	Spent    spent
	Searched float64                         // the work spent when breeding ended
	Trials   struct{ Work, Seconds float64 } // the work of the trials, and how long it took
	LastStep float64                         // the seconds that the latest generation took
}

type stage int

const (
	breeding stage = iota
	growing
	finishing
	finished
)

// New returns a run of c on p. It resolves c, so c may leave anything open.
func New(m *compute.Machine, p *problem.Problem, c Config) (*Run, error) {
	base, err := c.resolve(p)
	if err == nil && c.Start != nil {
		p, err = p.Adopt(c.Start)
	}
	if err != nil {
		return nil, err
	}
	r := &Run{machine: m, problem: p, config: c, base: base, validates: c.validates(p), space: c.space()}
	r.effort = c.effort(p, base, speed(m.Kernels))
	r.divide()
	r.prepareViews()
	r.space.functions = r.functions()
	r.space.uniform = c.Start == nil && !c.mutatesFunctions()
	if r.validates {
		r.space.genes = c.genes(r.recipe(), p)
	}
	r.space.fitCap(r.mostParameters(), p.OutputWidth())
	r.cycle = r.newCycle()
	return r, nil
}

// Step breeds one generation, or takes the next step after the last one.
func (r *Run) Step(ctx context.Context) (report job.Report, err error) {
	err = r.machine.For(ctx, 1, func(ctx context.Context, _ int) error {
		switch r.Stage {
		case breeding:
			return r.breed(ctx, &report)
		case growing:
			return r.grow(ctx)
		case finishing:
			return r.finish(ctx)
		}
		return nil
	})
	if err != nil {
		return job.Report{}, err
	}
	report.Progress.Steps = *r.config.Evolution.Generations
	report.Progress.Stage = [...]string{"breeding", "growing", "pruning", "done"}[r.Stage]
	report.RowsTrained = r.Spent.Rows
	report.Done = r.Stage == finished
	if p := r.Population; p != nil {
		report.Progress.Step, report.Progress.BestError = p.Generation, job.Defined(p.Lowest)
	}
	return report, nil
}

// breed makes the next generation, and ends the breeding if there is reason to.
func (r *Run) breed(ctx context.Context, report *job.Report) (err error) {
	elapsed := compute.Stopwatch(ctx)
	var next *evolve.Population[Genome]
	if r.Population != nil {
		err = r.leaving(ctx, r.leastToFinish(), func(ctx context.Context) (err error) {
			next, err = r.cycle.Next(ctx, r.Population)
			return err
		})
		if r.StoppedBy != "" {
			r.stop(r.StoppedBy)
			return nil
		}
	} else if err = r.found(); err == nil {
		next, err = r.cycle.Start(ctx, r.founders...)
	}
	if err != nil {
		return err
	}
	if next.Best.Fitness == 0 {
		return errors.New("every member failed: " + cmp.Or(r.failure, "their outputs overflow; scale the data to about unit size"))
	}
	r.Population, r.LastStep = next, elapsed().Seconds()
	if next.Stalled() == 0 {
		r.Leader = r.runners[next.BestMember]
		r.Hungry = r.validates && r.foldCost(r.Leader.Start) > r.effort.perFit/2
	}
	r.describe(report)
	if reason := r.reasonToStop(ctx); reason != "" {
		r.stop(reason)
	}
	return nil
}

func (r *Run) reasonToStop(ctx context.Context) job.Reason {
	p, e := r.Population, r.config.Evolution
	switch {
	case r.StoppedBy != "":
		return r.StoppedBy
	case p.Best.Error <= *r.config.Training.TargetError:
		return job.TargetError
	case p.Generation >= *e.Generations:
		return job.Generations
	case *e.Patience > 0 && p.Stalled() >= *e.Patience:
		return job.Stall
	case r.secondsLeft(ctx) < r.LastStep/2+r.pace()*r.wantedToFinish():
		return job.Budget
	}
	return ""
}

// stop ends the breeding.
func (r *Run) stop(reason job.Reason) {
	r.StoppedBy, r.Searched, r.Stage = reason, r.Spent.Work, finished
	if r.validates {
		r.Stage = growing
	}
}
