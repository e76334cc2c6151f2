package model

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset"
)

// RawTable returns rows, as [Predictor.PredictRaw] takes them, as a table of one series. The model must be tabular.
func RawTable[T float32 | float64](m *Model, rows [][]T) (*dataset.Table, error) {
	var columns []dataset.Input
	for _, s := range m.Sources() {
		columns = append(columns, dataset.Input{Name: s.Name, Type: s.Type, Categories: s.Categories, Origin: s.Origin, Offset: s.Offset})
	}
	if err := checkWidths(rows, len(columns)); err != nil {
		return nil, err
	}
	t := rawTable(columns, rows)
	for _, series := range m.seriesWanted() {
		t.Columns = append(t.Columns, dataset.Column{Name: series.Name, Type: series.Type, Categories: []string{"0"}, Values: make([]float32, t.Rows)})
	}
	return t, nil
}

func checkWidths[T any](rows [][]T, width int) error {
	for i, row := range rows {
		if len(row) != width {
			return fmt.Errorf("inputs[%d] has %d values, but the network takes %d", i, len(row), width)
		}
	}
	return nil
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
