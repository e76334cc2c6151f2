package problem

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/problem/internal/layout"
)

// fewestUnits is the fewest series or blocks that make a fair split.
const fewestUnits = 7

// splitWindows is [Problem.split] under a window. Neighbouring windows share
// nearly all their rows, so rows are never held out one by one.
func (p *Problem) splitWindows(o *Options, target *dataset.Column, rows []int32, rng *rand.Rand) error {
	if o.infersSplit() {
		p.inferWindowSplit(o, target, rows)
	}
	if o.Split == Copies || o.Split == "" && o.Group == "" && *o.Time == "" {
		return errors.New("under data.window, rows that are held out one by one would leak; give data.group, a column as data.time, or blocks as data.split")
	}
	if err := p.split(o, target, rows, rng); err != nil {
		return err
	}
	if o.Split == Blocks && p.joinBlocks(rows) {
		p.Train, p.Validation, p.Test = p.divide(o, rows, rng)
		if p.start != nil {
			p.keepTestUnseen(o, rows, rng)
			p.Warnings = slices.Compact(p.Warnings)
		}
	}
	if p.Timed() && outOfOrder(p.splitter.Times, p.series) {
		return fmt.Errorf("data.window reads the rows above each row, so they must be in order of %q, oldest first; sort the table, or name data.series", *o.Time)
	}
	p.purge()
	if len(p.Train) == 0 || *o.Validation > 0 && len(p.Validation) == 0 || *o.Test > 0 && len(p.Test) == 0 {
		return fmt.Errorf("data.window of %d rows leaves too few windows on one side of the split; shorten it, add rows, or set data.validation or data.test to 0", *o.Window)
	}
	return nil
}

func (p *Problem) inferWindowSplit(o *Options, target *dataset.Column, rows []int32) {
	alone := *o
	alone.Window = nil // so that the series counts as evidence
	found := layout.Find(p.layoutOf(&alone, target, rows))
	switch {
	case found.Group != nil && !p.start.reads(found.Group.Name):
		if o.Group = found.Group.Name; o.Group != o.Series {
			p.warnf("rows with the same %q are alike, so whole groups of them are held out, and the column is no input", o.Group)
		}
		if series, err := p.table.Series(o.Group); err == nil && o.Series == "" && p.start == nil && longest(series) >= *o.Window {
			o.Series, p.window.Series, p.series = o.Group, o.Group, series
			p.warnf("%q is taken for data.series, so no window crosses from one to another, and rows to predict for need the column", o.Series)
		}
	case found.Time != nil:
		o.Time = new(found.Time.Name)
		p.warnf("the rows are in order of %q, so the latest are held out", *o.Time)
		return
	case len(p.series) >= fewestUnits && longest(p.series) <= p.table.Rows/3:
		o.Group = o.Series
	default:
		o.Split = Blocks
	}
	// A counter would identify the recording, and in use it runs past the values seen in training.
	for _, column := range p.candidates(o) {
		if target.Type == dataset.Category && column.Type == dataset.Number && isCounter(column, p.series) {
			p.ignoreClock(o, column)
		}
	}
}

// joinBlocks joins neighbouring blocks until each is a few windows long, and reports whether it joined any.
func (p *Problem) joinBlocks(rows []int32) (joined bool) {
	const windows = 4
	blocks := p.splitter.Groups
	least := min(windows*p.window.Rows, len(rows)/fewestUnits)
	block, last, size := float32(0), blocks[rows[0]], 0
	for _, row := range rows {
		if blocks[row] != last && size >= least {
			block, size = block+1, 0
		}
		last, blocks[row], size = blocks[row], block, size+1
	}
	return block != last
}

// purge leaves out the rows whose window overlaps another part of the split.
// Under a split by time it may reach into an earlier one, as it will in use.
func (p *Problem) purge() {
	partOf, crosses := p.rowParts(), make([]bool, p.table.Rows)
	for _, rows := range p.series {
		var reach [inTest + 1]int // for each part, the first place whose window holds none of it
		for i, row := range rows {
			own := partOf[row]
			reach[own] = i + p.window.Rows
			for other := inTrain; other <= inTest; other++ {
				crosses[row] = crosses[row] || i < reach[other] && (other > own || other < own && !p.Timed())
			}
		}
	}
	for _, rows := range []*[]int32{&p.Train, &p.Validation, &p.Test} {
		*rows = slices.DeleteFunc(slices.Clone(*rows), func(row int32) bool { return crosses[row] })
	}
}

// steps returns the first few differences between values that are lag rows apart in a series.
func steps(values []float32, series [][]int32, lag int) (steps []float64) {
	for _, rows := range series {
		for i := lag; i < len(rows) && len(steps) < sampleRows; i++ {
			if step := float64(values[rows[i]] - values[rows[i-lag]]); !math.IsNaN(step) {
				steps = append(steps, step)
			}
		}
	}
	return steps
}

// outOfOrder reports whether times go back more often than a log's few late rows would have them.
func outOfOrder(times []float32, series [][]int32) bool {
	const rarely = 10
	all := steps(times, series, 1)
	return rarely*len(slices.DeleteFunc(all, func(step float64) bool { return step >= 0 })) > len(all)
}

// isCounter reports whether c rises by nearly equal steps along each series, as a clock or a counter does.
func isCounter(c *dataset.Column, series [][]int32) bool {
	const jitter, regular = 0.25, 0.95
	all := slices.Sorted(slices.Values(steps(c.Values, series, 1)))
	if len(all) == 0 || c.Holds == dataset.Category {
		return false
	}
	usual := all[len(all)/2]
	even := slices.DeleteFunc(all, func(step float64) bool { return math.Abs(step-usual) > jitter*usual })
	return usual > 0 && float64(len(even)) >= regular*float64(len(all))
}

// autocorrelated reports whether c's neighbouring readings are nearer than those further apart.
func autocorrelated(c *dataset.Column, series [][]int32) bool {
	const further, nearer = 10, 0.7
	size := func(steps []float64) (mean float64) {
		for _, step := range steps {
			mean += math.Abs(step) / float64(len(steps))
		}
		return mean
	}
	return c.Type == dataset.Number && size(steps(c.Values, series, 1)) < nearer*size(steps(c.Values, series, further))
}

// suggestWindow warns if the split that was inferred for o is that of a log of readings.
func (p *Problem) suggestWindow(o *Options) {
	const fewestRows, usual = 200, 30
	if len(p.Train) < fewestRows || o.Split != Blocks && o.Group == "" && *o.Time == "" {
		return
	}
	series, err := p.table.Series(o.Group)
	if err != nil || longest(series) < usual {
		return
	}
	var readings, ordered bool
	for _, c := range p.columns {
		clock := isCounter(c, series)
		readings = readings || c.Type == dataset.Number && !clock && c.Name != *o.Time
		ordered = ordered || o.Group != "" && (clock || autocorrelated(c, series))
	}
	if *o.Time != "" {
		clock, _ := p.table.Column(*o.Time)
		ordered = isCounter(clock, series)
	}
	if !readings || !ordered && o.Split != Blocks {
		return
	}
	advice := fmt.Sprintf("try data.window %d", usual)
	if o.Group != "" {
		advice += fmt.Sprintf(" with data.series %q", o.Group)
	}
	p.warnf("the table looks like a log, where one row may say little; to read each with those before it, %s", advice)
}
