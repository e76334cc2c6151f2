package problem

import (
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/problem/internal/layout"
)

// Shares of a class's rows that are copies.
const (
	// From someCopies they make a test score optimistic.
	someCopies = 0.05
	// From manyCopies they also make a search select for overfitting.
	manyCopies = 1.0 / 3
)

// layoutOf returns rows as package layout sees them.
func (p *Problem) layoutOf(o *Options, target *dataset.Column, rows []int32) *layout.Table {
	t := &layout.Table{Rows: rows, Target: target, Inputs: p.candidates(o)}
	for i := range p.table.Columns {
		c := &p.table.Columns[i]
		if unread := c.Type == dataset.Ignored || slices.Contains(o.Ignore, c.Name); unread && c.Values != nil {
			t.Others = append(t.Others, c)
		}
	}
	if target.Type != dataset.Category {
		const rowsPerBin, mostBins = 10, 20
		t.Strata = dataset.Quantiles(target.Values, rows, min(len(rows)/rowsPerBin, mostBins))
		return t
	}
	t.Strata = make([]int32, p.table.Rows)
	for _, row := range rows {
		t.Strata[row] = int32(target.Values[row])
	}
	return t
}

// inferSplit sets o to the split that t's layout calls for, and says so.
func (p *Problem) inferSplit(o *Options, t *layout.Table) {
	const override = `; set data.time to "" for a random split`
	found := layout.Find(t)
	if found.Clock != nil {
		p.ignoreClock(o, found.Clock)
	}
	switch {
	case found.Time != nil:
		o.Time = new(found.Time.Name)
		p.warnf("the rows are in order of %q, so the latest are held out, since neighbouring rows leak"+override, *o.Time)
	case found.Group != nil && !p.start.reads(found.Group.Name):
		o.Group = found.Group.Name
		p.warnf("rows with the same %q are alike, so whole groups of them are held out, and the column is no input"+override, o.Group)
	case found.Runs:
		o.Split = Blocks
		p.warnf("neighbouring rows are nearly equal, as in a recording, so they are held out in blocks" + override)
	default:
		if share := layout.CopiedShare(t); share < someCopies || share < manyCopies && *o.Test == 0 {
			return
		}
		if copies := layout.FindCopies(t); copies.BeyondChance() {
			o.Split = Copies
			p.warnf("%d rows are copies of others, more than chance explains, so each is held out only with its copies"+override, copies.Count)
		}
	}
}

// dropUselessClock takes the inferred time column out of the inputs, unless pilots show that
// it generalises to later rows. A number must lower the error by a margin. A date also carries
// seasonality, so it is dropped only if it raises a classifier's error by that margin.
func (p *Problem) dropUselessClock(o *Options) (leftOut bool) {
	const margin, fewestRows = 1.1, 150
	at := slices.IndexFunc(p.columns, func(c *dataset.Column) bool { return c.Name == *o.Time })
	if at < 0 || len(p.columns) < 2 || len(p.Train) < fewestRows || p.columns[at].Type == dataset.Date && p.Outputs[0].Numeric() {
		return false
	}
	without := *p
	without.columns = slices.Delete(slices.Clone(p.columns), at, at+1)
	squared := metric.Brier // of numbers too
	ratio := p.pilot(squared) / without.pilot(squared)
	useless := ratio > margin || ratio > 1/margin && p.columns[at].Type != dataset.Date
	return useless && p.ignoreClock(o, p.columns[at])
}

func (p *Problem) ignoreClock(o *Options, clock *dataset.Column) bool {
	if inputs := p.candidates(o); len(inputs) < 2 || !slices.Contains(inputs, clock) || p.start != nil {
		return false
	}
	o.Ignore = append(o.Ignore, clock.Name)
	p.warnf("column %q tells when a row was recorded, which does not help with later rows, so it is no input; name it in data.time to keep it", clock.Name)
	return true
}
