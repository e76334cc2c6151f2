package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// MaxWindow is the most rows in a window.
const MaxWindow = 4096

// OutlierRatio is how many times its column's usual size a number may be, and still
// count towards the unit of the integer export. One glitch would otherwise round the rest to 0.
const OutlierRatio = 1000

// A Summary is one figure about the numbers in a window. Missing cells are
// passed over, and the summary is missing where all of them are.
type Summary string

// The summaries.
const (
	Mean      Summary = "mean"
	Deviation Summary = "deviation" // the standard deviation, dividing by the count
	Min       Summary = "min"
	Max       Summary = "max"
	Change    Summary = "change" // the last number less the first
	Step      Summary = "step"   // the mean size of the change from one number to the next, which grows with frequency
)

// Summaries lists every summary.
func Summaries() []Summary { return []Summary{Mean, Deviation, Min, Max, Change, Step} }

// A Window is a row and those before it in its series.
type Window struct {
	// How many rows it has in all. The first rows of a series have fewer.
	Rows int `json:"rows"`
	// The column that tells one series from another, if there are several.
	Series string `json:"series,omitempty"`
	// mean, deviation, min, max, change or step. Without one, the input is the row's own cell.
	Summary Summary `json:"summary,omitempty"`
	// The column of numbers that is summarised.
	Column string `json:"column,omitempty"`
	// Taken from each of its numbers first.
	Offset float64 `json:"offset,omitempty"`
	// How the table spelt its cells.
	Format Format `json:"format,omitzero"`
	// The largest size of its numbers, less the offset and outliers aside. It sets their unit in the integer export.
	Largest float32 `json:"largest,omitempty"`
}

// Name returns what the column of w's summary is called.
func (w *Window) Name() string { return fmt.Sprintf("%s(%s, %d)", w.Summary, w.Column, w.Rows) }

// Summarised reports whether in is a summary of a column, and not the column itself.
func (in *Input) Summarised() bool { return in.Window.Summary != "" }

// Source returns the column of a raw row that in is computed from.
func (in *Input) Source() Wanted {
	if w := &in.Window; in.Summarised() {
		return Wanted{Name: w.Column, Type: Number, Offset: w.Offset, Format: w.Format}
	}
	return Wanted{Name: in.Name, Type: in.Type, Categories: in.Categories, Origin: in.Origin, Offset: in.Offset, Format: in.Format}
}

// Sources returns the columns of a raw row, in the order that inputs first read them, and the place among them of each input's.
func Sources(inputs []Input) (sources []Wanted, places []int) {
	placeOf := make(map[string]int, len(inputs))
	for i := range inputs {
		source := inputs[i].Source()
		place, known := placeOf[source.Name]
		if !known {
			place, placeOf[source.Name] = len(sources), len(sources)
			sources = append(sources, source)
		}
		places = append(places, place)
	}
	return sources, places
}

// WindowOf returns the rows and the series of the window that inputs share. Without one, Rows is 0.
func WindowOf(inputs []Input) Window {
	for i := range inputs {
		if w := &inputs[i].Window; w.Rows > 0 {
			return Window{Rows: w.Rows, Series: w.Series}
		}
	}
	return Window{}
}

// ValidateWindows reports whether inputs agree on their window, and on the columns that they share.
func ValidateWindows(inputs []Input) error {
	shared := WindowOf(inputs)
	if shared.Rows == 0 {
		return nil
	}
	sources, places := Sources(inputs)
	for i := range inputs {
		w, own, first := &inputs[i].Window, inputs[i].Source(), sources[places[i]]
		switch {
		case w.Rows > 0 && (w.Rows != shared.Rows || w.Series != shared.Series):
			return fmt.Errorf("inputs[%d].window must have the rows and the series of the other inputs", i)
		case own.Name == shared.Series:
			return fmt.Errorf("inputs[%d] reads the series %q, which is no input", i, own.Name)
		case own.Type != first.Type || own.Offset != first.Offset || own.Format.Mark != first.Format.Mark:
			return fmt.Errorf("inputs[%d] must read column %q with the type, offset and format of the inputs before it", i, own.Name)
		case w.Summary != "" && slices.ContainsFunc(sources, func(s Wanted) bool { return s.Name == inputs[i].Name }):
			return fmt.Errorf("inputs[%d].name %q is that of a column; give the summary another", i, inputs[i].Name)
		}
	}
	return nil
}

func (w *Window) validate(in *Input) error {
	switch {
	case w.Rows == 0 && w.Series == "" && w.Summary == "" && w.Column == "":
		return nil
	case w.Rows < 2 || w.Rows > MaxWindow:
		return fmt.Errorf("rows must be from 2 to %d; got %d", MaxWindow, w.Rows)
	case (w.Summary == "") != (w.Column == ""):
		return errors.New("summary and column go together; give both, or neither for the row's own cell")
	case w.Summary == "":
		return nil
	case !slices.Contains(Summaries(), w.Summary):
		return fmt.Errorf("summary must be mean, deviation, min, max, change or step; got %.60q", w.Summary)
	case in.Type != Number || in.Offset != 0 || in.Format.Mark != 0:
		return errors.New("summary makes the input a number, whose offset and format belong in the window")
	case !allFinite(float32(w.Offset), w.Format.Mark, w.Largest):
		return errors.New("offset and largest must be finite")
	}
	return nil
}

// Windows returns a window like w for each summary of c, a column of numbers.
func (c *Column) Windows(w Window) (windows []Window) {
	w.Column, w.Offset, w.Format, w.Largest = c.Name, c.Offset, c.Format, largest(c.Values)
	for _, w.Summary = range Summaries() {
		windows = append(windows, w)
	}
	return windows
}

// largest returns the greatest size among values, outliers aside.
func largest(values []float32) (size float32) {
	const sample, percentile = 4096, 99
	var sizes []float64
	for _, v := range appendSample(nil, values, sample) {
		if v != 0 && allFinite(v) {
			sizes = append(sizes, math.Abs(float64(v)))
		}
	}
	limit := float64(math.MaxFloat32)
	if slices.Sort(sizes); len(sizes) > 0 {
		limit = min(limit, OutlierRatio*sizes[(len(sizes)-1)*percentile/100])
	}
	for _, v := range values {
		if v = max(v, -v); v > size && float64(v) <= limit {
			size = v
		}
	}
	return size
}

// Series returns the rows of each series, in order. Rows with the same cell in
// the named column are one series, wherever they stand; with no name, all are.
func (t *Table) Series(name string) ([][]int32, error) {
	seriesOf, count := func(int) int { return 0 }, 1
	if name != "" {
		column, err := t.Column(name)
		if err == nil {
			column, err = column.as(Category, t.Rows)
		}
		if err != nil {
			return nil, err
		}
		count += len(column.Categories)
		seriesOf = func(row int) int {
			if isGap(column.Values[row]) {
				return 0
			}
			return 1 + int(column.Values[row])
		}
	}
	series := make([][]int32, count)
	for row := range t.Rows {
		series[seriesOf(row)] = append(series[seriesOf(row)], int32(row))
	}
	return slices.DeleteFunc(series, func(rows []int32) bool { return rows == nil }), nil
}

// Summarise returns t with a column for each of inputs that is a summary, and that t lacks.
func (t *Table) Summarise(inputs []Input) (*Table, error) {
	window := WindowOf(inputs)
	if window.Rows == 0 {
		return t, nil
	}
	names := t.names()
	lacking := slices.DeleteFunc(slices.Clone(inputs), func(in Input) bool { return !in.Summarised() || slices.Contains(names, in.Name) })
	if len(lacking) == 0 {
		return t, nil
	}
	if err := checkShape(t.Rows, len(t.Columns)+len(lacking)); err != nil {
		return nil, fmt.Errorf("with the summaries of its windows, %w", err)
	}
	series, err := t.Series(window.Series)
	if err != nil {
		return nil, err
	}
	sources, places := Sources(lacking)
	added, summariesOf := make([]Column, len(lacking)), make([][]summaryColumn, len(sources))
	for i, in := range lacking {
		added[i] = Column{Name: in.Name, Type: Number, Holds: Number, Values: make([]float32, t.Rows)}
		summariesOf[places[i]] = append(summariesOf[places[i]], summaryColumn{slices.Index(Summaries(), in.Window.Summary), &added[i]})
	}
	for i, source := range sources {
		column, err := t.Column(source.Name)
		if err == nil {
			column, err = column.Like(source).as(Number, t.Rows)
		}
		if err != nil {
			return nil, err
		}
		slide(column.Values, column.Offset-source.Offset, series, window.Rows, summariesOf[i])
	}
	summarised := *t
	summarised.Columns = slices.Concat(t.Columns, added)
	return &summarised, nil
}
