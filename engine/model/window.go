package model

import "github.com/netbreed/netbreed/engine/dataset"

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
