package infer

import (
	"errors"
	"math"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// readings are tried in order, and the first that fits has the column. To add
// one, write a function that says what the cells would be, and list it here.
var readings = []func(*statistics) (_ *reading, fits bool){
	asCodes,
	asTimes,
	asDates,
	asNumbers,
	asCategories,
}

// A reading is one way to take the cells of a column.
type reading struct {
	kind   cell.Kind    // Word for categories
	parsed []cell.Value // of each listed text
	format Format
	note   string // what it assumes, to follow the column's name in a warning

	// Strays are cells that are neither of the kind nor missing.
	values, distinctValues int
	strays, distinctStrays int
}

// reread takes the cells as a kind, with parse to try the words. The result's counts say how well that went.
func (s *statistics) reread(kind cell.Kind, parse func(text []byte) cell.Value) *reading {
	r := &reading{kind: kind, parsed: s.parsed}
	var unread wordCount
	for id, v := range s.parsed {
		if v.Kind == cell.Word {
			text := s.texts.Text(id)
			if v = parse(text); cell.IsFiller(text) || s.missing.has(text, v) {
				v = cell.Value{Kind: cell.Mark}
			}
			if v.Kind != cell.Word {
				r.set(s, id, v)
			} else if unread.add(s, id) {
				return &reading{kind: kind, parsed: s.parsed, strays: unread.cells, distinctStrays: unread.distinct}
			}
		}
		switch v.Kind {
		case kind:
			r.values, r.distinctValues = r.values+s.uses[id], r.distinctValues+1
		case cell.Mark, cell.Empty:
		default:
			r.strays, r.distinctStrays = r.strays+s.uses[id], r.distinctStrays+1
		}
	}
	if s.direct == kind {
		r.values += s.unlisted
	} else {
		r.strays += s.unlisted
	}
	return r
}

// A wordCount counts the words that a reading cannot take.
type wordCount struct{ cells, distinct int }

// add counts a listed text, and reports whether the words are now too many for the reading
// to prevail, so that a column of ids need not be tried to its end.
func (w *wordCount) add(s *statistics, id int) (tooMany bool) {
	w.cells, w.distinct = w.cells+s.uses[id], w.distinct+1
	return !s.Given && w.distinct > fewWords && valuesPerStray*w.cells > len(s.cells)
}

// set changes what a listed text stands for, in r alone.
func (r *reading) set(s *statistics, id int, v cell.Value) {
	if &r.parsed[0] == &s.parsed[0] {
		r.parsed = append([]cell.Value(nil), s.parsed...)
	}
	r.parsed[id] = v
}

const (
	// fewValues is the most different values that are as likely to be labels as amounts.
	fewValues = 10
	// Strays are slips if there are valuesPerStray values to each, or marks if they are fewWords different ones.
	valuesPerStray, fewWords = 9, 3
)

// prevails reports whether the strays are few enough to be slips or marks for a
// missing value. It goes by counts alone, so the order of the rows does not matter.
func (r *reading) prevails(s *statistics) bool {
	switch {
	case r.strays == 0:
		return r.values > 0
	case isIDName(s.Name):
		return false
	}
	return valuesPerStray*r.strays <= r.values || r.strays == 1 && r.values > 1 || r.distinctValues > fewValues && r.distinctStrays <= fewWords
}

// read fills c by the reading that was asked for, or else by the first that fits.
func (f *File) read(c *Column, s *statistics) error {
	r := s.choose()
	if r.kind == cell.Word {
		f.fillCategories(c, s, r)
		return nil
	}
	if s.Given && r.values == 0 && r.strays > 0 {
		return f.strayError(s, r)
	}
	err := f.interpret(s, r)
	if mixed, ok := errors.AsType[mixedError](err); ok && !s.Given {
		if s.unlisted > 0 { // their spelling is gone
			c.Reason = string(mixed)
			return nil
		}
		f.fillCategories(c, s, &reading{note: "was read as categories, since " + string(mixed)})
		return nil
	}
	if err != nil {
		return err
	}
	f.warnOfReading(s, r)
	if r.kind == cell.Number && !s.Given {
		f.findSentinel(s, r)
	}
	f.warnOfOtherReadings(s, r)

	c.Kind, c.Format = r.kind, s.format(r)
	switch e := s.extent; {
	case r.kind == cell.Date && r.values > 0:
		c.Zero = math.Floor(max(e.low, firstDate)/cell.SecondsPerDay) * cell.SecondsPerDay
	case r.kind == cell.Number && e.low < e.high && e.narrow() && (e.fractional || e.blursWholes()):
		c.Zero = e.low
		f.Warn("column %.80q varies too little for its size to fit 32 bits, so it is measured from %s; for full precision, give exports the number less that offset", c.Name, cell.Spell(r.kind, e.low))
	}
	s.keepSpellings(c, r)
	s.fillValues(c, r)
	return nil
}

// firstDate is the start of year 1, in Unix seconds.
const firstDate = -62135596800

func (s *statistics) choose() (r *reading) {
	if s.Given {
		as := map[cell.Kind]func(*statistics) (*reading, bool){cell.Word: asCategories, cell.Number: asNumbers, cell.Date: asDates, cell.Time: asTimes}
		r, _ = as[s.Kind](s)
		return r
	}
	for _, as := range readings {
		var fits bool
		if r, fits = as(s); fits {
			break
		}
	}
	return r
}
