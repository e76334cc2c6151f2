package problem

import (
	"context"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/conformal"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Holdout is a network, the rows that it learnt from, and rows that it did not.
type Holdout struct {
	Model        *model.Model
	Learnt, Held []int32
}

// Finish returns a model that learnt from the training rows, with what only its
// last weights can settle: the smearing of a logarithmic target, the threshold of
// a decision, the calibration of intervals, a middling answer for unknown
// categories, and the ranges that predictions are checked against and explained by.
func (p *Problem) Finish(ctx context.Context, m *compute.Machine, mod *model.Model) (*model.Model, error) {
	return p.finish(ctx, m, mod, Holdout{mod, p.Train, p.Validation}, fewestToCalibrate)
}

// FinishRefit is [Problem.Finish] for a model that may have gone on to learn from
// held-out rows. Its errors there are smaller than those to come, so h's stand in for them.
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
		// A passing drift must not be taken for a bias. A total, which is all that
		// the Poisson deviance asks, is not flattered by learning, and needs many rows.
		if len(rows) < fewestHeld || p.Timed() && mod.Numeric() || p.chosen == metric.Poisson {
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

// centreCategories moves the mean effect of each one-hot column into the biases.
// Known categories keep their answers. An unknown one, which turns every feature
// off, then gets the mean net input, where it had one that training never tried.
func (p *Problem) centreCategories(m *model.Model) {
	start := 0
	for i, column := range model.ColumnsOf(m.Inputs, p.table) {
		in := &m.Inputs[i]
		if shares := p.featureShares(in, column); shares != nil {
			for _, l := range m.Network.FirstLayers() {
				centre(l, start, shares)
			}
		}
		start += in.Width()
	}
}

func centre(l *nn.Layer, start int, shares []float64) {
	const rounding = 1e-6
	for node := range l.Nodes() {
		weights := l.Row(node)[start:][:len(shares)]
		var mean float64
		for i, w := range weights {
			mean += shares[i] * float64(w)
		}
		if math.Abs(mean) < rounding || l.Mask != nil && slices.Contains(l.Mask[node*l.Inputs+start:][:len(shares)], false) {
			continue
		}
		for i := range weights {
			weights[i] -= float32(mean)
		}
		l.Biases[node] += float32(mean)
	}
}

// featureShares returns the share of training rows that turn on each of in's
// features, or nil unless every row and every known category turns on exactly one.
func (p *Problem) featureShares(in *dataset.Input, column *dataset.Column) []float64 {
	if in.Type != dataset.Category || column.Holds != dataset.Category || in.Width() < len(in.Categories) {
		return nil
	}
	missing, featureOf := -1, map[string]int{}
	for place, f := range in.Features {
		switch f.Kind {
		case dataset.Equals:
			featureOf[in.Categories[f.Index]] = place + 1
		case dataset.IsMissing:
			missing = place
		default:
			return nil
		}
	}
	places := make([]int, len(column.Categories))
	for level, label := range column.Categories {
		places[level] = featureOf[label] - 1
	}
	shares := make([]float64, in.Width())
	for _, row := range p.Train {
		place := missing
		if v := column.Values[row]; !math.IsNaN(float64(v)) {
			place = places[int(v)]
		}
		if place < 0 {
			return nil
		}
		shares[place] += 1 / float64(len(p.Train))
	}
	return shares
}
