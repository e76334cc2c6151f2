package plot

import "slices"

// Progress shows errors falling as a job goes on.
type Progress struct {
	Title, Note    string
	XLabel, YLabel string
	Steps          []float64
	// Series are drawn with the first on top. One that has no finite value, or
	// that would lie hidden under the first, is left out.
	Series []Series
}

// A Series has one value for each step.
type Series struct {
	Name   string
	Values []float64
}

func (f Progress) draw(s *sheet) {
	s.heading(f.Title, f.Note)
	var keys []key
	var lines [][]Point
	var xs, ys []float64
	for i, series := range f.Series {
		line := envelope(f.Steps, series.Values)
		steps, values, _ := coordinates(line)
		if spanOf(steps).empty() || spanOf(values).empty() || len(lines) > 0 && slices.Equal(line, lines[0]) {
			continue
		}
		style := pen(s.colour(i), 1.1)
		if i == 0 {
			style.Width = 2
		}
		keys = append(keys, key{name: series.Name, pen: style})
		lines = append(lines, line)
		xs = append(xs, steps...)
		ys = append(ys, values...)
	}
	if len(lines) == 0 {
		s.blank("No steps to show")
		return
	}
	s.legend(keys...)
	x := linear(f.XLabel, xs, []float64{xs[0] + 1})
	x.whole = true
	a := s.axes(x, fitting(f.YLabel, ys)).rules()
	for i, line := range slices.Backward(lines) {
		a.curve(keys[i].pen, line)
	}
}
