package plot

import (
	"slices"

	"gonum.org/v1/plot/vg/draw"
)

// Landscape shows an error over one or two weights: as a curve if Y has no
// values, and otherwise as a contour map or a surface.
type Landscape struct {
	Title, Note string
	X, Y        Axis
	ZLabel      string
	// Z holds the errors, row by row.
	Z []float64
	// Minimum, if set, is the lowest point found.
	Minimum *Point
	// Search is the genetic algorithm's way to the minimum, and Descent the
	// path of gradient descent. Their points have the error as Z.
	Search, Descent []Point
	// Surface asks for a view in three dimensions.
	Surface bool
}

// A trail is a path across a landscape, or a single place on it.
type trail struct {
	key
	points []Point
}

func (f Landscape) draw(s *sheet) {
	g := grid{f.X.Values, f.Y.Values, f.Z}
	s.heading(f.Title, f.Note)
	if len(g.ys) > 0 && g.drawable() {
		g = g.coarse(finestGrid)
	}
	if !g.drawable() {
		s.blank("No values to show")
		return
	}
	trails := f.trails()
	if len(trails) > 0 {
		var keys []key
		for _, t := range slices.Backward(trails) {
			keys = append(keys, t.key)
		}
		s.legend(keys...)
	}
	switch {
	case len(g.ys) == 0:
		f.drawCurve(s, trails)
	case f.Surface:
		f.drawSurface(s, g, trails)
	default:
		b := bandsOf(g.zs)
		s.colourBar(b, f.ZLabel)
		a := s.axes(f.X.scale(), f.Y.scale())
		a.contours(g, b)
		a.follow(trails)
	}
}

func (f Landscape) drawCurve(s *sheet, trails []trail) {
	var heights []float64
	if f.Minimum != nil {
		heights = []float64{f.Minimum.Z}
	}
	a := s.axes(f.X.scale(), linear(f.ZLabel, f.Z, heights)).rules()
	a.curve(pen(s.colour(0), 2), envelope(f.X.Values, f.Z))
	for _, t := range trails {
		a.marks(t.mark, apart(a.visible(sideOn(t.points)))...)
	}
}

// trails returns what is drawn on the landscape, the topmost last. Their
// colours are absent from the colour scale, and their edges dark, so that they
// show on any part of it.
func (f Landscape) trails() []trail {
	const longest = 400
	var trails []trail
	add := func(name string, m mark, points []Point) {
		points = slices.DeleteFunc(slices.Clone(points), func(p Point) bool { return !finite(p.X + p.Y + p.Z) })
		points = Sample(slices.Compact(points), longest)
		var line draw.LineStyle
		if len(points) > 1 && len(f.Y.Values) > 0 {
			line = pen(m.fill, 1.4)
		}
		if len(points) > 0 {
			trails = append(trails, trail{key{name, line, m}, points})
		}
	}
	edge := rgb(0x10141b)
	add("gradient descent", mark{spokes(0, 1.3, 1.3, 1.3, 1.3), rgb(0xff8ad0), edge, 2}, f.Descent)
	add("genetic algorithm", mark{disc, rgb(0xff9d1c), edge, 2.2}, f.Search)
	if m := f.Minimum; m != nil {
		add("minimum "+number(m.Z, 3), mark{star(), rgb(0xffffff), edge, 4}, []Point{*m})
	}
	return trails
}

// follow draws trails on a map.
func (a area) follow(trails []trail) {
	for _, t := range trails {
		if t.pen.Width > 0 {
			a.curve(pen(t.mark.edge, t.pen.Width+1), t.points)
			a.curve(t.pen, t.points)
		}
		a.marks(t.mark, apart(a.visible(t.points))...)
	}
}
