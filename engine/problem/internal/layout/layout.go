// Package layout finds what ties the rows of a table to one another: order in
// time, groups, runs and copies. Such rows are not independent, so a random
// split of them gives an optimistic test score.
package layout

import (
	"github.com/netbreed/netbreed/engine/dataset"
)

// Thresholds on a [similarity]. For normal values, the first four correspond to
// correlations of about 0.27, 0.55, 0.75 and 0.83.
const (
	weak        = 0.1
	moderate    = 0.25
	strong      = 0.4
	veryStrong  = 0.5
	nearPerfect = 0.95
)

// fewestRows is the fewest in which anything but a date's order is looked for.
const fewestRows = 60

// A Table is the rows to be split, and what may tie them.
type Table struct {
	Rows   []int32 // in order
	Target *dataset.Column
	Strata []int32           // by row of the table: its class, or a quantile of its target
	Inputs []*dataset.Column // what a network may read
	Others []*dataset.Column // what it may not, the targets aside
}

// A Layout says which rows have to stay together. At most one of Time, Group and Runs is set.
type Layout struct {
	Time  *dataset.Column // the rows are in order of it, perhaps within each series
	Group *dataset.Column // rows that share a value are alike
	Runs  bool            // neighbouring rows are alike
	// Clock is a time that only tells which class was being recorded.
	Clock *dataset.Column
}

// Find returns the layout of t.
func Find(t *Table) Layout {
	clock := t.clock()
	if len(t.Rows) < fewestRows {
		return Layout{Time: clock}
	}
	runs := t.runs()
	group, recording := t.group(clock, runs)
	switch {
	case recording:
		return Layout{Group: group}
	case clock != nil && (clock.Holds == dataset.Date || !t.sortedByClass()):
		return Layout{Time: clock}
	case group != nil:
		return Layout{Group: group}
	}
	return Layout{Runs: runs, Clock: clock}
}

func (t *Table) classes() int { return len(t.Target.Categories) }
