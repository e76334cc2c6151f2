package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

const secondsPerDay = 24 * 60 * 60

// A survey is a draft with all its cells in, and counted.
type survey struct {
	*draft
	cells  []float32    // the pages, joined; they become the column's values in place
	parsed []cell.Value // of each listed text
	count  [cell.Kinds]int
	values int // cells stored as values

	kind  cell.Kind // what the cells are read as
	style cell.Style
}

func (d *draft) survey() *survey {
	s := &survey{draft: d, parsed: make([]cell.Value, d.texts.Len())}
	if len(d.pages) == 1 {
		s.cells = d.pages[0]
	} else {
		s.cells = slices.Concat(d.pages...)
	}
	d.pages = nil
	uses := make([]int, len(s.parsed))
	for _, stored := range s.cells {
		if id := referent(stored); id >= 0 {
			uses[id]++
		}
	}
	s.values = len(s.cells)
	for id, n := range uses {
		s.parsed[id] = d.parse(d.texts.Text(id))
		s.count[s.parsed[id].Kind] += n
		s.values -= n
	}
	s.count[d.direct] += s.values
	return s
}

func kindOf(t Type) cell.Kind {
	switch t {
	case Number:
		return cell.Number
	case Date:
		return cell.Date
	}
	return cell.Word
}

// stray gives the first cell that is neither of the kind nor missing.
func (s *survey) stray(kind cell.Kind) witness {
	for id, v := range s.parsed {
		if v.Kind != kind && v.Kind != cell.Mark && v.Kind != cell.Empty {
			return witness{string(s.texts.Text(id)), s.lines[id]}
		}
	}
	return witness{}
}

// interpret settles how to read the cells as numbers or dates, or says why they cannot be.
func (r *reading) interpret(s *survey, kind cell.Kind) (err error) {
	if stray := s.stray(kind); stray.exists() {
		return r.strayError(s, kind, stray)
	}
	if clash := s.units.clash(); clash.exists() {
		return fmt.Errorf("%s is not in the unit of %.60q on %s; write the column in one unit%s",
			r.cite(s.draft, clash), s.units.first.text, r.place(s.units.first.line), r.orAsCategory(s.draft))
	}
	s.kind = kind
	if s.style, err = r.settleStyle(s.draft, kind); err != nil {
		return err
	}
	for _, v := range s.parsed {
		if v.Kind == kind {
			s.extent.include(v.As[s.style])
		}
	}
	return nil
}

func (r *reading) strayError(s *survey, kind cell.Kind, stray witness) error {
	what := "a number"
	if kind == cell.Date {
		what = "a date, such as 2024-01-31"
	} else if v, _ := strconv.ParseFloat(stray.text, 64); math.Abs(v) > math.MaxFloat32 {
		what = "a number between -3.4e38 and 3.4e38"
	}
	mend := fmt.Sprintf("mend the cell, or set missing=%.60s if it marks a missing value%s", stray.text, r.orAsCategory(s.draft))
	if r.records {
		mend = "mend it, or send null if it is missing"
	} else if stray.line == r.firstLine && !r.typed {
		mend += fmt.Sprintf(". If the line holds units, delete it; if it is the header, set skip=%d", stray.line-1)
	}
	return fmt.Errorf("%s is not %s; %s", r.cite(s.draft, stray), what, mend)
}

// fillValues gives c the numbers or dates, measured from its Offset or Origin.
func (s *survey) fillValues(c *Column) {
	zero, step := c.scale()
	if s.values > 0 && (zero != 0 || step != 1) {
		for row, stored := range s.cells {
			if referent(stored) < 0 {
				s.cells[row] = measure(s.exact(row, stored), zero, step)
			}
		}
	}
	values := make([]float32, len(s.parsed))
	for id, v := range s.parsed {
		values[id] = float32(math.NaN())
		if v.Kind == s.kind {
			values[id] = measure(v.As[s.style], zero, step)
		}
	}
	s.fill(c, values)
}

func measure(v, zero, step float64) float32 {
	return float32(max(-math.MaxFloat32, min((v-zero)/step, math.MaxFloat32)))
}

// fill gives c the cells, with each reference replaced by the value for its text.
func (s *survey) fill(c *Column, values []float32) {
	c.Values = s.cells
	if len(values) == 0 {
		return
	}
	for row, stored := range s.cells {
		if id := referent(stored); id >= 0 {
			s.cells[row] = values[id]
			if isGap(values[id]) {
				c.Missing++
			}
		}
	}
}

// labels gives each listed text as a label, or "" if it stands for a missing cell.
func (s *survey) labels(marksAreMissing bool) []string {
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
func (s *survey) listValues() bool {
	for row, stored := range s.cells {
		if referent(stored) >= 0 {
			continue
		}
		text := []byte(spell(s.direct, s.exact(row, stored)))
		id := s.texts.Find(text)
		if id < 0 {
			id = s.texts.Add(text)
			if id >= MaxCategories {
				return false
			}
			s.parsed = append(s.parsed, cell.Parse(text))
		}
		s.cells[row] = reference(id)
	}
	return true
}

// spell writes a number, or a date in Unix seconds, in its plainest form.
func spell(kind cell.Kind, v float64) string {
	switch {
	case kind == cell.Date:
		t := time.UnixMicro(int64(math.Round(v * 1e6))).UTC()
		return strings.TrimSuffix(t.Format("2006-01-02 15:04:05.999999"), " 00:00:00")
	case v != math.Trunc(v) && v == float64(float32(v)):
		return strconv.FormatFloat(v, 'f', -1, 32)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}
