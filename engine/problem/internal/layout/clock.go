package layout

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
)

// A trend is how a column's values move from row to row.
type trend struct {
	along, against int // steps in the commoner direction, and in the other
	longest        int // the most rows without a step
	low, high      float64
}

func (t *Table) trend(c *dataset.Column) trend {
	var rises, falls, still int
	k := trend{low: math.Inf(1), high: math.Inf(-1)}
	last := math.NaN()
	for _, row := range t.Rows {
		now := float64(c.Values[row]) + c.Offset
		if still++; now > last {
			rises, still = rises+1, 1
		} else if now < last {
			falls, still = falls+1, 1
		}
		k.longest = max(k.longest, still)
		if !math.IsNaN(now) {
			last, k.low, k.high = now, min(k.low, now), max(k.high, now)
		}
		if min(rises, falls) > 100 && min(rises, falls) > max(rises, falls)/2 {
			break // no order is left to find
		}
	}
	k.along, k.against = max(rises, falls), min(rises, falls)
	return k
}

// sorted reports whether the values run one way, but for a fresh start after five or so rows.
func (k trend) sorted() bool {
	const fewestSteps = 20 // fewer may run one way so often by chance
	return k.along > 1 && k.against == 0 || k.along >= fewestSteps && 4*k.against <= k.along
}

// unix reports whether the values are Unix times from 2001 to 2100, in seconds or in thousandths of them, or finer.
func (k trend) unix() bool {
	return slices.ContainsFunc([]float64{1, 1e3, 1e6, 1e9}, func(unit float64) bool { return k.low >= 1e9*unit && k.high <= 4.1e9*unit })
}

// clock returns the column that the rows are in order of, if it tells the time.
// Dates come before numbers, and order throughout before order within series.
func (t *Table) clock() (clock *dataset.Column) {
	best := 0
	for _, c := range slices.Concat(t.Inputs, t.Others) {
		date := c.Holds == dataset.Date
		if c.Holds == dataset.Category {
			continue
		}
		k := t.trend(c)
		if !k.sorted() || k.longest > len(t.Rows)/3 || !date && !t.isClock(c, k) {
			continue
		}
		rank := 1
		if date {
			rank += 2
		}
		if k.against == 0 {
			rank++
		}
		if rank > best {
			clock, best = c, rank
		}
	}
	return clock
}

// isClock reports whether sorted numbers are a clock.
func (t *Table) isClock(c *dataset.Column, k trend) bool {
	switch {
	case len(t.Rows) < fewestRows, len(t.Inputs) == 1 && t.Inputs[0] == c: // a curve to be fitted, as far as anyone can tell
		return false
	case k.unix():
		return true
	case !namedAsClock(c.Name):
		return false
	}
	// A clock may restart with each shop or device. An hour or a weekday is cyclic, and restarts on its own.
	return k.against == 0 || slices.ContainsFunc(slices.Concat(t.Inputs, t.Others), func(series *dataset.Column) bool {
		return !namedAsClock(series.Name) && t.changesAtRestarts(series, c, k.against)
	})
}

// changesAtRestarts reports whether series changes about as often as clock restarts, and only as it moves.
func (t *Table) changesAtRestarts(series, clock *dataset.Column, restarts int) bool {
	var changes, rises int
	for i, row := range t.Rows[1:] {
		if before := t.Rows[i]; series.Values[row] != series.Values[before] {
			if changes++; changes > 2*restarts {
				return false
			}
			if clock.Values[row] > clock.Values[before] {
				rises++
			}
		}
	}
	return 10*max(rises, changes-rises) >= 9*restarts
}
