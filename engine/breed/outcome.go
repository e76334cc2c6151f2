package breed

import (
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// describe reports the latest generation.
func (r *textbook) describe(report *job.Report) {
	p := r.population
	stat, members := genome.Describe(p)
	stat.Parameters = p.Best.Genome.Scored().Parameters()
	report.Stats, report.Members = []job.Stat{stat}, members
	if p.Stalled() == 0 {
		report.Members[p.BestMember].Champion, report.Champion = true, r.model(p.Best.Genome.Scored())
	}
}

// entry returns a network's place on the front. Its model is yet to be made by [textbook.model].
func (r *textbook) entry(n *nn.Network, err float64) job.Entry {
	return job.Entry{Model: &model.Model{Network: n}, Parameters: n.Parameters(), Error: err}
}

// model returns n ready to use.
func (r *textbook) model(n *nn.Network) *model.Model {
	m := &model.Model{Network: n, Inputs: r.data().inputs, Outputs: r.problem.Outputs}
	if r.config.Evolution.MaxBytes != nil {
		return m.Trim()
	}
	return m
}

// best returns the fittest member so far, which the front must have.
func (r *textbook) best() job.Entry {
	if r.population == nil { // the first generation was interrupted
		return r.front[len(r.front)-1]
	}
	best := r.entry(r.population.Best.Genome.Scored(), r.population.Best.Error)
	// Where errors are equal, the first to reach one leads, but the smallest is the better answer.
	if i := slices.IndexFunc(r.front, func(e job.Entry) bool { return e.Dominates(best) }); i >= 0 && r.config.Fitness == nil {
		return r.front[i]
	}
	return best
}

// Best returns the best network so far, or nil.
func (r *textbook) Best() *model.Model {
	if r.front == nil {
		return nil
	}
	return r.model(r.best().Model.Network)
}

// TradeOffs returns the front so far, smallest network first.
func (r *textbook) TradeOffs() []job.Entry { return r.front }

// Outcome scores the best network so far, and returns the front with it.
func (r *textbook) Outcome(ctx context.Context) (o *job.Outcome, err error) {
	o = &job.Outcome{Summary: job.Summary{StoppedBy: r.StoppedBy, RowsTrained: r.RowsTrained}}
	if r.front == nil {
		return o, nil
	}
	if o.Model, err = r.problem.Finish(ctx, r.machine, r.Best()); err != nil {
		return nil, err
	}
	best := r.best()
	for _, e := range r.front {
		m := o.Model
		if e.Parameters != best.Parameters || e.Error != best.Error {
			if m, err = r.problem.Finish(ctx, r.machine, r.model(e.Model.Network)); err != nil {
				return nil, err
			}
		}
		// Trimming can leave a network no larger than those before it, whose errors are higher.
		o.Front = job.Front(o.Front).With(job.Entry{Model: m, Parameters: m.Parameters(), Bytes: export.Bytes(m), Error: e.Error})
	}
	if o.Summary.Assessment, err = r.problem.Assess(ctx, r.machine, o.Model); err != nil {
		return nil, err
	}
	o.Warnings = slices.Concat(r.Warnings, o.Summary.Warnings, r.config.Training.Warnings(r.machine.Kernels))
	return o, fit.DescribeExperts(ctx, r.machine, r.problem, o)
}
