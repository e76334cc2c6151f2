package plot

import (
	"cmp"
	"slices"

	"gonum.org/v1/plot/vg"
)

// Regions shows which of several rivals, classes or experts, holds each part
// of a plane. If Y has no values, it shows their shares along X.
type Regions struct {
	Title, Note string
	X, Y        Axis
	Names       []string
	// Shares has a grid for each name, row by row, of values from 0 to 1.
	Shares [][]float64
	// Rows have the index of their name as Z.
	Rows []Point
}

func (f Regions) draw(s *sheet) {
	s.heading(f.Title, f.Note)
	broken := func(shares []float64) bool { return !grid{f.X.Values, f.Y.Values, shares}.drawable() }
	if len(f.Shares) == 0 || len(f.Shares) != len(f.Names) || slices.ContainsFunc(f.Shares, broken) {
		s.blank("No values to show")
		return
	}
	keys := make([]key, len(f.Names))
	for k, name := range f.Names {
		keys[k] = key{name: name, mark: s.classMark(k, radiusFor(len(f.Rows)))}
	}
	s.legend(keys...)

	rows := spread(f.Rows, f.X, f.Y)
	var a area
	if len(f.Y.Values) == 0 {
		a = f.drawLine(s)
		for i := range rows {
			rows[i].Y = -0.06
		}
	} else {
		a = f.drawPlane(s)
	}
	for _, row := range rows { // in their own order, so that no class buries the others
		if row.Z >= 0 && row.Z < float64(len(keys)) {
			a.scatter(keys[int(row.Z)].mark, row)
		}
	}
	if len(f.Y.Values) > 0 && len(f.Names) > len(s.series) {
		f.nameRegions(a)
	}
}

// nameRegions writes on each large region whose it is, for when colours repeat.
func (f Regions) nameRegions(a area) {
	first, _ := f.leaders()
	held := make([][]vg.Point, len(f.Shares))
	for i, k := range first {
		held[k] = append(held[k], a.at(f.X.Values[i%len(f.X.Values)], f.Y.Values[i/len(f.X.Values)]))
	}
	style := centred(a.style(smallSize, a.ink))
	for k, places := range held {
		if len(places) <= len(first)/40 {
			continue
		}
		var middle vg.Point
		for _, place := range places {
			middle = middle.Add(place.Scale(1 / vg.Length(len(places))))
		}
		distance := func(p vg.Point) vg.Length { return p.Sub(middle).Dot(p.Sub(middle)) }
		at := slices.MinFunc(places, func(p, q vg.Point) int { return cmp.Compare(distance(p), distance(q)) })
		name := shorten(style, f.Names[k], 50)
		half := vg.Point{X: style.Width(name)/2 + 3, Y: 6.5}
		a.fill(a.paper, vg.Rectangle{Min: at.Sub(half), Max: at.Add(half)}.Path())
		a.write(style, at, name)
	}
}

// drawPlane tints each rival's region, and more deeply where its lead is clear.
func (f Regions) drawPlane(s *sheet) area {
	const clearLead = 0.6
	a := s.axes(f.X.scale(), f.Y.scale())
	first, second := f.leaders()
	var regions []region
	var owners []int
	for k, shares := range f.Shares {
		if !slices.Contains(first, k) {
			continue
		}
		lead := make([]float64, len(shares))
		for i, share := range shares {
			lead[i] = share - f.Shares[first[i]][i] - 1e-9 // a tie goes to the first
			if first[i] == k {
				lead[i] = share - second[i]
			}
		}
		g := grid{f.X.Values, f.Y.Values, lead}
		regions = append(regions, region{g, 0}, region{g, clearLead})
		owners = append(owners, k, k)
	}
	for i, path := range a.trace(regions) {
		a.fill(mix(s.paper, s.colour(owners[i]), 0.18+0.16*float64(i%2)), path)
	}
	return a
}

// drawLine draws each rival's share over a tint of whoever leads.
func (f Regions) drawLine(s *sheet) area {
	y := scale{Axis: Axis{Label: f.Y.Label}, span: span{-0.12, 1.04}}
	a := s.axes(f.X.scale(), y)
	first, _ := f.leaders()
	xs, first := Sample(f.X.Values, MaxMarks), Sample(first, MaxMarks)
	for from, i := xs[0], 0; i < len(xs); i++ {
		if next := min(i+1, len(xs)-1); next == i || first[next] != first[i] {
			to := (xs[i] + xs[next]) / 2
			a.fill(mix(s.paper, s.colour(first[i]), 0.18), a.box(from, y.low, to, y.high))
			from = to
		}
	}
	for k, shares := range f.Shares {
		if spanOf(shares).high > 0.02 {
			a.curve(pen(s.colour(k), 2), envelope(f.X.Values, shares))
		}
	}
	return a
}

// leaders returns, for each node, who has the highest share, and the next highest share.
func (f Regions) leaders() (first []int, second []float64) {
	first, second = make([]int, len(f.Shares[0])), make([]float64, len(f.Shares[0]))
	for k, shares := range f.Shares[1:] {
		for i, share := range shares {
			best := f.Shares[first[i]][i]
			second[i] = max(second[i], min(share, best))
			if share > best {
				first[i] = k + 1
			}
		}
	}
	return first, second
}
