package infer

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// asNumbers fits numbers, which may share one unit and may be bounds: 74 bhp, >20.
func asNumbers(s *statistics) (*reading, bool) {
	unit, bound := s.hint.Unit, []byte(nil)
	if s.Like == nil {
		unit = s.commonUnit()
	}
	r := s.reread(cell.Number, func(text []byte) cell.Value {
		a := cell.ParseAmount(text)
		if a.Word != "" && unitKey(a.Word) != unitKey(unit) {
			return cell.Value{}
		}
		if a.Bound && bound == nil {
			bound = text
		}
		return a.Value
	})
	r.format.Unit = unit
	switch {
	case s.Given && s.Like == nil:
	case bound != nil:
		a := cell.ParseAmount(bound)
		r.note = fmt.Sprintf("has bounds, which count as numbers at or just beyond their limits: %.60q as %.7g%s", bound, valueIn(a.Value, cell.DecimalPoint), s.orAsCategory())
	case unit != "" && s.Like == nil:
		r.note = fmt.Sprintf("was read as numbers in %q%s", unit, s.orAsCategory())
	}

	// Among a few values that recur, such as 1, 2, U or 0, 1, 2, 3+, the odd one is a label too.
	small := !s.extent.fractional && s.extent.magnitude() <= fewValues
	labels := r.distinctValues <= fewValues && (r.values >= 2*r.distinctValues || small) && (r.strays > 0 || bound != nil)
	empty := r.values+r.strays == 0 && s.count[cell.Word] == 0
	return r, empty || r.prevails(s) && !labels && (unit == "" || !isIDName(s.Name))
}

// commonUnit gives the unit that most cells name, if the bare numbers can be in it too.
func (s *statistics) commonUnit() string {
	uses := map[string]int{}
	var unit string
	var unread wordCount
	for id, v := range s.parsed {
		if v.Kind != cell.Word {
			continue
		}
		amount := cell.ParseAmount(s.texts.Text(id))
		if amount.Kind == cell.Word && !cell.IsFiller(s.texts.Text(id)) && unread.add(s, id) {
			return ""
		}
		if word := amount.Word; word != "" {
			if uses[unitKey(word)] += s.uses[id]; uses[unitKey(word)] > uses[unitKey(unit)] {
				unit = word
			}
		}
	}
	// Beside a bare 500, 20k is not 20, and 3A is not 3.
	changesValue := len(unit) == 1 || slices.Contains([]string{"bn", "mn", "mio", "mil", "million", "billion", "thousand", "lakh", "cr", "crore", "plus"}, strings.ToLower(unit))
	if s.units.first.exists() || changesValue && s.units.bare.exists() {
		return ""
	}
	return unit
}

// unitKey is equal for the spellings of one unit: CC and cc, year and years, but not MW and mW.
func unitKey(word string) string {
	key := strings.ToLower(strings.TrimSuffix(word, "."))
	if len(key) == 2 && word[0] == 'M' && word[1] < 'a' {
		return "M" + key[1:]
	}
	if utf8.RuneCountInString(key) > len("ms") {
		return strings.TrimSuffix(key, "s")
	}
	return key
}
