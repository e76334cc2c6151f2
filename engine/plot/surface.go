package plot

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A view looks down on a unit cube from above one of its corners. In the cube's
// coordinates (u, v, w) that corner is u = v = 0; u runs right, v left, w up.
type view struct {
	*sheet
	x, y, z      scale
	flipX, flipY bool // whether the high end of the axis is the near one
}

// project returns where a point of the cube lies on the sheet.
func (v view) project(p Point) vg.Point {
	return vg.Point{X: v.X(0.47 + 0.48*p.X - 0.34*p.Y), Y: v.Y(0.075 + 0.17*p.X + 0.25*p.Y + 0.49*p.Z)}
}

// cube returns where a point of the landscape lies in the cube.
func (v view) cube(p Point) Point {
	q := Point{v.x.fraction(p.X), v.y.fraction(p.Y), clamp(v.z.fraction(p.Z), 0, 1)}
	if v.flipX {
		q.X = 1 - q.X
	}
	if v.flipY {
		q.Y = 1 - q.Y
	}
	return q
}

// drawSurface looks from the lowest side, so that hills hide as little as they can.
func (f Landscape) drawSurface(s *sheet, g grid, trails []trail) {
	const facets = 50 // along a side
	b := bandsOf(g.zs)
	v := view{sheet: s, x: f.X.scale(), y: f.Y.scale(), z: Axis{Label: f.ZLabel, Values: g.zs}.scale()}
	g = g.coarse(facets + 1)
	var tilt Point
	for j, y := range g.ys {
		for i, x := range g.xs {
			if p := v.cube(Point{x, y, g.at(i, j)}); finite(p.Z) {
				tilt.X, tilt.Y = tilt.X+(p.X-0.5)*p.Z, tilt.Y+(p.Y-0.5)*p.Z
			}
		}
	}
	v.flipX, v.flipY = tilt.X < -1e-6, tilt.Y < -1e-6
	v.walls()
	v.facets(g, b)
	for _, t := range trails {
		line := v.visible(t.points)
		if t.pen.Width > 0 {
			s.StrokeLines(pen(t.mark.edge, t.pen.Width+1), line)
			s.StrokeLines(t.pen, line)
		}
		s.marks(t.mark, apart(line)...)
	}
}

// visible projects those points that lie over the grid.
func (v view) visible(points []Point) []vg.Point {
	var places []vg.Point
	for _, p := range points {
		if q := v.cube(p); max(math.Abs(q.X-0.5), math.Abs(q.Y-0.5)) <= 0.501 {
			places = append(places, v.project(q))
		}
	}
	return places
}

// walls rules the floor and the two far walls, and labels their edges.
func (v view) walls() {
	rule := func(points ...Point) {
		line := make([]vg.Point, len(points))
		for i, p := range points {
			line[i] = v.project(p)
		}
		v.StrokeLines(pen(v.rule, 0.7), line)
	}
	label := func(size vg.Length, align draw.XAlignment, p Point, dx, dy vg.Length, text string) {
		style := v.style(size, v.muted)
		style.XAlign = align
		if size == labelSize {
			style.Color = v.ink
		}
		v.write(style, v.project(p).Add(vg.Point{X: dx, Y: dy}), shorten(style, text, 90))
	}
	rule(Point{0, 0, 0}, Point{1, 0, 0}, Point{1, 1, 0}, Point{0, 1, 0}, Point{0, 0, 0})
	for _, tick := range v.x.ticks(4) {
		u := v.cube(Point{X: tick.Value}).X
		rule(Point{u, 0, 0}, Point{u, 1, 0}, Point{u, 1, 1})
		label(smallSize, draw.XLeft, Point{u, 0, 0}, 4, -8, tick.Label)
	}
	for _, tick := range v.y.ticks(4) {
		w := v.cube(Point{Y: tick.Value}).Y
		rule(Point{0, w, 0}, Point{1, w, 0}, Point{1, w, 1})
		label(smallSize, draw.XRight, Point{0, w, 0}, -4, -8, tick.Label)
	}
	for _, tick := range v.z.ticks(4) {
		h := v.z.fraction(tick.Value)
		rule(Point{0, 1, h}, Point{1, 1, h}, Point{1, 0, h})
		label(smallSize, draw.XRight, Point{0, 1, h}, -5, 2, tick.Label)
	}
	label(labelSize, draw.XLeft, Point{0.5, 0, 0}, 22, -22, v.x.Label)
	label(labelSize, draw.XRight, Point{0, 0.5, 0}, -26, -22, v.y.Label)
	label(labelSize, draw.XCenter, Point{0, 1, 1}, -10, 18, v.z.Label)
}

// facets paints the grid's squares from the back to the front, shaded by their slope.
func (v view) facets(g grid, b bands) {
	farFirst := func(n int, flip bool) []int {
		order := picks(n, n)
		if !flip {
			slices.Reverse(order)
		}
		return order
	}
	columns := farFirst(len(g.xs)-1, v.flipX)
	for _, j := range farFirst(len(g.ys)-1, v.flipY) {
		for _, i := range columns {
			var corners [4]Point
			var mean float64
			for k, n := range [4]node{{i, j}, {i + 1, j}, {i + 1, j + 1}, {i, j + 1}} {
				corners[k] = v.cube(Point{g.xs[n.i], g.ys[n.j], g.at(n.i, n.j)})
				mean += g.at(n.i, n.j) / 4
			}
			if finite(mean) {
				v.fill(mix(b.blend(mean), rgb(0), shadow(corners)), v.overlapping(corners))
			}
		}
	}
}

// shadow returns how much to darken a facet that is lit from above and to the left.
func shadow(c [4]Point) float64 {
	du, dv := (c[1].Z-c[0].Z)/(c[1].X-c[0].X), (c[3].Z-c[0].Z)/(c[3].Y-c[0].Y)
	lit := (0.4*du - 0.3*dv + 0.87) / math.Sqrt(du*du+dv*dv+1)
	if !finite(lit) {
		return 0
	}
	return 0.28 * clamp(1-lit, 0, 1)
}

// overlapping returns a facet's outline, grown a little so that no seam shows between neighbours.
func (v view) overlapping(corners [4]Point) vg.Path {
	var places [4]vg.Point
	var centre vg.Point
	for k, corner := range corners {
		places[k] = v.project(corner)
		centre = centre.Add(places[k].Scale(0.25))
	}
	for k, place := range places {
		places[k].X += vg.Length(math.Copysign(0.25, float64(place.X-centre.X)))
		places[k].Y += vg.Length(math.Copysign(0.25, float64(place.Y-centre.Y)))
	}
	return polygon(nil, places[:]...)
}
