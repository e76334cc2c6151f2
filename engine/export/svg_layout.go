package export

import "unicode"

// Distances in an SVG diagram, in pixels.
const (
	margin      = 24
	headHeight  = 76
	footHeight  = 52
	leastWidth  = 520
	plainRadius = 8
	bandPadding = 44
	bandGap     = 14
)

type point struct{ x, y float64 }

type box struct {
	point
	width, height float64
}

// A layout gives each part of a diagram its place.
type layout struct {
	*diagram
	width, height float64
	radius, pitch float64 // of nodes, and from one to the next
	tiers         []*tier
	middles       map[*tier]point
	boxes         []box // around the bands of a modular network
	sum           point
}

func newLayout(d *diagram) *layout {
	l := &layout{diagram: d, radius: plainRadius, pitch: 28, middles: map[*tier]point{}}
	if d.small() {
		l.radius, l.pitch = 20, 80
	}
	var depth int
	var heights []float64
	stacked := -float64(bandGap)
	for _, b := range d.bands {
		height := l.heightOf(b.tiers...)
		if d.outputs != nil {
			height += 20 // for the band's name
		}
		depth = max(depth, len(b.tiers))
		heights = append(heights, height)
		stacked = stacked + height + bandGap
	}
	body := max(stacked, l.heightOf(d.inputs))
	labelled, stride := d.bands[0].tiers[len(d.bands[0].tiers)-1], max(min(560/float64(depth), 240), 130)
	inner := stride * float64(depth)
	if d.outputs != nil {
		stride = 140
		labelled, body, inner = d.outputs, max(body, l.heightOf(d.outputs)), stride*float64(depth)+360
	}
	before, after := labelWidth(d.inputs)+l.radius, labelWidth(labelled)+l.radius
	l.width, l.height = max(before+inner+after+2*margin, leastWidth), headHeight+body+footHeight
	left, middle := (l.width-inner-after+before)/2, headHeight+body/2
	l.place(d.inputs, point{left, middle})
	if d.outputs != nil {
		l.place(d.outputs, point{left + inner, middle})
		l.sum = point{left + inner - 100, l.middles[d.outputs].y}
		left += 100 // the inputs fan out to every band
	}
	top := middle - stacked/2
	for i, b := range d.bands {
		centre := top + heights[i]/2
		if d.outputs != nil {
			l.boxes = append(l.boxes, box{point{left + stride - bandPadding - 16, top}, stride*float64(depth-1) + 2*bandPadding + 32, heights[i]})
			centre += 6
		}
		for j, t := range b.tiers {
			l.place(t, point{left + stride*float64(j+1), centre})
		}
		top += heights[i] + bandGap
	}
	return l
}

// place centres t, with its caption, on at.
func (l *layout) place(t *tier, at point) {
	l.tiers = append(l.tiers, t)
	l.middles[t] = point{at.x, at.y + 10}
}

func (t *tier) slots() float64 { return float64(len(t.nodes) + min(t.more, 1)) }

// heightOf returns the height of the tallest of tiers, caption included.
func (l *layout) heightOf(tiers ...*tier) float64 {
	var slots float64
	for _, t := range tiers {
		slots = max(slots, t.slots())
	}
	return (slots-1)*l.pitch + 2*l.radius + 40
}

func (l *layout) node(t *tier, i int) point {
	middle := l.middles[t]
	return point{middle.x, middle.y + (float64(i)-(t.slots()-1)/2)*l.pitch}
}

// labelWidth estimates the widest label of t, since the viewer picks the font.
func labelWidth(t *tier) float64 {
	widest := 28.0 // half a caption
	for _, n := range t.nodes {
		width := 8.0
		for _, r := range shortened(n.label) {
			switch {
			case r > unicode.MaxLatin1:
				width += 13
			case unicode.IsUpper(r) || r == 'm' || r == 'w':
				width += 11
			default:
				width += 7.4
			}
		}
		widest = max(widest, width)
	}
	return widest
}
