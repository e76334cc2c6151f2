package plot

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// finestGrid is the most nodes along a side that a map tells apart.
const finestGrid = 201

// A grid holds a value for each pair of xs and ys, row by row.
type grid struct{ xs, ys, zs []float64 }

// drawable reports whether the grid is whole and has a finite value.
func (g grid) drawable() bool {
	return len(g.zs) == len(g.xs)*max(1, len(g.ys)) && !spanOf(g.zs).empty()
}

// at returns the value in column i of row j, or NaN outside the grid.
func (g grid) at(i, j int) float64 {
	if i < 0 || j < 0 || i >= len(g.xs) || j >= len(g.ys) || !finite(g.zs[j*len(g.xs)+i]) {
		return math.NaN()
	}
	return g.zs[j*len(g.xs)+i]
}

// coarse returns the grid with from two to limit values along each side.
func (g grid) coarse(limit int) grid {
	side := func(values []float64) ([]int, []float64) {
		if len(values) > 1 {
			return picks(len(values), limit), Sample(values, limit)
		}
		s := spanOf(values).widened(0)
		return []int{0, 0}, []float64{s.low, s.high}
	}
	columns, xs := side(g.xs)
	rows, ys := side(g.ys)
	zs := make([]float64, 0, len(xs)*len(ys))
	for _, j := range rows {
		for _, i := range columns {
			zs = append(zs, g.at(i, j))
		}
	}
	return grid{xs, ys, zs}
}

// A node is a column and row of a grid.
type node struct{ i, j int }

// A crossing is a step between neighbouring nodes that leaves a region.
type crossing struct{ inside, outside node }

// outlines returns the closed borders of the region where the grid is at least
// level, by marching squares. Each keeps the region on its left, so that holes
// run against their surroundings and a fill leaves them open.
func (g grid) outlines(level float64) [][]Point {
	var loops [][]Point
	seen := make([]bool, len(g.zs)) // by the inside node of a crossing to the right, which every border has
	for j := range g.ys {
		for i := range g.xs {
			if seen[j*len(g.xs)+i] || !g.reaches(node{i, j}, level) || g.reaches(node{i + 1, j}, level) {
				continue
			}
			start := crossing{node{i, j}, node{i + 1, j}}
			var loop []Point
			for c := start; len(loop) == 0 || c != start; c = g.next(c, level) {
				if c.outside.i > c.inside.i {
					seen[c.inside.j*len(g.xs)+c.inside.i] = true
				}
				loop = append(loop, g.place(c, level))
			}
			loops = append(loops, loop)
		}
	}
	return loops
}

func (g grid) reaches(n node, level float64) bool { return g.at(n.i, n.j) >= level }

// next returns the crossing by which the border leaves the square that it enters at c.
func (g grid) next(c crossing, level float64) crossing {
	di, dj := c.inside.j-c.outside.j, c.outside.i-c.inside.i
	left, right := node{c.inside.i + di, c.inside.j + dj}, node{c.outside.i + di, c.outside.j + dj}
	switch {
	case !g.reaches(left, level):
		return crossing{c.inside, left}
	case g.reaches(right, level):
		return crossing{right, c.outside}
	}
	return crossing{left, right}
}

// place returns where along c the grid equals level; at the inside node if the other has no value.
func (g grid) place(c crossing, level float64) Point {
	p := Point{X: g.xs[c.inside.i], Y: g.ys[c.inside.j]}
	in, out := g.at(c.inside.i, c.inside.j), g.at(c.outside.i, c.outside.j)
	if !math.IsNaN(out) {
		t := (in - level) / (in - out)
		p.X += t * (g.xs[c.outside.i] - p.X)
		p.Y += t * (g.ys[c.outside.j] - p.Y)
	}
	return p
}

// A region is where a grid is at least a level.
type region struct {
	grid  grid
	level float64
}

// trace returns the outline of each region. Detail that would only be noise,
// and make a large file, is lost by tracing coarser grids.
func (a area) trace(regions []region) []vg.Path {
	const budget = 12_000 // corners
	paths := make([]vg.Path, len(regions))
	for side := finestGrid; ; side = side * 2 / 3 {
		corners := 0
		for k := 0; k < len(regions) && (corners <= budget || side < 10); k++ {
			paths[k] = nil
			for _, loop := range regions[k].grid.coarse(side).outlines(regions[k].level) {
				paths[k] = polygon(paths[k], a.corners(loop)...)
			}
			corners += len(paths[k])
		}
		if corners <= budget || side < 10 {
			return paths
		}
	}
}

// corners places a loop on the sheet, without the points that lie on a straight stretch.
func (a area) corners(loop []Point) []vg.Point {
	const tolerance = 0.06 // points
	kept := []vg.Point{a.at(loop[0].X, loop[0].Y)}
	for i := 1; i < len(loop); i++ {
		next := loop[(i+1)%len(loop)]
		from, at := kept[len(kept)-1], a.at(loop[i].X, loop[i].Y)
		step, chord := at.Sub(from), a.at(next.X, next.Y).Sub(from)
		aside := math.Abs(float64(step.X*chord.Y - step.Y*chord.X))
		if aside > tolerance*math.Hypot(float64(chord.X), float64(chord.Y)) || step.Dot(step) > chord.Dot(chord) {
			kept = append(kept, at)
		}
	}
	return kept
}
