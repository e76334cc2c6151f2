package problem

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
)

// resolveWindow checks o's window, and finds the series that it slides along.
func (p *Problem) resolveWindow(o *Options) (err error) {
	if p.start != nil {
		before := p.start.Model.Window()
		if o.Window != nil && *o.Window != before.Rows {
			return errors.New("data.window cannot differ from that of network.from; leave it out")
		}
		if before.Rows > 0 {
			o.Window, o.Series = new(before.Rows), cmp.Or(o.Series, before.Series)
		}
	}
	if o.Series != "" {
		column, err := p.column("series", o.Series)
		if err != nil {
			return err
		}
		if o.Series = column.Name; slices.Contains(o.Target, o.Series) {
			return fmt.Errorf("data.series %q is the target; name the column that tells one recording from another", o.Series)
		}
	}
	switch {
	case o.Window == nil && o.Series != "":
		p.warnf("data.series has no effect without data.window")
		return nil
	case o.Window == nil:
		return nil
	case *o.Window < 2 || *o.Window > dataset.MaxWindow:
		return fmt.Errorf("data.window must be from 2 to %d rows; got %d", dataset.MaxWindow, *o.Window)
	}
	if p.series, err = p.table.Series(o.Series); err != nil {
		return fmt.Errorf("data.series: %w", err)
	}
	if longest := longest(p.series); *o.Window > longest {
		return fmt.Errorf("data.window is %d rows, but the longest series has %d; shorten the window", *o.Window, longest)
	}
	p.window = dataset.Window{Rows: *o.Window, Series: o.Series}
	return nil
}

func longest(series [][]int32) (rows int) {
	for _, s := range series {
		rows = max(rows, len(s))
	}
	return rows
}

// summarise adds the summaries of each number to p's table, each after its
// column. From there on they are columns like any other.
func (p *Problem) summarise(o *Options) error {
	if o.Window == nil {
		return nil
	}
	var summaries []dataset.Input
	for _, column := range p.candidates(o) {
		if column.Type != dataset.Number || column.Name == *o.Time || isCounter(column, p.series) {
			continue
		}
		for _, w := range column.Windows(p.window) {
			summaries = append(summaries, dataset.Input{Name: w.Name(), Window: p.start.readsLike(w)})
		}
	}
	if len(summaries) == 0 {
		return errors.New("data.window summarises columns of numbers, and no input is one; leave it out")
	}
	p.summaries = make(map[string]dataset.Window, len(summaries))
	for _, in := range summaries {
		p.summaries[in.Name] = in.Window
	}
	for _, column := range p.table.Columns {
		if _, taken := p.summaries[column.Name]; taken {
			return fmt.Errorf("data.window: column %q has the name of a summary; rename it", column.Name)
		}
	}
	summarised, err := p.table.Summarise(summaries)
	if err != nil {
		return fmt.Errorf("data.window: %w", err)
	}
	added := summarised.Columns[len(p.table.Columns):]
	columns := make([]dataset.Column, 0, len(summarised.Columns))
	for _, column := range p.table.Columns {
		columns = append(columns, column)
		for ; len(added) > 0 && p.summaries[added[0].Name].Column == column.Name; added = added[1:] {
			columns = append(columns, added[0])
		}
	}
	p.table.Columns = columns
	return nil
}

// readsLike returns w with the offset and the format in which the warm start reads its column, if it does.
func (s *WarmStart) readsLike(w dataset.Window) dataset.Window {
	if s == nil {
		return w
	}
	for _, source := range s.Model.Sources() {
		if source.Name == w.Column {
			w.Offset, w.Format = source.Offset, source.Format
		}
	}
	return w
}

// rawColumns returns the columns that may be inputs, less the summaries. A summary
// that predicts the target is the purpose of a window, and not target leakage.
func (p *Problem) rawColumns() []*dataset.Column {
	return slices.DeleteFunc(slices.Clone(p.columns), func(c *dataset.Column) bool { _, summary := p.summaries[c.Name]; return summary })
}

// SummaryMemory returns at most how many bytes o's window adds to t.
func (o *Options) SummaryMemory(t *dataset.Table) (bytes int64) {
	for i := range t.Columns {
		if o.Window != nil && t.Columns[i].Type == dataset.Number && !slices.Contains(o.Ignore, t.Columns[i].Name) {
			bytes += 4 * int64(t.Rows) * int64(len(dataset.Summaries()))
		}
	}
	return bytes
}

// A windowing is how the columns of a table come from the rows of a log.
type windowing struct {
	window    dataset.Window            // its rows and series; zero without one
	summaries map[string]dataset.Window // by the name of their column
}

// setWindows records in each of inputs which window, column and summary it comes from.
func (w *windowing) setWindows(inputs []dataset.Input) []dataset.Input {
	for i := range inputs {
		inputs[i].Window = w.window
		if summary, ok := w.summaries[inputs[i].Name]; ok {
			inputs[i].Window = summary
		}
	}
	return inputs
}

// checkWindow checks that an input that was fitted elsewhere means the same summary as the column of its name.
func (w *windowing) checkWindow(in *dataset.Input) error {
	ours := w.summaries[in.Name]
	if in.Summarised() && (ours.Summary != in.Window.Summary || ours.Column != in.Window.Column || ours.Offset != in.Window.Offset) {
		return fmt.Errorf("the network reads the %s of column %q over %d rows, which data does not give", in.Window.Summary, in.Window.Column, in.Window.Rows)
	}
	return nil
}
