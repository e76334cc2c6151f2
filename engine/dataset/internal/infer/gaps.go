package infer

import (
	"math"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// findSentinel takes a number such as -200 or 999 for a missing value, where it
// recurs at one end of a column and lies far from all the rest. An input loses
// nothing by it, since a network is told which cells are missing.
func (f *File) findSentinel(s *statistics, r *reading) {
	if s.units.first.exists() {
		return
	}
	for _, mark := range []float64{s.extent.low, s.extent.high} {
		if !isNines(mark) && !isNegativeHundreds(mark) && (mark != 0 && mark != -1 || s.extent.high < farFromZero) {
			continue
		}
		rest, count := emptyExtent(), 0
		for _, v := range s.valuesUnder(r) {
			if float32(v) == float32(mark) {
				count++
			} else {
				rest = rest.with(v)
			}
		}
		if !r.standsApart(mark, count, rest) {
			continue
		}
		text := cell.Spell(cell.Number, mark)
		s.blank(r, func(v float64) bool { return float32(v) == float32(mark) })
		s.extent, s.missing = rest, newMissingMarks(s.missing.texts, []string{text})
		f.Warn("column %.80q has %s in %d of its rows, far from its other values (%s to %s), so it was taken as missing; set type=%.80[1]s:number if it is an amount",
			s.Name, text, count, cell.Spell(cell.Number, rest.low), cell.Spell(cell.Number, rest.high))
		r.format.Mark = float32(mark)
		return
	}
}

// farFromZero is a size, such as that of a Unix time, beside which 0 or -1 can be a mark.
const farFromZero = 1e6

// standsApart reports whether a number that so many cells have is no part of the rest.
func (r *reading) standsApart(mark float64, count int, rest extent) bool {
	const varied = 5 // different values; fewer may be a price list or a scale
	others := r.distinctValues - 1
	switch {
	case rest.low >= rest.high:
		return false
	case mark == 0 || mark == -1:
		return others >= varied && rest.narrow()
	case mark < 0 && isNines(mark):
		return rest.low > mark/3 && (count > 1 || mark <= -999)
	case mark < 0:
		return rest.low > mark/3 && count > 2 && others >= varied
	}
	return count > 1 && rest.magnitude() < mark/3 && (others >= varied || rest.magnitude() < mark/20) && !r.mostlyEndsInNine()
}

// mostlyEndsInNine tells a list of prices, of which 999 is just the highest.
func (r *reading) mostlyEndsInNine() bool {
	nines := 0
	for _, v := range r.parsed {
		if v.Kind == cell.Number && strings.HasSuffix(cell.Spell(cell.Number, valueIn(v, cell.DecimalPoint)), "9") {
			nines++
		}
	}
	return 2*(nines-1) >= r.distinctValues-1
}

// isNines knows 99, -999, 9999.9 and the like.
func isNines(v float64) bool {
	return math.Abs(v) >= 99 && strings.Trim(cell.Spell(cell.Number, v), "-.9") == ""
}

// isNegativeHundreds knows -200, -1000 and the like, but not -100, which is all that a percentage can fall.
func isNegativeHundreds(v float64) bool {
	return v < -100 && len(strings.TrimRight(cell.Spell(cell.Number, -v), "0")) == 1
}

// missingMarks are the texts and numbers that stand for a missing cell in one column.
type missingMarks struct {
	texts   []string
	numbers []float64 // so that -999 also covers -999.0
}

func newMissingMarks(texts ...[]string) missingMarks {
	m := missingMarks{texts: slices.Concat(texts...)}
	for _, text := range m.texts {
		if v, form := cell.Plain([]byte(text), '.'); form&(cell.Whole|cell.Decimal|cell.Doubtful) != 0 {
			m.numbers = append(m.numbers, v)
		}
	}
	return m
}

func (m missingMarks) has(text []byte, v cell.Value) bool {
	for _, mark := range m.texts {
		if mark == string(text) {
			return true
		}
	}
	return v.Kind == cell.Number && v.Form == 0 && slices.Contains(m.numbers, valueIn(v, cell.DecimalPoint))
}

func gap() float32 { return float32(math.NaN()) }

func isGap(v float32) bool { return v != v }
