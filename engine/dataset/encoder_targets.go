package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/internal/indices"
)

// targetLimit keeps the square of a scaled target finite.
const targetLimit = 1e18

// FitOutput describes a target from the given rows: the classes of a category,
// or the mean, deviation and sign of numbers. With a unit above 0, numbers are
// put on a logarithmic scale first.
func FitOutput(column *Column, rows []int32, unit float32) Output {
	if column.Type == Category {
		return Output{Name: column.Name, Classes: column.Categories}
	}
	o := Output{Name: column.Name, Unit: unit}
	var s spread
	s.measure(column.Values, rows)
	switch {
	case float64(s.low)+column.Offset >= 0:
		o.Sign = 1
	case float64(s.high)+column.Offset <= 0:
		o.Sign = -1
	}
	cells, offset := o.cells(column)
	if unit > 0 {
		s.measure(cells, rows)
	}
	o.Mean, o.Deviation = s.mean+offset, float32(s.deviation)
	if s.low == s.high || o.Deviation == 0 {
		o.Deviation = 1
	}
	return o
}

// cells returns the numbers of column on o's scale, less offset.
func (o *Output) cells(column *Column) (cells []float32, offset float64) {
	if o.Unit == 0 {
		return column.Values, column.Offset
	}
	cells = make([]float32, len(column.Values))
	for row, v := range column.Values {
		cells[row] = float32(o.transform(float64(v) + column.Offset))
	}
	return cells, 0
}

// Targets are the target columns of a table, on a network's own scale. They
// are safe for concurrent use.
type Targets struct {
	// Weights say how much each row of the table counts for in a score. Nil: all alike.
	Weights []float32

	outputs []Output
	cells   [][]float32 // numbers, or places among the output's classes or labels: -1 if it lacks one
	means   []float32   // on the scale of the cells
}

// NewTargets finds the column of each output in t. There must be one output
// with classes, or any number without.
func NewTargets(outputs []Output, t *Table) (*Targets, error) {
	targets := &Targets{outputs: outputs}
	for _, o := range outputs {
		want := Category
		if o.Numeric() {
			want = Number
		}
		column, err := t.Column(o.Name)
		if err == nil {
			column, err = column.as(want, t.Rows)
		}
		if err != nil {
			return nil, err
		}
		cells, offset := o.cells(column)
		if want == Category {
			cells = places(column, slices.Concat(o.Classes, o.Labels))
		}
		if row := slices.Index(cells, -1); len(o.Labels) > 0 && row >= 0 {
			return nil, fmt.Errorf("column %.80q holds %.80q, but the network knows only %q", o.Name, column.Categories[int(column.Values[row])], o.Labels)
		}
		targets.cells = append(targets.cells, cells)
		targets.means = append(targets.means, float32(o.Mean-offset))
	}
	return targets, nil
}

// places returns the place among labels of each cell of a category, or -1.
func places(column *Column, labels []string) []float32 {
	if slices.Equal(column.Categories, labels) {
		return column.Values
	}
	placeOf := make(map[string]int, len(labels))
	for place, label := range labels {
		placeOf[column.Format.key(label)] = place + 1
	}
	for place, label := range labels { // a label as it is spelt comes first
		placeOf[label] = place + 1
	}
	byCategory := make([]float32, len(column.Categories))
	for i, label := range column.Categories {
		byCategory[i] = float32(cmp.Or(placeOf[label], placeOf[column.Format.key(label)]) - 1)
	}
	cells := slices.Clone(column.Values)
	for row, v := range cells {
		if !isGap(v) {
			cells[row] = byCategory[int(v)]
		}
	}
	return cells
}

// Known returns the rows in which every target has a value.
func (t *Targets) Known() []int32 { return KnownRows(t.cells...) }

// WeightsOf returns the weight of each of rows, or nil if all count alike.
func (t *Targets) WeightsOf(rows []int32) []float32 { return indices.Pick(t.Weights, 1, rows) }

// KnownRows returns the rows in which each of columns has a finite value.
func KnownRows(columns ...[]float32) []int32 {
	rows := make([]int32, 0, len(columns[0]))
	for row := range int32(len(columns[0])) {
		if !slices.ContainsFunc(columns, func(cells []float32) bool { return !(math.Abs(float64(cells[row])) <= math.MaxFloat32) }) {
			rows = append(rows, row)
		}
	}
	return rows
}

// Encode writes the targets of known rows to y, row after row: a 1 for the
// class among zeros, 0 or 1 for each label, or numbers that are transformed and
// standardised. A class that the outputs lack is all zeros.
func (t *Targets) Encode(rows []int32, y []float32) {
	width := OutputWidth(t.outputs)
	if len(t.outputs[0].Classes) > 0 {
		clear(y[:len(rows)*width])
		for i, row := range rows {
			if class := int(t.cells[0][row]); class >= 0 {
				y[i*width+class] = 1
			}
		}
		return
	}
	for j, o := range t.outputs {
		deviation := cmp.Or(o.Deviation, 1)
		for i, row := range rows {
			y[i*width+j] = within((t.cells[j][row]-t.means[j])/deviation, targetLimit)
		}
	}
}

// Weigh reads a column as the weight of each row of its table, and returns those of rows that have some.
func Weigh(column *Column, rows []int32) (weights []float32, weighty []int32, err error) {
	if column.holds() != Number {
		return nil, nil, fmt.Errorf("data.weight %.80q must hold numbers", column.Name)
	}
	weights = make([]float32, len(column.Values))
	for _, row := range rows {
		switch weights[row] = float32(float64(column.Values[row]) + column.Offset); {
		case isGap(weights[row]):
			return nil, nil, fmt.Errorf("data.weight %.80q is empty in row %d; give every row a weight, or 0 to leave it out", column.Name, row+1)
		case weights[row] < 0 || !allFinite(weights[row]):
			return nil, nil, fmt.Errorf("data.weight %.80q must be 0 or more; got %g in row %d", column.Name, weights[row], row+1)
		case weights[row] > 0:
			weighty = append(weighty, row)
		}
	}
	if len(weighty) == 0 {
		return nil, nil, fmt.Errorf("data.weight %.80q is 0 in every row that has a target", column.Name)
	}
	return weights, weighty, nil
}
