package model

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/explain"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/internal/indices"
)

// quantiles returns the [Range.Quantiles] of an input, over the given rows of its column.
func quantiles(in *dataset.Input, column *dataset.Column, cells []float32, shift float32, rows []int32) []float32 {
	const sampled = 1024
	rows = dataset.Sample(rows, sampled)
	var values []float32
	for _, row := range rows {
		if v := cells[row] + shift; !overflows(float64(v)) {
			values = append(values, v)
		}
	}
	slices.Sort(values)
	picked := make([]float32, (2*explain.MaxBackground*len(values)+len(rows))/max(2*len(rows), 1))
	for i := range picked {
		picked[i] = values[middle(i, len(picked), len(values))]
		if in.Type == dataset.Category && column.Holds == dataset.Category {
			picked[i] = float32(slices.Index(in.Categories, column.Categories[int(picked[i])]))
		}
	}
	return picked
}

// middle returns the place in the middle of the ith of so many equal parts of n places.
func middle(i, parts, n int) int { return (2*i + 1) * n / (2 * parts) }

// background returns the encoded rows that Shapley values are relative to: a Latin
// hypercube of each column's quantiles, so that a model holds no row of its table.
func (m *Model) background() []float32 {
	rows := make([][]float64, explain.BackgroundRows(m.Network, len(m.Inputs)))
	rng := random.New(0)
	for j, in := range m.Inputs {
		for i, row := range rng.Perm(len(rows)) {
			v, at := math.NaN(), middle(i, len(rows), explain.MaxBackground)
			switch known := len(m.Ranges) > 0 && (m.Ranges[j].Gaps || len(m.Ranges[j].Quantiles) > 0); {
			case known && at < len(m.Ranges[j].Quantiles):
				v = float64(m.Ranges[j].Quantiles[at]) + in.Offset
			case !known && in.Type != dataset.Category:
				v = float64(in.Fill) + in.Offset
			}
			rows[row] = append(rows[row], v)
		}
	}
	encoder, encoded := dataset.NewEncoder(m.Inputs), make([]float32, len(rows)*m.Network.Inputs())
	if err := encoder.Bind(rawTable(m.Inputs, rows)); err != nil {
		panic(err) // the table was made from these very inputs
	}
	encoder.Encode(indices.UpTo(int32(len(rows))), encoded)
	return encoded
}

func (p *Predictor) explainer() *explain.Explainer {
	if p.shapley == nil {
		widths := make([]int, len(p.model.Inputs))
		for i := range widths {
			widths[i] = p.model.Inputs[i].Width()
		}
		p.shapley = explain.New(p.kernels, p.model.Network, widths, p.model.background())
	}
	return p.shapley
}

// Base returns what contributions are added to: the mean prediction over the
// background, of the number or of each class's probability.
func (p *Predictor) Base() ([]float64, error) {
	if p.base != nil {
		return p.base, nil
	}
	background, width := p.model.background(), p.model.Network.Outputs()
	rows := len(background) / p.model.Network.Inputs()
	outputs, values, base := make([]float32, rows*width), make([]float64, rows*width), make([]float64, width)
	p.network.Predict(background, outputs, nil)
	p.model.decode(outputs, values)
	for i, v := range values {
		base[i%width] += v / float64(rows)
	}
	if slices.ContainsFunc(base, overflows) {
		return nil, ErrOverflow
	}
	p.base = base
	return base, nil
}

// explained returns what is explained in the rows from start to end: the number, or the probability of the class predicted.
func (m *Model) explained(result *Prediction, start, end int) explain.Value {
	if o := &m.Outputs[0]; o.Numeric() {
		return func(_ int, outputs []float32) float64 { return o.Prediction(outputs[0]) }
	}
	classes, normalises := make([]int, end-start), m.Normalises()
	for i := range classes {
		classes[i] = result.Class(start + i)
	}
	return func(row int, outputs []float32) float64 {
		if normalises {
			normalise(outputs, len(outputs))
		}
		return float64(outputs[classes[row]])
	}
}
