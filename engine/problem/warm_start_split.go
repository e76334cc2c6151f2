package problem

import (
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/internal/indices"
)

// The parts of a split.
type part uint8

const (
	unseen part = iota
	inTrain
	inValidation
	inTest
)

// rowParts returns the part that each row of p's table is in.
func (p *Problem) rowParts() []part {
	parts := make([]part, p.table.Rows)
	for at, rows := range [][]int32{inTrain: p.Train, inValidation: p.Validation, inTest: p.Test} {
		for _, row := range rows {
			parts[row] = part(at)
		}
	}
	return parts
}

// learnt reports whether the network has learnt from the rows of a part of its own split.
func (s *WarmStart) learnt(of part) bool {
	return of == inTrain || of == inValidation && s.Refitted || of != unseen && s.Problem.TestsLatest()
}

// pastParts returns, by row of p's table, the part that held the same row when
// the warm start was trained. Equal rows are paired off in order.
func (p *Problem) pastParts(rows []int32) []part {
	past, o := p.start.Problem, p.start.Options
	var ours, theirs []*dataset.Column
	for i := range past.table.Columns {
		a := &past.table.Columns[i]
		b, err := p.table.Column(a.Name)
		if err != nil || b.Name != a.Name || a.Type == dataset.Ignored || b.Holds != a.Holds {
			continue
		}
		switch used := !past.excluded[a.Name] || slices.Contains(o.Target, a.Name); {
		case used && b.Origin.Equal(a.Origin) && b.Offset == a.Offset:
			ours, theirs = append(ours, b), append(theirs, a)
		case used || o.Time != nil && *o.Time == a.Name:
			// The cells cannot be hashed alike, but next month's dates still show that its rows are new.
			rows = b.WithinRange(a, rows)
		}
	}
	partOf, pastRows := past.rowParts(), slices.Concat(past.Train, past.Validation, past.Test)
	slices.Sort(pastRows)
	waiting := make(map[uint64][]part, len(pastRows))
	for i, hash := range dataset.Fingerprints(theirs, pastRows) {
		waiting[hash] = append(waiting[hash], partOf[pastRows[i]])
	}
	parts := make([]part, p.table.Rows)
	for i, hash := range dataset.Fingerprints(ours, rows) {
		if queue := waiting[hash]; len(queue) > 0 {
			parts[rows[i]], waiting[hash] = queue[0], queue[1:]
		}
	}
	return parts
}

// keepTestUnseen changes p's split of rows, so that no test row is one that the warm start was trained on.
func (p *Problem) keepTestUnseen(o *Options, rows []int32, rng *rand.Rand) {
	const mayLeak = "network.from may have learnt from rows that are now held out, and the scores would then flatter it"
	s := p.start
	if len(p.Validation)+len(p.Test) == 0 {
		return
	}
	if s.Problem == nil {
		p.warnf(mayLeak + "; its rows can be told from new ones only while the tables and networks that it came from are stored")
		return
	}
	past := p.pastParts(rows)
	if p.splitter.Times == nil && s.Problem.splitter.Times == nil && o.Group == s.Options.Group && o.Split == s.Options.Split {
		p.inheritSplit(o, rows, past, rng)
	}
	p.Unvalidated = len(s.Problem.Validation) == 0
	defer func() {
		p.Learnt = slices.DeleteFunc(indices.Merge(p.Train, p.Validation), func(row int32) bool { return !s.learnt(past[row]) })
	}()
	seen := func(row int32) bool { return past[row] == inValidation || s.learnt(past[row]) }
	fresh := slices.DeleteFunc(slices.Clone(p.Test), seen)
	if len(fresh) == 0 && len(p.Test) > 0 {
		p.warnf(mayLeak + "; the table has no other rows to test it on")
		return
	}
	into := &p.Train
	if len(p.Validation) > 0 {
		into = &p.Validation
	}
	*into = indices.Merge(*into, slices.DeleteFunc(p.Test, func(row int32) bool { return !seen(row) }))
	p.Test = fresh
	if slices.ContainsFunc(p.Validation, func(row int32) bool { return s.learnt(past[row]) }) {
		p.warnf("network.from has learnt from validation rows, so their score flatters it; judge by the test score")
	}
}

// inheritSplit leaves each row that the warm start knows in its past part, with the
// rest of its group, and divides only the others. It does nothing if a part would be empty.
func (p *Problem) inheritSplit(o *Options, rows []int32, past []part, rng *rand.Rand) {
	groups := map[float32]part{}
	if p.splitter.Groups != nil {
		for _, row := range rows {
			if group := p.splitter.Groups[row]; past[row] != unseen && group >= 0 {
				groups[group] = past[row]
			}
		}
	}
	var parts [inTest + 1][]int32
	for _, row := range rows {
		at := past[row]
		if at == unseen && p.splitter.Groups != nil {
			at = groups[p.splitter.Groups[row]]
		}
		if at == inTest && *o.Test == 0 || at == inValidation && *o.Validation == 0 {
			at = inTrain
		}
		parts[at] = append(parts[at], row)
	}
	train, validation, test := p.divide(o, parts[unseen], rng)
	train, validation, test = indices.Merge(parts[inTrain], train), indices.Merge(parts[inValidation], validation), indices.Merge(parts[inTest], test)
	if len(train) > 0 && (len(validation) > 0) == (*o.Validation > 0) && (len(test) > 0) == (*o.Test > 0) {
		p.Train, p.Validation, p.Test = train, validation, test
	}
}

// LearntRows returns how many of t's rows equal one that the network learnt from. It is 0 if that is not known.
func (s *WarmStart) LearntRows(t *dataset.Table) (learnt int) {
	if s.Problem == nil || !s.Problem.Tabular() {
		return 0
	}
	p := &Problem{table: t, start: s}
	for _, part := range p.pastParts(indices.UpTo(int32(t.Rows))) {
		if s.learnt(part) {
			learnt++
		}
	}
	return learnt
}
