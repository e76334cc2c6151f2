package problem

import (
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/conformal"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/model"
)

// A Holdout is a network, the rows that it learnt from, and rows that it did not.
type Holdout struct {
	Model        *model.Model
	Learnt, Held []int32
}

// Finish post-processes a model that was fitted to the training rows. It sets what
// depends on the final weights: the smearing of a logarithmic target, the decision
// threshold, the conformal calibration, the prediction for unknown categories, and
// the ranges of the inputs.
func (p *Problem) Finish(ctx context.Context, m *compute.Machine, mod *model.Model) (*model.Model, error) {
	return p.finish(ctx, m, mod, Holdout{mod, p.Train, p.Validation}, fewestToCalibrate)
}

// FinishRefit is [Problem.Finish] for a model that may have been refitted on the
// held-out rows. Its errors there are optimistic, so those of h's model are used.
func (p *Problem) FinishRefit(ctx context.Context, m *compute.Machine, mod *model.Model, h Holdout) (*model.Model, error) {
	return p.finish(ctx, m, mod, h, 1)
}

func (p *Problem) finish(ctx context.Context, m *compute.Machine, mod *model.Model, h Holdout, fewestHeld int) (*model.Model, error) {
	if !p.Tabular() {
		return mod, nil
	}
	finished := &model.Model{Network: mod.Network.Clone(), Inputs: mod.Inputs, Outputs: slices.Clone(mod.Outputs)}
	return finished, m.For(ctx, 1, func(context.Context, int) error {
		const mostRows = 1 << 16
		finished.Ranges = model.MeasureRanges(mod.Inputs, p.table, slices.Concat(p.Train, p.Validation))
		p.centreCategories(finished)
		p.placeUnknowns(m.Kernels, finished)
		rows := h.Held
		// The training rows are used too if few are held out; after a time split, where a
		// temporary drift would look like a bias; and for the Poisson deviance, whose
		// factor only matches totals, which overfitting does not bias.
		if len(rows) < fewestHeld || p.Timed() && mod.Numeric() || p.userMetric == metric.Poisson {
			rows = slices.Concat(h.Learnt, h.Held)
		}
		rows = dataset.Sample(rows, mostRows)
		if p.logarithmic() {
			finished.Outputs = p.unbiased(mod.Outputs, p.sample(m.Kernels, h.Model, rows))
		}
		if decision, o := p.thresholded(), &finished.Outputs[0]; decision != nil {
			o.Threshold, _ = decision.Threshold(p.sample(m.Kernels, h.Model, rows).Column(o.PositiveClass()))
			o.Threshold = min(o.Threshold, 1)
		}
		if mod.Numeric() && len(mod.Outputs) == 1 && len(h.Held) > 0 {
			finished.Calibration = p.calibrate(m.Kernels, finished.Inputs, h)
		}
		return nil
	})
}

// calibrate measures h's errors, for a network that reads inputs.
func (p *Problem) calibrate(k *kernel.Set, inputs []dataset.Input, h Holdout) *conformal.Calibration {
	const learntRows, heldRows, mostValues = 2048, 4096, 1 << 20
	residuals := func(rows []int32, most int) conformal.Residuals {
		rows = dataset.Sample(rows, min(most, max(mostValues/dataset.Width(inputs), fewestToCalibrate)))
		s := p.sample(k, h.Model, rows)
		return conformal.Residuals{Features: p.Patterns(inputs, rows).X, Outputs: s.Predictions, Targets: s.Targets}
	}
	return conformal.Calibrate(residuals(h.Learnt, learntRows), residuals(h.Held, heldRows))
}

// fewestToCalibrate is the fewest validation rows that a factor or a threshold is set from alone.
const fewestToCalibrate = 200
