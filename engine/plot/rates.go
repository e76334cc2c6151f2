package plot

import "slices"

// Rates shows how two shares from 0 to 1 trade against each other as a threshold moves, such as in a ROC curve.
type Rates struct {
	Title, Note    string
	XLabel, YLabel string
	Curves         []Curve
	// Chance, if set, is the line that guessing follows.
	Chance []Point
}

// A Curve is a named line.
type Curve struct {
	Name   string
	Points []Point
}

func (f Rates) draw(s *sheet) {
	s.heading(f.Title, f.Note)
	curves := slices.Clone(f.Curves)
	if f.Chance != nil {
		curves = append(curves, Curve{"guessing", f.Chance})
	}
	keys := make([]key, len(curves))
	for i, c := range curves {
		if keys[i] = (key{name: c.Name, pen: pen(s.colour(i), 1.8)}); i == len(f.Curves) {
			keys[i].pen = pen(s.muted, 1, 4, 3)
		}
	}
	s.legend(keys...)
	unit := []float64{0, 1}
	a := s.axes(linear(f.XLabel, unit), linear(f.YLabel, unit)).rules()
	for i, c := range slices.Backward(curves) {
		if n := len(c.Points); n > 0 {
			a.curve(keys[i].pen, slices.Concat(c.Points[:1], Sample(c.Points, MaxMarks), c.Points[n-1:]))
		}
	}
}
