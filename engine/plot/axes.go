package plot

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An area is the inside of a pair of axes.
type area struct {
	*sheet
	x, y *plot.Axis
}

// axes draws a pair of axes in what is left of the sheet.
func (s *sheet) axes(x, y scale) area {
	p := plot.New()
	p.BackgroundColor = nil
	s.dress(&p.X, x, s.Size().X-60)
	s.dress(&p.Y, y, s.Size().Y-40)
	s.turnCrowdedLabels(&p.X)
	p.Draw(s.Canvas)
	return area{&sheet{p.DataCanvas(s.Canvas), s.colours}, &p.X, &p.Y}
}

// dress gives an axis of about the given length its range, ticks and look.
func (s *sheet) dress(axis *plot.Axis, sc scale, length vg.Length) {
	const longestTick = 72
	axis.Min, axis.Max = sc.low, sc.high
	if sc.log {
		axis.Scale = plot.LogScale{}
	}
	axis.Width, axis.Padding, axis.Tick.Length = 0, 4, 0

	label, tick := s.style(labelSize, s.ink), s.style(smallSize, s.muted)
	if len(sc.Categories) > 16 {
		tick.Font.Size = 7
	}
	axis.Label.Text, axis.Label.Padding = shorten(label, sc.Label, length), 5
	axis.Label.TextStyle.Font, axis.Label.TextStyle.Color = label.Font, label.Color
	axis.Tick.Label.Font, axis.Tick.Label.Color = tick.Font, tick.Color
	ticks := sc.ticks(6)
	for i := range ticks {
		ticks[i].Label = shorten(tick, ticks[i].Label, longestTick)
	}
	axis.Tick.Marker = plot.ConstantTicks(ticks)
}

// turnCrowdedLabels slants the labels of a horizontal axis if they would touch.
func (s *sheet) turnCrowdedLabels(axis *plot.Axis) {
	ticks := axis.Tick.Marker.Ticks(axis.Min, axis.Max)
	room := (s.Size().X - 70) / vg.Length(len(ticks))
	for _, tick := range ticks {
		if style := &axis.Tick.Label; style.Rotation == 0 && style.Width(tick.Label) > room-3 {
			style.Rotation, style.XAlign, style.YAlign = math.Pi/5, draw.XRight, draw.YCenter
		}
	}
}

// rules draws a faint line across the area at every tick.
func (a area) rules() area {
	for _, tick := range a.x.Tick.Marker.Ticks(a.x.Min, a.x.Max) {
		x := a.X(a.x.Norm(tick.Value))
		a.StrokeLine2(pen(a.rule, 0.6), x, a.Min.Y, x, a.Max.Y)
	}
	for _, tick := range a.y.Tick.Marker.Ticks(a.y.Min, a.y.Max) {
		y := a.Y(a.y.Norm(tick.Value))
		a.StrokeLine2(pen(a.rule, 0.6), a.Min.X, y, a.Max.X, y)
	}
	return a
}

// at returns where a pair of values lies on the sheet.
func (a area) at(x, y float64) vg.Point {
	const far = 1e3 // areas away; keeps the arithmetic of clipping finite
	return vg.Point{X: a.X(clamp(a.x.Norm(x), -far, far)), Y: a.Y(clamp(a.y.Norm(y), -far, far))}
}

// curve draws a line through points, with a gap wherever one is not finite. A
// point with no neighbour becomes a dot.
func (a area) curve(style draw.LineStyle, points []Point) {
	var run []vg.Point
	for i, p := range points {
		drawable := finite(p.X) && finite(p.Y)
		if drawable {
			run = append(run, a.at(p.X, p.Y))
		}
		if drawable && i < len(points)-1 {
			continue
		}
		if len(run) == 1 && a.Contains(run[0]) {
			a.fill(style.Color, disc(run[0], style.Width+0.5))
		}
		a.stroke(style, run)
		run = nil
	}
}

// stroke draws a solid line in short pieces, since the time to rasterise a path
// grows with the square of its zigzags. Dashes would start afresh in each piece.
func (a area) stroke(style draw.LineStyle, line []vg.Point) {
	const piece = 48
	for ; len(style.Dashes) == 0 && len(line) > piece+2; line = line[piece:] {
		a.StrokeLines(style, a.ClipLinesXY(line[:piece+2])...) // an overlap hides the seam
	}
	a.StrokeLines(style, a.ClipLinesXY(line)...)
}

// scatter marks those points that lie in the area.
func (a area) scatter(m mark, points ...Point) { a.marks(m, a.visible(points)...) }

// visible places those points that lie in the area.
func (a area) visible(points []Point) []vg.Point {
	inside := draw.Crop(a.Canvas, -0.5, 0.5, -0.5, 0.5)
	var places []vg.Point
	for _, p := range points {
		if finite(p.X) && finite(p.Y) && inside.Contains(a.at(p.X, p.Y)) {
			places = append(places, a.at(p.X, p.Y))
		}
	}
	return places
}

// box returns the rectangle between two pairs of values.
func (a area) box(x0, y0, x1, y1 float64) vg.Path {
	return vg.Rectangle{Min: a.at(x0, y0), Max: a.at(x1, y1)}.Path()
}
