package problem

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// centreCategories moves the mean effect of each one-hot column into the biases.
// Predictions for known categories do not change. An unknown one, whose features
// are all zero, then gets the mean net input instead of an arbitrary one.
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
