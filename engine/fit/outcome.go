package fit

import (
	"context"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// Best returns the network that the run would have returned at its last measurement.
func (r *Run) Best() *model.Model {
	if r.updated() {
		return r.Current.Model
	}
	return r.best().Model
}

// best returns the best over all tries; the earliest of equals.
func (r *Run) best() candidate {
	if r.Kept.Model != nil && r.Kept.Error <= r.Current.Error {
		return r.Kept
	}
	return r.Current
}

// Outcome scores the best network so far. In a run that has not ended, the
// weights as they stand count too, even in the middle of an epoch.
func (r *Run) Outcome(ctx context.Context) (*job.Outcome, error) {
	snapshot := *r
	if r.trainer != nil && r.trainer.RowsTrained() > 0 && !r.refitting() {
		if err := r.machine.For(ctx, 1, snapshot.considerLatest); err != nil {
			return nil, err
		}
	}
	o := &job.Outcome{Summary: job.Summary{StoppedBy: r.StoppedBy, RowsTrained: r.rowsTrained()}}
	var err error
	if o.Model, err = r.problem.Finish(ctx, r.machine, snapshot.best().Model); err != nil {
		return nil, err
	}
	if o.Summary.Assessment, err = r.problem.Assess(ctx, r.machine, o.Model); err != nil {
		return nil, err
	}
	if r.updated() {
		scored := problem.Holdout{Model: r.Kept.Model, Learnt: r.problem.Train, Held: r.problem.Validation}
		if o.Model, err = r.problem.FinishRefit(ctx, r.machine, r.Best(), scored); err != nil {
			return nil, err
		}
		r.problem.NoteLatest(&o.Summary.Assessment, o.Model)
	}
	o.Warnings = slices.Concat(o.Summary.Warnings, r.rangeWarning(), r.config.Training.Warnings(r.machine.Kernels))
	return o, DescribeExperts(ctx, r.machine, r.problem, o)
}

func (r *Run) considerLatest(ctx context.Context, _ int) error {
	now, err := r.evaluate(ctx)
	if err == nil && job.Defined(now.Error) != nil && now.Model.Network.Validate() == nil && r.replaces(now) {
		r.Current = now
	}
	return err
}

// rangeWarning warns of an output function that cannot reach a table's standardised targets.
func (r *Run) rangeWarning() []string {
	outputs := r.config.outputs()
	if !r.Best().Numeric() || slices.Contains(outputs, nn.Linear) {
		return nil
	}
	return []string{fmt.Sprintf(`%s outputs cannot reach every value of a target scaled to mean 0 and deviation 1; set network.output to "linear"`, outputs[0])}
}
