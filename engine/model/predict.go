package model

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/explain"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

var errNoColumns = errors.New(`this network was not made from a table and has no columns; give it patterns as "inputs"`)

// A Prediction is a model's answers for some rows.
type Prediction struct {
	Rows int
	// Values is [row][output]: probabilities in the order of the classes,
	// the probability of each label, numbers in the targets' units, or the outputs for patterns.
	Values []float64
	// Gates is [row][expert], and nil for a plain network.
	Gates []float32
	// Intervals is [row][low, high], if [Extras] ask for it.
	Intervals []float64
	// Contributions is [row][column of Model.Sources], if [Extras] ask for it. A row's add up with
	// [Predictor.Base] to its number, or to the probability of its class.
	Contributions []float64
	// Warnings name the columns that hold what training never had.
	Warnings []string
	outputs  []dataset.Output
}

// Row returns the values of row i.
func (p *Prediction) Row(i int) []float64 { return rowOf(p.Values, p.Rows, i) }

// Gate returns how much each expert counts for in row i.
func (p *Prediction) Gate(i int) []float32 { return rowOf(p.Gates, p.Rows, i) }

// Interval returns the low and the high end for row i.
func (p *Prediction) Interval(i int) []float64 { return rowOf(p.Intervals, p.Rows, i) }

// Contribution returns each column's share in row i.
func (p *Prediction) Contribution(i int) []float64 { return rowOf(p.Contributions, p.Rows, i) }

// Class returns the place of the class that row i is given: the likeliest,
// unless the model has a threshold. For a number it is 0.
func (p *Prediction) Class(i int) int { return dataset.Decide(&p.outputs[0], p.Row(i)) }

// Label returns the label of [Prediction.Class].
func (p *Prediction) Label(i int) string { return p.outputs[0].Classes[p.Class(i)] }

func rowOf[T any](values []T, rows, i int) []T {
	width := len(values) / rows
	return values[i*width:][:width:width]
}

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

// Predict answers for every row of t, whose columns match the model's by name.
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
	answer, err := p.predict(ctx, t.Rows, func(start, end int) []float32 {
		p.rows = p.rows[:0]
		for row := start; row < end; row++ {
			p.rows = append(p.rows, int32(row))
		}
		return p.encode(p.rows)
	})
	if err == nil {
		answer.Warnings = p.model.warnings(t)
	}
	return answer, err
}

// PredictRaw answers for patterns or, if the model was made from a table, for
// rows as its exports take them: one value per column, with a category as its
// index (any other number is an unknown one), a date as days, and NaN if missing.
func (p *Predictor) PredictRaw(ctx context.Context, rows [][]float32) (*Prediction, error) {
	return predictRaw(ctx, p, rows)
}

// PredictWide is [Predictor.PredictRaw] for numbers that may have more digits than a float32 keeps.
func (p *Predictor) PredictWide(ctx context.Context, rows [][]float64) (*Prediction, error) {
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
	answer := &Prediction{Rows: rows, Values: make([]float64, rows*width), outputs: p.model.Outputs}
	if network.Gate != nil {
		answer.Gates = make([]float32, rows*experts)
	}
	p.prepareExtras(answer)
	for start := 0; start < rows; start += p.chunk {
		if err := compute.Yield(ctx); err != nil {
			return nil, err
		}
		end := min(start+p.chunk, rows)
		values := answer.Values[start*width : end*width]
		var gates []float32
		if network.Gate != nil {
			gates = answer.Gates[start*experts : end*experts]
		}
		p.outputs = slices.Grow(p.outputs[:0], len(values))[:len(values)]
		encoded := inputs(start, end)
		p.network.Predict(encoded, p.outputs, gates)
		p.model.decode(p.outputs, values)
		if at := slices.IndexFunc(values, overflows); at >= 0 {
			return nil, fmt.Errorf("row %d: %w", start+at/width+1, ErrOverflow)
		}
		if err := p.addExtras(answer, start, end, encoded); err != nil {
			return nil, err
		}
	}
	return answer, nil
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

// rawTable returns raw rows as a table.
func rawTable[T float32 | float64](inputs []dataset.Input, rows [][]T) *dataset.Table {
	t := &dataset.Table{Rows: len(rows), Columns: make([]dataset.Column, len(inputs))}
	for j, in := range inputs {
		column := dataset.Column{Name: in.Name, Type: in.Type, Origin: in.Origin, Offset: in.Offset, Values: make([]float32, len(rows))}
		known := float64(len(in.Categories))
		if in.Type == dataset.Category {
			// Joined and lengthened, the known labels make one that is none of them.
			column.Categories = append(slices.Clip(in.Categories), strings.Join(in.Categories, "")+"?")
		}
		for i, row := range rows {
			v := float64(row[j])
			if in.Type == dataset.Category && !math.IsNaN(v) && (v < 0 || v > known || v != math.Trunc(v)) {
				v = known
			}
			if past := v - in.Offset; math.Abs(past) < math.Abs(v) { // or else it is measured from the offset already
				v = past
			}
			column.Values[i] = float32(v)
		}
		t.Columns[j] = column
	}
	return t
}
