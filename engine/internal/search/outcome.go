package search

import (
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
)

// selected returns the best network so far that the holdout can score, or nil.
func (r *Run) selected() *student {
	if r.Students != nil {
		return &r.Students[r.Chosen]
	}
	return r.Interim
}

// Best returns the best network so far, or nil.
func (r *Run) Best() *model.Model {
	if r.Updated != nil {
		return (*model.Model)(r.Updated)
	}
	return r.tested()
}

// tested returns the best network so far that the test rows can score, or nil.
func (r *Run) tested() *model.Model {
	if r.Refitted != nil {
		return (*model.Model)(r.Refitted)
	}
	if s := r.selected(); s != nil {
		return (*model.Model)(s.Model)
	}
	return nil
}

// TradeOffs returns the front so far, smallest network first. The answer is always on it.
func (r *Run) TradeOffs() []job.Entry {
	best := r.Best()
	if best == nil {
		return nil
	}
	var front job.Front
	for _, s := range r.Students {
		m := (*model.Model)(s.Model)
		front = front.With(job.Entry{Model: m, Parameters: m.Parameters(), Error: s.Error})
	}
	return front.Holding(job.Entry{Model: best, Parameters: best.Parameters(), Error: r.selected().Error})
}

// finish calibrates m on the holdout. A refitted network has learnt those rows, so it takes the errors of the student that it came from.
func (r *Run) finish(ctx context.Context, m *model.Model) (*model.Model, error) {
	rows := r.rows()
	h := problem.Holdout{Model: m, Learnt: rows.folds[0].train.Rows}
	if m == r.Best() || m == r.tested() {
		h.Model = (*model.Model)(r.selected().Model)
	}
	if rows.held() {
		h.Held = rows.holdout().Rows
	}
	return r.problem.FinishRefit(ctx, r.machine, m, h)
}

// Outcome scores the best network so far, and returns the front with it.
func (r *Run) Outcome(ctx context.Context) (o *job.Outcome, err error) {
	o = &job.Outcome{Summary: job.Summary{RowsTrained: r.RowsTrained}, Front: r.TradeOffs()}
	s := &o.Summary
	if r.Stage == finished {
		if s.StoppedBy = r.StoppedBy; r.Clock.Cut {
			s.StoppedBy = job.Budget
		}
	}
	if o.Front == nil {
		return o, nil
	}
	err = r.machine.For(ctx, len(o.Front), func(ctx context.Context, i int) (err error) {
		e := &o.Front[i]
		isBest := e.Model == r.Best()
		if e.Model, err = r.finish(ctx, e.Model); err != nil {
			return err
		}
		if e.Bytes = export.Bytes(e.Model); isBest {
			o.Model = e.Model
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var validation *model.Score
	if rows := r.rows(); rows.held() {
		before := &model.Model{Network: r.selected().Model.Network, Inputs: r.selected().Model.Inputs, Outputs: o.Model.Outputs}
		if validation, err = r.problem.Score(ctx, r.machine, before, rows.holdout().Rows); err != nil {
			return nil, err
		}
	}
	tested := o.Model
	if r.Updated != nil {
		if tested, err = r.finish(ctx, r.tested()); err != nil {
			return nil, err
		}
	}
	if s.Assessment, err = r.problem.AssessRefit(ctx, r.machine, tested, validation); err != nil {
		return nil, err
	}
	for i := range o.Front {
		if e := &o.Front[i]; e.Model == o.Model {
			e.Test = s.Test // from before it learnt from those rows, if it has
		} else if e.Test, err = r.problem.Score(ctx, r.machine, e.Model, r.problem.Test); err != nil {
			return nil, err
		}
	}
	if r.Updated != nil {
		r.problem.NoteLatest(&s.Assessment, o.Model)
	}
	if best := r.fittest(); best != nil {
		s.Hyperparameters = &best.Hyperparameters
	}
	o.Warnings = slices.Concat(s.Warnings, r.config.Fixed.Warnings(r.machine.Kernels))
	return o, fit.DescribeExperts(ctx, r.machine, r.problem, o)
}
