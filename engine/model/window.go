package model

import (
	"fmt"

	"github.com/netbreed/netbreed/engine/dataset"
)

// Window returns how many rows m reads together, and the column of their series. Rows is 0 if m reads each alone.
func (m *Model) Window() dataset.Window { return dataset.WindowOf(m.Inputs) }

// Sources returns the columns of a raw row, in order. Under a window, several inputs may read one.
func (m *Model) Sources() []dataset.Wanted {
	sources, _ := dataset.Sources(m.Inputs)
	return sources
}

// seriesWanted returns the column that tells m's series apart, if m has summaries that need it.
func (m *Model) seriesWanted() []dataset.Wanted {
	if series := m.Window().Series; series != "" && m.Summaries() > 0 {
		return []dataset.Wanted{{Name: series, Type: dataset.Category}}
	}
	return nil
}

// Summaries counts the inputs that are summaries of a window.
func (m *Model) Summaries() (count int) {
	for i := range m.Inputs {
		if m.Inputs[i].Summarised() {
			count++
		}
	}
	return count
}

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
