package layout

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
)

// group returns a column that names recordings, subjects or the like: rows that
// share a value have like targets, and the rows to come will have new values. With
// recording, each group is of one class, so that the column gives the class away.
func (t *Table) group(clock *dataset.Column, runs bool) (group *dataset.Column, recording bool) {
	const fewest, fewestUnnamed = 6, 10
	for _, c := range slices.Concat(t.Inputs, t.Others) {
		identifies := c.Type == dataset.Ignored || namedAsUnit(c.Name)
		id := slices.Contains(words(c.Name), "id")
		if c.Holds == dataset.Date || c == clock || !identifies && (c.Holds != dataset.Category || t.classes() == 0 || !runs && !id) {
			continue
		}
		g := t.grouping(c)
		if g.groups < max(fewest, 2*t.classes()) || g.groups > min(len(t.Rows)*2/3, dataset.MaxCategories) || g.largest > len(t.Rows)/3 {
			continue
		}
		similar := measure(t.Target, t.triples(g.partners, false))
		suspect := identifies || g.groups >= fewestUnnamed && (id || g.unbroken)
		switch {
		case suspect && t.classes() > 0 && similar.above(nearPerfect):
			return c, true
		case identifies && group == nil && similar.above(moderate):
			group = c
		}
	}
	return group, false
}

// A grouping is how the values of a column divide the rows.
type grouping struct {
	partners        []int32 // for each of the rows, the last one before it of its group, or -1
	groups, largest int
	unbroken        bool // each group's rows follow one another
}

func (t *Table) grouping(c *dataset.Column) grouping {
	type members struct{ last, count int32 }
	seen := map[float32]members{}
	g := grouping{partners: slices.Repeat([]int32{-1}, len(t.Rows)), unbroken: true}
	for i, row := range t.Rows {
		if math.IsNaN(float64(c.Values[row])) {
			continue
		}
		m := seen[c.Values[row]]
		if m.count > 0 {
			g.partners[i] = m.last
			g.unbroken = g.unbroken && m.last == t.Rows[i-1]
		}
		seen[c.Values[row]] = members{row, m.count + 1}
		if g.largest = max(g.largest, int(m.count)+1); len(seen) > dataset.MaxCategories {
			break
		}
	}
	g.groups = len(seen)
	return g
}
