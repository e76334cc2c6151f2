package breed

import (
	"cmp"
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// describe reports the latest generation.
func (r *Run) describe(report *job.Report) {
	p := r.Population
	report.Stats = []job.Stat{{
		Step: p.Generation, BestError: job.Defined(p.Lowest), MeanError: job.Defined(p.MeanError()),
		Parameters: r.point(p.Best.Genome).Parameters,
	}}
	report.Members = make([]job.Member, len(p.Members))
	for i, m := range p.Members {
		s := r.view(m.Genome.Reads, 0).plain(m.Genome.Scored()).Structure()
		report.Members[i] = job.Member{
			Member: i, Parents: append([]int{}, m.Parents...), Hidden: s.Hidden, Experts: s.Experts, Parameters: s.Parameters,
			Error: job.Defined(m.Error), Fitness: m.Fitness,
		}
		if r.validates {
			report.Members[i].Recipe = &m.Genome.Recipe
		}
	}
	if p.Stalled() == 0 {
		champion := r.point(p.Best.Genome)
		report.Members[p.BestMember].Champion, report.Champion = true, r.model(champion.Network, champion.Sight)
	}
}

// model returns n, which reads a view, ready to use.
func (r *Run) model(n *nn.Network, s sight) *model.Model {
	v := r.views[s]()
	m := &model.Model{Network: v.plain(n), Inputs: v.inputs, Outputs: r.problem.Outputs}
	if r.validates || r.config.Evolution.MaxBytes != nil {
		return m.Trim()
	}
	return m
}

// best returns the answer if there is one, or else the leader.
func (r *Run) best() (best point, ok bool) {
	switch {
	case r.Answer != nil:
		return r.Answer.Point, true
	case r.Leader.Tried.Network == nil:
		return point{}, false
	}
	best = r.point(r.Leader.Tried)
	if r.validates || r.config.Fitness != nil {
		return best, true
	}
	// Where errors are equal, the first to reach one leads, but the smallest is the better answer.
	if i := slices.IndexFunc(r.Front, func(p point) bool { return p.dominates(best) }); i >= 0 {
		best = r.Front[i]
	}
	return best, true
}

// Best returns the best network so far, or nil.
func (r *Run) Best() *model.Model {
	best, ok := r.best()
	if !ok {
		return nil
	}
	return r.model(best.Network, best.Sight)
}

// Outcome scores the best network so far, and returns the front with it.
func (r *Run) Outcome(ctx context.Context) (o *job.Outcome, err error) {
	o = &job.Outcome{Model: r.Best(), Summary: job.Summary{RowsTrained: r.Spent.Rows}, Warnings: slices.Clone(r.Warnings)}
	if r.Stage == finished {
		o.Summary.StoppedBy = r.StoppedBy
	}
	if o.Model == nil {
		return o, nil
	}
	o.Front = r.entries(o.Model)
	if err := r.assess(ctx, o); err != nil {
		return nil, err
	}
	o.Warnings = append(o.Warnings, o.Summary.Warnings...)
	return o, fit.DescribeExperts(ctx, r.machine, r.problem, o)
}

func (r *Run) assess(ctx context.Context, o *job.Outcome) (err error) {
	s, a := &o.Summary, cmp.Or(r.Answer, &answer{Recipe: r.Leader.Tried.Recipe, Witnesses: r.Leader.Networks})
	if !r.validates {
		s.Assessment, err = r.problem.Assess(ctx, r.machine, o.Model)
		return err
	}
	validation, err := r.crossScore(a)
	if err != nil {
		return err
	}
	if r.holdsOut {
		s.Assessment, err = r.problem.Assess(ctx, r.machine, o.Model)
	} else {
		s.Assessment, err = r.problem.AssessRefit(ctx, r.machine, o.Model, validation)
	}
	s.Recipe, s.Validation = &a.Recipe, validation
	return err
}

// TradeOffs returns the front so far, smallest network first.
func (r *Run) TradeOffs() []job.Entry {
	best := r.Best()
	if best == nil {
		return nil
	}
	return r.entries(best)
}

// entries returns the front, with the best network as the given model.
func (r *Run) entries(answer *model.Model) []job.Entry {
	best, _ := r.best()
	points := r.Front.with(best)
	if r.validates {
		points = r.Front.holding(best)
	}
	var entries []job.Entry
	for _, p := range points {
		m := answer
		if p.Parameters != best.Parameters || p.Error != best.Error {
			m = r.model(p.Network, p.Sight)
		}
		// Trimming can leave a network no larger than those before it, whose errors are higher.
		parameters := m.Network.Parameters()
		entries = slices.DeleteFunc(entries, func(e job.Entry) bool { return e.Parameters >= parameters })
		entries = append(entries, job.Entry{Model: m, Parameters: parameters, Bytes: export.Bytes(m), Error: p.Error})
	}
	return entries
}
