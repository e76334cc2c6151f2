package modelplot

import (
	"cmp"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/plot"
)

// An axis runs along one input.
type axis struct {
	plot.Axis
	column int
	cells  []float32 // the column's cell at each of the axis's values
	rows   []float64 // where each row of the sample lies; NaN if nowhere
}

// newAxis returns an axis of the given number of steps across a column of t.
func newAxis(t *dataset.Table, column, steps int) axis {
	c := &t.Columns[column]
	a := axis{Axis: plot.Axis{Label: c.Name, Origin: c.Origin}, column: column}
	low, high := extent(known(c))
	cell := func(v float64) float32 { return float32(v) }
	place := func(cell float32) float64 { return float64(cell) + c.Offset }
	if c.Type == dataset.Category && len(known(c)) > 0 {
		const mostCategories = 20
		shown := commonest(c)
		shown = shown[:min(len(shown), mostCategories)]
		slices.Sort(shown)
		for _, category := range shown {
			a.Categories = append(a.Categories, c.Categories[int(category)])
		}
		low, high = -0.5, float64(len(shown))-0.5
		cell = func(v float64) float32 { return shown[min(int(v+0.5), len(shown)-1)] }
		place = func(cell float32) float64 {
			if i := slices.Index(shown, cell); i >= 0 {
				return float64(i)
			}
			return math.NaN()
		}
	}
	for i := range steps {
		v := low + (high-low)*float64(i)/float64(steps-1)
		a.Values = append(a.Values, v+c.Offset)
		a.cells = append(a.cells, cell(v))
	}
	for _, cell := range c.Values {
		a.rows = append(a.rows, place(cell))
	}
	return a
}

// extent returns a range with room around sorted values, but for any that lie
// so far out that they would squeeze the rest together.
func extent(sorted []float32) (low, high float64) {
	if len(sorted) == 0 {
		return -1, 1
	}
	last := len(sorted) - 1
	low, high = float64(sorted[0]), float64(sorted[last])
	if first, final := float64(sorted[last/100]), float64(sorted[last-last/100]); first < final {
		low, high = max(low, first-(final-first)/2), min(high, final+(final-first)/2)
	}
	room := cmp.Or(0.08*(high-low), math.Abs(low)/2, 1)
	return low - room, high + room
}

// known returns the cells that are not missing, in order.
func known(c *dataset.Column) []float32 {
	cells := slices.DeleteFunc(slices.Clone(c.Values), func(v float32) bool { return math.IsNaN(float64(v)) })
	slices.Sort(cells)
	return cells
}

// commonest returns the categories that occur, the most frequent first.
func commonest(c *dataset.Column) []float32 {
	cells, counts := known(c), make(map[float32]int)
	for _, cell := range cells {
		counts[cell]++
	}
	cells = slices.Compact(cells)
	slices.SortStableFunc(cells, func(a, b float32) int { return cmp.Compare(counts[b], counts[a]) })
	return cells
}

// typical returns a column's median, or its commonest category.
func typical(c *dataset.Column) float32 {
	cells := known(c)
	switch {
	case len(cells) == 0:
		return float32(math.NaN())
	case c.Type == dataset.Category:
		return commonest(c)[0]
	}
	return cells[len(cells)/2]
}
