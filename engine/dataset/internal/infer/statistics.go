package infer

import (
	"iter"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// statistics are a builder's cells, all in and counted.
type statistics struct {
	*Builder
	cells    []float32    // the pages, joined; they become the column's values in place
	parsed   []cell.Value // of each listed text
	uses     []int        // how many cells have each
	count    [cell.Kinds]int
	unlisted int // cells stored as values

	// extent is that of the plain numbers, and then of the values under the reading chosen.
	extent extent
	style  cell.Style
}

func (b *Builder) statistics() *statistics {
	s := &statistics{Builder: b, parsed: make([]cell.Value, b.texts.Len()), uses: make([]int, b.texts.Len())}
	if len(b.pages) == 1 {
		s.cells = b.pages[0]
	} else {
		s.cells = slices.Concat(b.pages...)
	}
	b.pages = nil
	for _, stored := range s.cells[:b.listedRows] {
		if id := referent(stored); id >= 0 {
			s.uses[id]++
		}
	}
	s.unlisted = len(s.cells)
	for id, n := range s.uses {
		s.parsed[id] = b.parse(b.texts.Text(id))
		s.count[s.parsed[id].Kind] += n
		s.unlisted -= n
	}
	s.count[b.direct] += s.unlisted
	s.measure(&reading{kind: cell.Number, parsed: s.parsed})
	return s
}

// measure finds the extent of the values under a reading.
func (s *statistics) measure(r *reading) {
	s.extent = emptyExtent()
	if s.direct == r.kind {
		s.extent = s.nonzero
		if s.hasZero {
			s.extent = s.extent.with(0)
		}
	}
	for _, v := range r.parsed {
		if v.Kind == r.kind {
			s.extent = s.extent.with(valueIn(v, s.style))
		}
	}
}

// valueIn reads a cell in a style, or in the other if it has to be.
func valueIn(v cell.Value, style cell.Style) float64 {
	if v.Fits(style) {
		return v.As[style]
	}
	return v.As[1-style]
}

// valuesUnder yields each row that has a value under a reading, with the value.
func (s *statistics) valuesUnder(r *reading) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for row, stored := range s.cells {
			switch id := referent(stored); {
			case id < 0 && s.direct == r.kind && !yield(row, s.exact(row, stored)):
				return
			case id >= 0 && r.parsed[id].Kind == r.kind && !yield(row, valueIn(r.parsed[id], s.style)):
				return
			}
		}
	}
}

// numbers yields the plain numbers.
func (s *statistics) numbers() iter.Seq2[int, float64] {
	return s.valuesUnder(&reading{kind: cell.Number, parsed: s.parsed})
}

// blank makes the values that are picked missing, under a reading.
func (s *statistics) blank(r *reading, picked func(float64) bool) {
	for id, v := range r.parsed {
		if v.Kind == r.kind && picked(valueIn(v, s.style)) {
			r.set(s, id, cell.Value{Kind: cell.Mark})
		}
	}
	s.blankUnlisted(r, picked)
}

func (s *statistics) blankUnlisted(r *reading, picked func(float64) bool) {
	empty := s.texts.Find(nil)
	if empty < 0 {
		empty = s.texts.Add(nil)
		s.parsed, r.parsed = append(slices.Clip(s.parsed), cell.Value{Kind: cell.Empty}), append(r.parsed, cell.Value{Kind: cell.Empty})
	}
	for row, stored := range s.cells {
		if referent(stored) < 0 && picked(s.exact(row, stored)) {
			s.list(row, empty)
		}
	}
}

// list makes a row's cell a reference to a text.
func (s *statistics) list(row, text int) {
	s.cells[row], s.listedRows = reference(text), max(s.listedRows, row+1)
}

// fillValues gives c the values under a reading, measured from its Zero.
func (s *statistics) fillValues(c *Column, r *reading) {
	step := stepOf(r.kind)
	if s.unlisted > 0 && s.direct != r.kind {
		s.blankUnlisted(r, func(float64) bool { return true })
	} else if s.unlisted > 0 && (c.Zero != 0 || step != 1) {
		for row, stored := range s.cells {
			if referent(stored) < 0 {
				s.cells[row] = Measure(s.exact(row, stored), c.Zero, step)
			}
		}
	}
	values := make([]float32, len(r.parsed))
	for id, v := range r.parsed {
		values[id] = gap()
		if v.Kind == r.kind {
			values[id] = Measure(valueIn(v, s.style), c.Zero, step)
		}
	}
	s.fill(c, values)
}

// stepOf is what 1 more in a column's values adds: a day's seconds for dates, and otherwise 1.
func stepOf(kind cell.Kind) float64 {
	if kind == cell.Date {
		return cell.SecondsPerDay
	}
	return 1
}

// Measure gives v as a column holds it.
func Measure(v, zero, step float64) float32 {
	return float32(max(-math.MaxFloat32, min((v-zero)/step, math.MaxFloat32)))
}

// fill gives c the cells, with each reference replaced by the value for its text.
func (s *statistics) fill(c *Column, values []float32) {
	c.Values = s.cells
	for row, stored := range s.cells[:s.listedRows] {
		if id := referent(stored); id >= 0 {
			s.cells[row] = values[id]
			if isGap(values[id]) {
				c.Missing++
			}
		}
	}
}

// labels gives each listed text as a label, or "" if it stands for a missing cell.
func (s *statistics) labels(marksAreMissing bool) []string {
	labels := make([]string, len(s.parsed))
	for id, v := range s.parsed {
		if v.Kind != cell.Empty && (v.Kind != cell.Mark || !marksAreMissing) {
			labels[id] = sheet.Canonical(string(s.texts.Text(id)))
		}
	}
	return labels
}

// listValues turns the cells stored as values back into texts, for a column
// that proves to hold codes. It reports false if they are too many.
func (s *statistics) listValues() bool {
	var text []byte
	for row, stored := range s.cells {
		if referent(stored) >= 0 {
			continue
		}
		text = cell.Append(text[:0], s.direct, s.exact(row, stored))
		id := s.texts.Find(text)
		if id < 0 {
			id = s.texts.Add(text)
			if id >= MaxTexts {
				return false
			}
			s.parsed, s.uses = append(s.parsed, cell.Parse(text)), append(s.uses, 0)
		}
		s.list(row, id)
		s.uses[id]++
	}
	return true
}
