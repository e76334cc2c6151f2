package diagnose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// Importance is measured within a fixed amount of work, by using fewer rows,
// and then by skipping the columns with the least weight.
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

// A span is the network inputs that come from one column.
type span struct {
	column     string
	start, end int
	weight     float64
}

// permutationImportance is that of Breiman, "Random Forests" (2001), over the columns of m.
func permutationImportance(ctx context.Context, predictor *nn.Predictor, m *model.Model, sample dataset.Patterns) ([]Importance, error) {
	order := random.New(0).Perm(sample.Len()) // so that any prefix is a random sample
	outputs := make([]float32, len(sample.Y))
	var rowWork int
	for layer := range m.Network.Layers() {
		rowWork += len(layer.Weights)
	}
	spans := columnSpans(m)
	rows := min(max(importanceWork/rowWork/len(spans), importanceRows), len(order))
	spans = spans[:min(max(importanceWork/rowWork/rows, importanceColumns), len(spans))]

	var x, y []float32
	for _, row := range order[:rows] {
		x = append(x, sample.Input(row)...)
		y = append(y, sample.Target(row)...)
	}
	meanError := func() float64 {
		predictor.Predict(x, outputs[:len(y)], nil)
		return model.SquaredError(outputs, y) / float64(rows)
	}
	// permute gives each row the column's cell from the row that is offset further on.
	permute := func(s span, offset int) {
		for i := range rows {
			copy(x[i*sample.Inputs+s.start:], sample.Input(order[(i+offset)%len(order)])[s.start:s.end])
		}
	}
	intact := meanError()
	var importance []Importance
	for _, s := range spans {
		if err := compute.Yield(ctx); err != nil {
			return nil, err
		}
		permute(s, 1)
		increase := meanError() - intact
		permute(s, 0)
		if math.IsNaN(increase) || math.IsInf(increase, 0) {
			return nil, model.ErrOverflow
		}
		importance = append(importance, Importance{Column: s.column, Increase: increase})
	}
	slices.SortStableFunc(importance, func(a, b Importance) int { return cmp.Compare(b.Increase, a.Increase) })
	return importance, nil
}

// columnSpans returns the columns, those with the most weight in the first layers first.
func columnSpans(m *model.Model) []span {
	var spans []span
	var start int
	for _, in := range m.Inputs {
		s := span{column: in.Name, start: start, end: start + in.Width()}
		for _, expert := range m.Network.Experts {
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
