package infer

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

var (
	// An amount starts with a digit, or with what stands before one in USD 5, R$ 5, ="5" and '5.
	amountStart  = regexp.MustCompile(`^([A-Z]{3} |[A-Z]{0,2}\p{Sc} ?|="|')?-?\d`)
	threePairs   = regexp.MustCompile(`^\d\d[-/.]\d\d[-/.]\d\d\b`)
	shortYear    = regexp.MustCompile(`^(\d\d?[-/. ])?\w+[-/. ]\d\d( |$)`)
	monthAndPair = regexp.MustCompile(`^\pL+[-/. ]\d\d$`)
)

// warnOfOtherReadings speaks up where numbers or dates may stand for something else.
func (f *File) warnOfOtherReadings(s *statistics, r *reading) {
	switch e := s.extent; {
	case r.kind == cell.Date:
		for _, date := range []example{s.dateStyle.only[s.style], s.dateStyle.doubtful} {
			if threePairs.MatchString(date.text) {
				f.Warn("%s was read as %s; if the year comes first, write it with four digits", f.cite(s.Builder, date), cell.Spell(cell.Date, cell.ParseDate([]byte(date.text)).As[s.style]))
				return
			}
		}
		f.warnOfShortYears(s, r)
	case s.Given, r.kind != cell.Number:
	case e.low == -999 || e.low == -9999 || e.low == -99999:
		f.Warn("column %.80q goes down to exactly %v; set missing=%[2]v if that marks a missing value", s.Name, e.low)
	case s.listsCompactDates():
		f.Warn("column %.80q was read as numbers; set type=%.80[1]s:date if %[2]s is a date", s.Name, cell.Spell(cell.Number, e.low))
	}
}

// warnOfShortYears speaks up where two digits may not be the year that they were
// read as: in 20/6/41 for a birth, or in Feb-27 where every such pair could be a day.
func (f *File) warnOfShortYears(s *statistics, r *reading) {
	const firstUnlikelyYear, lastDay = 2040, 31
	year := func(seconds float64) int { return time.Unix(int64(seconds), 0).UTC().Year() }
	couldBeDays := year(s.extent.low) > 2000 && year(s.extent.high) <= 2000+lastDay
	for id, v := range r.parsed {
		if v.Kind != cell.Date {
			continue
		}
		text, date := s.texts.Text(id), valueIn(v, s.style)
		if couldBeDays && monthAndPair.Match(text) || year(date) >= firstUnlikelyYear && shortYear.Match(text) {
			f.Warn("%s was read as %s; if that is wrong, write the year with four digits", f.cite(s.Builder, example{string(text), s.lines[id]}), cell.Spell(cell.Date, date))
			return
		}
	}
}

func (s *statistics) listsCompactDates() bool {
	if s.extent.low < 1900_01_01 || s.extent.high > 2100_12_31 {
		return false
	}
	for id, v := range s.parsed {
		if v.Kind == cell.Number && cell.ParseDate(s.texts.Text(id)).Kind != cell.Date {
			return false
		}
	}
	return s.count[cell.Number] > 0
}

// warnOfNumbersAsText speaks up where a column of categories may have been meant as numbers.
func (f *File) warnOfNumbersAsText(c *Column, s *statistics) {
	const manyLabels = 10
	startsWithWord := func(label string) bool { return !amountStart.MatchString(label) }
	switch values := s.count[cell.Number] + s.count[cell.Date]; {
	case 2*values >= s.count[cell.Word] && values > 0:
		numbers := &reading{kind: cell.Number, parsed: s.parsed[:len(s.lines)]}
		for _, word := range s.firstStrays(numbers, 1) {
			f.Warn("%s stands among numbers or dates, so the column was read as categories; set type=%.80s:number to take such cells as missing", f.cite(s.Builder, word), c.Name)
		}
	case len(c.Categories) > manyLabels && !slices.ContainsFunc(c.Categories, startsWithWord):
		f.Warn("column %.80q was read as text, since %.60q is neither a number nor a date; if it holds amounts, write them in one unit", c.Name, c.Categories[0])
	}
}

// warnOfOddLabels points at a rare label that looks like a slip for a common
// one, or like a subtotal. It changes nothing: hid and hId can be two classes.
func (f *File) warnOfOddLabels(c *Column) {
	const rarer = 5
	counts := make([]int, len(c.Categories))
	for _, v := range c.Values {
		if !isGap(v) {
			counts[int(v)]++
		}
	}
	seen := make(map[string]int, len(c.Categories))
	for i, label := range c.Categories {
		gist := strings.ToLower(strings.TrimSuffix(norm.NFKC.String(label), "."))
		if IsTotalWord(gist) && !f.KeepTotals {
			f.Warn("column %.80q has the category %q; if those rows are totals, delete them", c.Name, label)
		}
		j, alike := seen[gist]
		seen[gist] = i
		if alike && rarer*min(counts[i], counts[j]) <= max(counts[i], counts[j]) {
			f.Warn("column %.80q has both %.60q (%d rows) and %.60q (%d), as separate categories; if they are one, spell them alike",
				c.Name, c.Categories[j], counts[j], label, counts[i])
			return
		}
	}
}
