package export

import (
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
)

// summaries are those that the exports compute, in the order of their codes from 1.
func summaries() []dataset.Summary {
	return []dataset.Summary{dataset.Mean, dataset.Deviation, dataset.Min, dataset.Max, dataset.Change, dataset.Step}
}

// A window turns a raw row, and the rows before it, into a value for each of a model's inputs.
type window struct {
	Rows    int
	columns []int // the raw inputs that are summarised
	// For each value: the code of its summary and its place in columns, or 0 and its raw input.
	codes, places []int
	reading       reading // of columns
}

// Columns returns how many raw inputs w keeps the past of.
func (w *window) Columns() int { return len(w.columns) }

// describeWindow returns nil if inputs have no window.
func describeWindow(inputs []dataset.Input) *window {
	w := &window{Rows: dataset.WindowOf(inputs).Rows}
	if w.Rows == 0 {
		return nil
	}
	sources, places := dataset.Sources(inputs)
	for i, place := range places {
		if inputs[i].Summarised() {
			if !slices.Contains(w.columns, place) {
				w.columns = append(w.columns, place)
				w.reading.add(sources[place].Format.Mark, sources[place].Offset)
			}
			place = slices.Index(w.columns, place)
		}
		w.codes, w.places = append(w.codes, 1+slices.Index(summaries(), inputs[i].Window.Summary)), append(w.places, place)
	}
	w.reading.compact()
	return w
}

// slide returns the values that w makes of the raw row in.
func (p *program) slide(c *computation, in place) place {
	w := c.window
	if p.Window = w; w == nil || w.Columns() == 0 {
		return in
	}
	p.table(placeTable("window_columns", w.columns))
	p.table(placeTable("value_summaries", w.codes))
	p.table(placeTable("value_places", w.places))
	if p.Integer {
		p.tabulateIntegerMarks("window_", w.reading, c.integer.summarised(w))
	} else {
		p.tabulateReading("window_", w.reading)
	}
	values := p.buffer("values", len(w.codes), p.Integer)
	p.call("slide", "s", values, in, len(w.codes))
	return values
}

func placeTable(name string, places []int) *table {
	values := make([]int32, len(places))
	for i, place := range places {
		values[i] = int32(place)
	}
	return indexTable(name, slices.Max(places), values)
}

// stateBytes returns the size of what a caller of the C export keeps for each series.
func (p *program) stateBytes() int {
	if p.Window == nil {
		return 0
	}
	const counters = 4
	return 4*p.Window.Rows*p.Window.Columns() + counters
}
