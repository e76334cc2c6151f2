package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
)

// A Range is what training saw of an input.
type Range struct {
	// The column's name.
	Name string `json:"name"`
	// The lowest value of a number, less any offset, or of a date, in days since its origin.
	Low float32 `json:"low,omitempty"`
	// The highest.
	High float32 `json:"high,omitempty"`
	// Whether any cell was missing.
	Gaps bool `json:"gaps,omitempty"`
	// The commonest of a column's categories.
	Mode string `json:"mode,omitempty"`
	// Sixteen evenly spaced values, less the share that was missing, which explanations compare a row with. A category is its index, or -1.
	Quantiles []float32 `json:"quantiles,omitempty"`
}

// MeasureRanges returns the range of each input over the given rows of t.
func MeasureRanges(inputs []dataset.Input, t *dataset.Table, rows []int32) []Range {
	ranges := make([]Range, len(inputs))
	for i, column := range ColumnsOf(inputs, t) {
		r := Range{Name: inputs[i].Name, Low: math.MaxFloat32, High: -math.MaxFloat32}
		cells, shift := cellsOf(&inputs[i], column, t.Rows)
		for _, row := range rows {
			if v := cells[row] + shift; math.IsNaN(float64(v)) {
				r.Gaps = true
			} else if v < r.Low || v > r.High {
				r.Low, r.High = max(min(r.Low, v), -math.MaxFloat32), min(max(r.High, v), math.MaxFloat32)
			}
		}
		if r.Low > r.High || inputs[i].Type == dataset.Category {
			r.Low, r.High = 0, 0
		}
		if inputs[i].Type == dataset.Category && column.Holds == dataset.Category {
			r.Mode = mode(column, rows)
		}
		r.Quantiles = quantiles(&inputs[i], column, cells, shift, rows)
		ranges[i] = r
	}
	return ranges
}

// mode returns the commonest category in the given rows, or "" if all are missing.
func mode(c *dataset.Column, rows []int32) (commonest string) {
	counts, most := make([]int, len(c.Categories)), 0
	for _, row := range rows {
		if v := c.Values[row]; !math.IsNaN(float64(v)) {
			if counts[int(v)]++; counts[int(v)] > most {
				commonest, most = c.Categories[int(v)], counts[int(v)]
			}
		}
	}
	return commonest
}

// ColumnsOf returns the column of each input, in a table that an encoder has accepted.
func ColumnsOf(inputs []dataset.Input, t *dataset.Table) []*dataset.Column {
	columns := make([]*dataset.Column, len(inputs))
	at := 0
	for i := range inputs {
		// Columns usually come in the order of the inputs, which saves a search for each.
		if next := slices.IndexFunc(t.Columns[at:], func(c dataset.Column) bool { return c.Name == inputs[i].Name }); next >= 0 {
			at += next
			columns[i] = &t.Columns[at]
		} else {
			columns[i], _ = t.Column(inputs[i].Name)
		}
	}
	return columns
}

// cellsOf returns the cells of an input's column, and what to add to them to be on the input's scale.
func cellsOf(in *dataset.Input, column *dataset.Column, rows int) (cells []float32, shift float32) {
	if column.Values == nil {
		return slices.Repeat([]float32{float32(math.NaN())}, rows), 0
	}
	return column.Values, in.Shift(column)
}

func (m *Model) validateRanges() error {
	if len(m.Ranges) > 0 && !slices.EqualFunc(m.Ranges, m.Inputs, func(r Range, in dataset.Input) bool { return r.Name == in.Name && r.Low <= r.High }) {
		return fmt.Errorf("ranges must name each of the %d inputs in order, with low at most high; or leave them out", len(m.Inputs))
	}
	return nil
}
