package problem

import (
	"context"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// Finish returns a trained model with what only its last weights can settle:
// the smearing of a logarithmic target, the threshold of a decision, a middling
// answer for unknown categories, and the ranges that predictions are checked against.
func (p *Problem) Finish(ctx context.Context, m *compute.Machine, mod *model.Model) (*model.Model, error) {
	if !p.Tabular() {
		return mod, nil
	}
	finished := &model.Model{Network: mod.Network.Clone(), Inputs: mod.Inputs, Outputs: slices.Clone(mod.Outputs)}
	return finished, m.For(ctx, 1, func(context.Context, int) error {
		const mostRows = 1 << 16
		seen := slices.Concat(p.Train, p.Validation)
		finished.Ranges = model.MeasureRanges(mod.Inputs, p.table, seen)
		p.centreCategories(finished)
		// Errors on rows that were learnt from are smaller than those to come.
		rows := p.Validation
		if len(rows) < fewestToCalibrate || p.splitter.Times != nil && mod.Numeric() { // or a passing drift would be taken for a bias
			rows = seen
		}
		rows = dataset.Sample(rows, mostRows)
		if p.logarithmic() {
			finished.Outputs = smeared(mod.Outputs, p.sample(m.Kernels, mod, rows))
		}
		if decision, o := p.thresholded(), &finished.Outputs[0]; decision != nil {
			o.Threshold, _ = decision.Threshold(p.sample(m.Kernels, mod, rows).Column(o.PositiveClass()))
			o.Threshold = min(o.Threshold, 1)
		}
		return nil
	})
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
