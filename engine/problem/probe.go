package problem

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// Importance is measured within a fixed amount of work. Rows give way first,
// and then the columns with the least weight.
const (
	importanceWork    = 6e8 // multiplications
	importanceRows    = 64  // at the least
	importanceColumns = 20  // at the least
)

// An Importance says how much a network relies on a column.
type Importance struct {
	// The column's name.
	Column string `json:"column"`
	// How far the error rises when the column's cells are shuffled among a sample of rows.
	Increase float64 `json:"increase"`
}

// A probe runs a network on a sample of rows.
type probe struct {
	model     *model.Model
	predictor *nn.Predictor
	sample    dataset.Patterns
	order     []int // of the sample's rows: shuffled, so that any first few are fair
	outputs   []float32
}

func newProbe(k *kernel.Set, mod *model.Model, sample dataset.Patterns) *probe {
	return &probe{
		model:     mod,
		predictor: nn.NewPredictor(k, mod.Network),
		sample:    sample,
		order:     random.New(0, assessStream).Perm(sample.Len()),
		outputs:   make([]float32, len(sample.Y)),
	}
}

// A span is the network inputs that come from one column.
type span struct {
	column     string
	start, end int
	weight     float64
}

func (p *probe) importance(ctx context.Context) ([]Importance, error) {
	var rowWork int
	for layer := range p.model.Network.Layers() {
		rowWork += len(layer.Weights)
	}
	spans := p.spans()
	rows := min(max(importanceWork/rowWork/len(spans), importanceRows), len(p.order))
	spans = spans[:min(max(importanceWork/rowWork/rows, importanceColumns), len(spans))]

	var x, y []float32
	for _, row := range p.order[:rows] {
		x = append(x, p.sample.Input(row)...)
		y = append(y, p.sample.Target(row)...)
	}
	meanError := func() float64 {
		p.predictor.Predict(x, p.outputs[:len(y)], nil)
		return model.SquaredError(p.outputs, y) / float64(rows)
	}
	// borrow gives each row the column's cell from the row that is offset further on.
	borrow := func(s span, offset int) {
		for i := range rows {
			copy(x[i*p.sample.Inputs+s.start:], p.sample.Input(p.order[(i+offset)%len(p.order)])[s.start:s.end])
		}
	}
	intact := meanError()
	var importance []Importance
	for _, s := range spans {
		if err := compute.Yield(ctx); err != nil {
			return nil, err
		}
		borrow(s, 1)
		increase := meanError() - intact
		borrow(s, 0)
		if math.IsNaN(increase) || math.IsInf(increase, 0) {
			return nil, model.ErrOverflow
		}
		importance = append(importance, Importance{Column: s.column, Increase: increase})
	}
	slices.SortStableFunc(importance, func(a, b Importance) int { return cmp.Compare(b.Increase, a.Increase) })
	return importance, nil
}

// spans returns the columns, those with the most weight in the first layers first.
func (p *probe) spans() []span {
	var spans []span
	var start int
	for _, in := range p.model.Inputs {
		s := span{column: in.Name, start: start, end: start + in.Width()}
		for _, expert := range p.model.Network.Experts {
			for node := range expert[0].Nodes() {
				for _, w := range expert[0].Row(node)[s.start:s.end] {
					s.weight += float64(w) * float64(w)
				}
			}
		}
		spans = append(spans, s)
		start = s.end
	}
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(b.weight, a.weight) })
	return spans
}

// chanceWarning speaks up if score leads the baseline by less than two standard
// errors. The sample shows how much that lead varies from row to row.
func (p *probe) chanceWarning(guess []float32, score, baseline *model.Score) string {
	const rout = 10 // a lead of so many times needs no statistics, which a few rows would fail
	if score == nil || rout*score.Error < baseline.Error {
		return ""
	}
	p.predictor.Predict(p.sample.X, p.outputs, nil)
	var sum, squares float64
	for i := range p.sample.Len() {
		lead := model.SquaredError(guess, p.sample.Target(i)) - model.SquaredError(p.outputs[i*len(guess):], p.sample.Target(i))
		sum, squares = sum+lead, squares+lead*lead
	}
	n := float64(p.sample.Len())
	variance := max(squares-sum*sum/n, 0) / max(n-1, 1)
	if baseline.Error-score.Error > 2*math.Sqrt(variance/float64(score.Rows)) {
		return ""
	}
	return fmt.Sprintf("the network is no better than the baseline, within chance: its error on %d held-out rows is %.3g, against %.3g with no inputs at all",
		score.Rows, score.Error, baseline.Error)
}
