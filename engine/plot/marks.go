package plot

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A shape returns the outline of a mark.
type shape func(at vg.Point, radius vg.Length) vg.Path

func disc(at vg.Point, radius vg.Length) vg.Path {
	var path vg.Path
	path.Move(vg.Point{X: at.X + radius, Y: at.Y})
	path.Arc(at, radius, 0, 2*math.Pi)
	path.Close()
	return path
}

// spokes returns a shape with corners at even angles from start, at the given multiples of its radius.
func spokes(start float64, lengths ...vg.Length) shape {
	return func(at vg.Point, radius vg.Length) vg.Path {
		corners := make([]vg.Point, len(lengths))
		for i, length := range lengths {
			sin, cos := math.Sincos(start + 2*math.Pi*float64(i)/float64(len(lengths)))
			corners[i] = at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(length * radius))
		}
		return polygon(nil, corners...)
	}
}

func star() shape { return spokes(math.Pi/2, 1.9, 0.85, 1.9, 0.85, 1.9, 0.85, 1.9, 0.85, 1.9, 0.85) }

// A mark is how one kind of point looks.
type mark struct {
	shape      shape
	fill, edge color.Color
	radius     vg.Length
}

// classMark tells classes apart by shape as well as colour: thirty go by before a pair repeats.
func (s *sheet) classMark(class int, radius vg.Length) mark {
	shapes := []shape{disc, spokes(math.Pi/2, 1.4, 1.4, 1.4), spokes(math.Pi/4, 1.25, 1.25, 1.25, 1.25)}
	return mark{shapes[class%len(shapes)], s.colour(class), s.paper, radius}
}

// radiusFor shrinks marks as they crowd.
func radiusFor(marks int) vg.Length {
	return vg.Length(clamp(6-1.3*math.Log10(float64(marks+1)), 2, 5))
}

func (s *sheet) marks(m mark, points ...vg.Point) {
	for _, at := range points {
		s.fill(m.edge, m.shape(at, m.radius+0.6))
		s.fill(m.fill, m.shape(at, m.radius))
	}
}

// A key is one entry of a legend: a line, a mark, or both.
type key struct {
	name string
	pen  draw.LineStyle
	mark mark
}

// widestFallback is how much wider than measured a viewer may set an SVG's
// text, as in DejaVu Sans where it has neither Liberation Sans nor Arial.
const widestFallback = 1.15

// legend lays keys out in rows across the top, and counts those that find no room.
func (s *sheet) legend(keys ...key) {
	const rows, rowHeight, gap, roomForCount, leastRoom = 3, 14, 12, 50, 130
	style := s.style(smallSize, s.ink)
	at, row := vg.Point{X: s.Min.X, Y: s.Max.Y - rowHeight/2}, 1
	for i, k := range keys {
		sample := vg.Length(10)
		if k.pen.Width > 0 {
			sample = 18
		}
		name := shorten(style, k.name, max(s.Size().X/vg.Length(min(len(keys), 3))-sample-gap, leastRoom))
		length := sample + 4 + widestFallback*style.Width(name)
		if row == rows && at.X+length > s.Max.X-roomForCount {
			s.write(s.style(smallSize, s.muted), at, fmt.Sprintf("%d more", len(keys)-i))
			break
		}
		if at.X+length > s.Max.X {
			at, row = vg.Point{X: s.Min.X, Y: at.Y - rowHeight}, row+1
		}
		if k.pen.Width > 0 {
			s.StrokeLine2(k.pen, at.X, at.Y, at.X+sample, at.Y)
		}
		if k.mark.shape != nil {
			k.mark.radius = min(k.mark.radius, 3.2)
			s.marks(k.mark, vg.Point{X: at.X + sample/2, Y: at.Y})
		}
		s.write(style, vg.Point{X: at.X + sample + 4, Y: at.Y}, name)
		at.X += length + gap
	}
	s.Max.Y -= vg.Length(row)*rowHeight + 6
}
