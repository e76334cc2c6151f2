package problem

import (
	"slices"

	"github.com/netbreed/netbreed/engine/model"
)

// NoteLatest records that m, a finished network, went on to learn from every row
// after a was made: the verdict says so, and m's ranges take in the latest rows.
func (p *Problem) NoteLatest(a *Assessment, m *model.Model) {
	a.Verdict += " Once scored, it learnt from the test rows too, as they are the latest."
	m.Ranges = model.MeasureRanges(m.Inputs, p.table, slices.Concat(p.Train, p.Validation, p.Test))
}
