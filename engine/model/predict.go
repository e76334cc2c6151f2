package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/explain"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

var errNoColumns = errors.New(`this network was not made from a table and has no columns; give it patterns as "inputs"`)

// A Predictor runs one model. It holds scratch space, so each goroutine needs
// its own, and reusing one makes small calls cheap.
type Predictor struct {
	model   *Model
	network *nn.Predictor
	encoder *dataset.Encoder
	chunk   int // rows encoded at a time
	rows    []int32
	inputs  []float32
	outputs []float32

	extras  Extras
	kernels *kernel.Set
	shapley *explain.Explainer // made when first needed, as is base
	base    []float64
}

// NewPredictor returns a predictor for m.
func NewPredictor(k *kernel.Set, m *Model) *Predictor {
	const chunkValues = 1 << 16
	return &Predictor{
		model:   m,
		kernels: k,
		network: nn.NewPredictor(k, m.Network),
		encoder: dataset.NewEncoder(m.Inputs),
		chunk:   min(max(chunkValues/m.Network.Inputs()&^63, 64), 512),
	}
}

// Predict predicts for every row of t, whose columns match the model's by name.
func (p *Predictor) Predict(ctx context.Context, t *dataset.Table) (*Prediction, error) {
	if !p.model.Tabular() {
		return nil, errNoColumns
	}
	t, err := t.Summarise(p.model.Inputs)
	if err != nil {
		return nil, err
	}
	if err := p.encoder.Bind(t); err != nil {
		return nil, err
	}
	result, err := p.predict(ctx, t.Rows, func(start, end int) []float32 {
		p.rows = p.rows[:0]
		for row := start; row < end; row++ {
			p.rows = append(p.rows, int32(row))
		}
		return p.encode(p.rows)
	})
	if err == nil {
		result.Warnings = p.model.warnings(t)
	}
	return result, err
}

// PredictRaw predicts for patterns or, if the model was made from a table, for
// rows as its exports take them: one value per column, with a category as its
// index (any other number is an unknown one), a date as days, and NaN if missing.
func (p *Predictor) PredictRaw(ctx context.Context, rows [][]float32) (*Prediction, error) {
	return predictRaw(ctx, p, rows)
}

// PredictRaw64 is [Predictor.PredictRaw] for numbers that may have more digits than a float32 keeps.
func (p *Predictor) PredictRaw64(ctx context.Context, rows [][]float64) (*Prediction, error) {
	return predictRaw(ctx, p, rows)
}

func predictRaw[T float32 | float64](ctx context.Context, p *Predictor, rows [][]T) (*Prediction, error) {
	if p.model.Tabular() {
		t, err := RawTable(p.model, rows)
		if err != nil {
			return nil, err
		}
		return p.Predict(ctx, t)
	}
	if err := checkWidths(rows, p.model.RawInputs()); err != nil {
		return nil, err
	}
	return p.predict(ctx, len(rows), func(start, end int) []float32 {
		p.inputs = p.inputs[:0]
		for _, row := range rows[start:end] {
			for _, v := range row {
				p.inputs = append(p.inputs, float32(v))
			}
		}
		return p.inputs
	})
}

func (p *Predictor) encode(rows []int32) []float32 {
	size := len(rows) * p.model.Network.Inputs()
	p.inputs = slices.Grow(p.inputs[:0], size)[:size]
	p.encoder.Encode(rows, p.inputs)
	return p.inputs
}

func (p *Predictor) predict(ctx context.Context, rows int, inputs func(start, end int) []float32) (*Prediction, error) {
	network := p.model.Network
	width, experts := network.Outputs(), len(network.Experts)
	result := &Prediction{Rows: rows, Values: make([]float64, rows*width), outputs: p.model.Outputs}
	if network.Gate != nil {
		result.Gates = make([]float32, rows*experts)
	}
	p.prepareExtras(result)
	for start := 0; start < rows; start += p.chunk {
		if err := compute.Yield(ctx); err != nil {
			return nil, err
		}
		end := min(start+p.chunk, rows)
		values := result.Values[start*width : end*width]
		var gates []float32
		if network.Gate != nil {
			gates = result.Gates[start*experts : end*experts]
		}
		p.outputs = slices.Grow(p.outputs[:0], len(values))[:len(values)]
		encoded := inputs(start, end)
		p.network.Predict(encoded, p.outputs, gates)
		p.model.decode(p.outputs, values)
		if at := slices.IndexFunc(values, overflows); at >= 0 {
			return nil, fmt.Errorf("row %d: %w", start+at/width+1, ErrOverflow)
		}
		if err := p.addExtras(result, start, end, encoded); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// decode turns rows of the network's outputs into probabilities or the targets' units.
func (m *Model) decode(outputs []float32, values []float64) {
	if m.Normalises() {
		normalise(outputs, len(m.Classes()))
	}
	for i, y := range outputs {
		values[i] = float64(y)
	}
	if m.Numeric() {
		for j := range m.Outputs {
			for i := j; i < len(values); i += len(m.Outputs) {
				values[i] = m.Outputs[j].Prediction(outputs[i])
			}
		}
	}
}
