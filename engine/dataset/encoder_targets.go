package dataset

import (
	"math"
	"slices"
)

// targetLimit keeps the square of a scaled target finite.
const targetLimit = 1e18

// FitOutput describes a target: the classes of a category, or the mean and
// deviation of numbers over the given rows.
func FitOutput(column *Column, rows []int32) Output {
	if column.Type == Category {
		return Output{Name: column.Name, Classes: column.Categories}
	}
	var s spread
	s.measure(column.Values, rows)
	o := Output{Name: column.Name, Mean: s.mean + column.Offset, Deviation: float32(s.deviation)}
	if s.low == s.high || o.Deviation == 0 {
		o.Deviation = 1
	}
	return o
}

// Targets are the target columns of a table, on a network's own scale. They
// are safe for concurrent use.
type Targets struct {
	outputs []Output
	cells   [][]float32
	means   []float32 // on the scale of the cells
	classOf []int     // by the column's category; -1 if the network lacks it
}

// NewTargets finds the column of each output in t. There must be one output
// with classes, or any number without.
func NewTargets(outputs []Output, t *Table) (*Targets, error) {
	targets := &Targets{outputs: outputs}
	for _, o := range outputs {
		want := Number
		if len(o.Classes) > 0 {
			want = Category
		}
		column, err := t.Column(o.Name)
		if err == nil {
			column, err = column.as(want, t.Rows)
		}
		if err != nil {
			return nil, err
		}
		targets.cells = append(targets.cells, column.Values)
		targets.means = append(targets.means, float32(o.Mean-column.Offset))
		classes := make(map[string]int, len(o.Classes))
		for class, label := range o.Classes {
			classes[label] = class + 1
		}
		for _, label := range column.Categories {
			targets.classOf = append(targets.classOf, classes[label]-1)
		}
	}
	return targets, nil
}

// Known returns the rows in which every target has a value.
func (t *Targets) Known() []int32 { return KnownRows(t.cells...) }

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
// class among zeros, or standardised numbers. A class that the outputs lack is all zeros.
func (t *Targets) Encode(rows []int32, y []float32) {
	width := OutputWidth(t.outputs)
	if len(t.outputs[0].Classes) > 0 {
		clear(y[:len(rows)*width])
		for i, row := range rows {
			if class := t.classOf[int(t.cells[0][row])]; class >= 0 {
				y[i*width+class] = 1
			}
		}
		return
	}
	for j, o := range t.outputs {
		for i, row := range rows {
			y[i*width+j] = within((t.cells[j][row]-t.means[j])/o.Deviation, targetLimit)
		}
	}
}
