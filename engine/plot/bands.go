package plot

import (
	"image/color"
	"math"
	"slices"
	"sort"
	"strings"

	"gonum.org/v1/plot/vg"
)

// bands are the rising edges of a colour scale's steps.
type bands []float64

// bandsOf divides the range of values, of which one must be finite. If most lie
// near the lowest, as on the floor of a valley with steep walls, the steps
// start small and grow, so that the floor shows its shape.
func bandsOf(values []float64) bands {
	const count = 14
	sorted := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !finite(v) })
	slices.Sort(sorted)
	s := spanOf(sorted).widened(0)
	inner := s.steps(count, 0)
	if middle := s.fraction(sorted[len(sorted)/2]); middle < 0.16 {
		first := clamp(middle*middle, 1e-9, 0.01)
		inner = nil
		for k := range count - 1 {
			inner = append(inner, s.low+(s.high-s.low)*math.Pow(first, 1-float64(k)/(count-1)))
		}
	}
	inner = slices.DeleteFunc(inner, func(v float64) bool { return v <= s.low || v >= s.high })
	return slices.Concat([]float64{s.low}, slices.Compact(inner), []float64{s.high})
}

func (b bands) count() int { return len(b) - 1 }

// index returns the band that holds v, or the nearest one.
func (b bands) index(v float64) int {
	return sort.Search(b.count()-1, func(k int) bool { return v < b[k+1] })
}

func (b bands) colour(k int) color.NRGBA { return viridis((float64(k) + 0.5) / float64(b.count())) }

// blend returns the colour of v with no steps between bands.
func (b bands) blend(v float64) color.NRGBA {
	k := b.index(v)
	return viridis((float64(k) + span{b[k], b[k+1]}.fraction(v)) / float64(b.count()))
}

// colourBar explains the bands along the right of the sheet.
func (s *sheet) colourBar(b bands, label string) {
	const thickness, belowAxes = 9, 32
	tick, name := s.style(smallSize, s.muted), centred(s.style(labelSize, s.ink))
	labels, widest := b.labels(), vg.Length(0)
	for _, text := range labels {
		widest = max(widest, tick.Width(text))
	}
	left, bottom := s.Max.X-labelSize-6-widest-4-thickness, s.Min.Y+belowAxes
	step := (s.Max.Y - bottom) / vg.Length(b.count())
	for k := range b.count() {
		y := bottom + vg.Length(k)*step
		s.fill(b.colour(k), vg.Rectangle{Min: vg.Point{X: left, Y: y}, Max: vg.Point{X: left + thickness, Y: s.Max.Y}}.Path())
		if labels[k] != "" {
			s.write(tick, vg.Point{X: left + thickness + 4, Y: y}, labels[k])
		}
	}
	label = shorten(name, label, s.Max.Y-bottom)
	name.Rotation = math.Pi / 2
	s.FillText(name, vg.Point{X: s.Max.X, Y: (bottom + s.Max.Y) / 2}, label)
	s.Max.X = left - 10
}

// labels writes every other inner edge, whichever set is the rounder, with the
// fewest digits from three that tell them apart.
func (b bands) labels() []string {
	labels := make([]string, b.count())
	for digits := 3; ; digits++ {
		for k := 1; k < b.count(); k++ {
			labels[k] = number(b[k], digits)
		}
		if digits == 12 || len(slices.Compact(slices.Clone(labels))) == len(labels) {
			break
		}
	}
	var halves [2][]string
	for half := range halves {
		halves[half] = slices.Clone(labels)
		for k := half; k < len(labels); k += 2 {
			halves[half][k] = ""
		}
	}
	return slices.MinFunc(halves[:], func(a, b []string) int { return figures(a) - figures(b) })
}

// figures counts the digits of labels, less their trailing zeros.
func figures(labels []string) (n int) {
	for _, label := range labels {
		n += len(strings.TrimRight(label, "0"))
	}
	return n
}

// contours fills the area with the grid's bands.
func (a area) contours(g grid, b bands) {
	regions := make([]region, b.count())
	for k := range regions {
		regions[k] = region{g, b[k]}
	}
	regions[0].level = math.Inf(-1)
	a.fill(a.rule, a.Path()) // shows where the grid has no value
	for k, path := range a.trace(regions) {
		a.fill(b.colour(k), path)
	}
}
