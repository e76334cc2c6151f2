package plot

import "slices"

// Response shows a predicted number over a plane, under rows coloured by their
// actual values. If Y has no values, it shows the prediction as a curve over X.
type Response struct {
	Title, Note string
	X, Y        Axis
	Target      string
	// Z holds the predictions, row by row.
	Z []float64
	// Rows have their actual value as Z.
	Rows []Point
}

func (f Response) draw(s *sheet) {
	s.heading(f.Title, f.Note)
	g := grid{f.X.Values, f.Y.Values, f.Z}
	if !g.drawable() {
		s.blank("No values to show")
		return
	}
	rows := slices.DeleteFunc(spread(f.Rows, f.X, f.Y), func(p Point) bool { return !finite(p.Z) })
	_, _, actual := coordinates(rows)
	radius := radiusFor(len(rows))
	if len(g.ys) == 0 {
		line, dot := pen(s.colour(1), 2), s.classMark(0, radius)
		s.legend(key{name: "rows", mark: dot}, key{name: "network", pen: line})
		a := s.axes(f.X.scale(), linear(f.Target, f.Z, actual)).rules()
		a.scatter(dot, sideOn(rows)...)
		a.curve(line, envelope(g.xs, g.zs))
		return
	}
	g = g.coarse(finestGrid)
	// Far from the rows a network can answer anything, so the rows set the colours.
	b := bandsOf(g.zs)
	if known := spanOf(actual); known.low < known.high {
		b = bandsOf(actual)
	}
	s.Max.Y -= 4
	s.colourBar(b, f.Target)
	a := s.axes(f.X.scale(), f.Y.scale())
	a.contours(g, b)
	for _, row := range rows {
		a.scatter(mark{disc, b.colour(b.index(row.Z)), rgb(0xffffff), radius}, row)
	}
}
