package layout

import (
	"cmp"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
)

// runs reports whether neighbouring rows have like targets, and inputs that are
// more alike than those targets explain.
func (t *Table) runs() bool {
	previous := append([]int32{-1}, t.Rows[:len(t.Rows)-1]...)
	// Duplicate rows are left out, as they show no dependence in time.
	copied := func(pair triple) bool {
		return !slices.ContainsFunc(t.Inputs, func(c *dataset.Column) bool { return cmp.Compare(c.Values[pair.row], c.Values[pair.partner]) != 0 })
	}
	if !measure(t.Target, slices.DeleteFunc(t.triples(previous, false), copied)).above(veryStrong) {
		return false
	}
	neighbours := slices.DeleteFunc(t.triples(previous, true), copied)
	var all similarity
	var drifts bool
	sorted := t.classes() == 0 && t.trend(t.Target).sorted()
	for _, c := range t.Inputs {
		// Sorting by a column makes neighbours alike, and leaks nothing.
		if c.Holds != dataset.Category && t.trend(c).sorted() {
			sorted = sorted || !namedAsClock(c.Name)
			continue
		}
		l := measure(c, neighbours)
		all.nearer, all.further = all.nearer+l.nearer, all.further+l.further
		drifts = drifts || c.Holds != dataset.Category && l.above(strong)
	}
	// Where classes come in long runs, weaker evidence from the inputs is enough.
	const longRun = 10
	if runs := t.classRuns(); t.classes() > 0 && !t.sortedByClass() && len(t.Rows) >= longRun*sum(runs) {
		return drifts || all.above(weak)
	}
	return !sorted && all.above(strong)
}

// classRuns counts the runs of each class.
func (t *Table) classRuns() []int {
	runs := make([]int, t.classes())
	for i, row := range t.Rows {
		if len(runs) > 0 && (i == 0 || t.Strata[row] != t.Strata[t.Rows[i-1]]) {
			runs[t.Strata[row]]++
		}
	}
	return runs
}

// sortedByClass reports whether most classes come in one run.
func (t *Table) sortedByClass() bool { return sum(t.classRuns()) < 2*t.classes() }

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// Blocks numbers stretches of neighbouring rows, by row of the table. A run of
// one class stays whole, unless the class has too few runs to share out.
func Blocks(t *Table) []float32 {
	const (
		numberBlocks, classBlocks = 20, 60 // the most that the rows are cut into
		fewRuns, pieces           = 3, 7   // a class with fewer runs is cut into so many pieces
	)
	runs, rows := t.classRuns(), make([]int, t.classes())
	if t.classes() > 0 {
		for _, row := range t.Rows {
			rows[t.Strata[row]]++
		}
	}
	ends := func(size int, last, next int32) bool {
		switch {
		case t.classes() == 0:
			return size*numberBlocks >= len(t.Rows)
		case last != next:
			return size*classBlocks >= len(t.Rows) || min(runs[last], runs[next]) < fewRuns
		}
		return runs[last] < fewRuns && size*pieces >= rows[last]
	}
	blocks := make([]float32, len(t.Strata))
	var block float32
	for i, start := 1, 0; i < len(t.Rows); i++ {
		if ends(i-start, t.Strata[t.Rows[i-1]], t.Strata[t.Rows[i]]) {
			block, start = block+1, i
		}
		blocks[t.Rows[i]] = block
	}
	return blocks
}
