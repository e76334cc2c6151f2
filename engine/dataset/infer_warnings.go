package dataset

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

var (
	// An amount starts with a digit, or with what stands before one in USD 5, R$ 5, ="5" and '5.
	amountStart = regexp.MustCompile(`^([A-Z]{3} |[A-Z]{0,2}\p{Sc} ?|="|')?-?\d`)
	threePairs  = regexp.MustCompile(`^\d\d[-/.]\d\d[-/.]\d\d\b`)
)

// warnOfOtherReadings speaks up where numbers or dates may stand for something else.
func (r *reading) warnOfOtherReadings(s *survey) {
	switch e := s.extent; {
	case s.kind == cell.Date:
		for _, w := range []witness{s.dates.only[s.style], s.dates.doubtful} {
			if threePairs.MatchString(w.text) {
				r.warn("%s was read as %s; if the year comes first, write it with four digits", r.cite(s.draft, w), spell(cell.Date, cell.ParseDate([]byte(w.text)).As[s.style]))
				return
			}
		}
	case s.given != "":
	case e.low == -999 || e.low == -9999 || e.low == -99999:
		r.warn("column %.80q goes down to exactly %v; set missing=%[2]v if that marks a missing value", s.name, e.low)
	case 1900_01_01 <= e.low && e.high <= 2100_12_31 && s.listsCompactDates():
		r.warn("column %.80q was read as numbers; set type=%.80[1]s:date if %[2]s is a date", s.name, spell(cell.Number, e.low))
	}
}

func (s *survey) listsCompactDates() bool {
	for id, v := range s.parsed {
		if v.Kind == cell.Number && cell.ParseDate(s.texts.Text(id)).Kind != cell.Date {
			return false
		}
	}
	return s.count[cell.Number] > 0
}

// warnOfNumbersAsText speaks up where a column of categories may have been meant as numbers.
func (r *reading) warnOfNumbersAsText(c *Column, s *survey) {
	const manyLabels = 10
	startsWithWord := func(label string) bool { return !amountStart.MatchString(label) }
	switch values := s.count[cell.Number] + s.count[cell.Date]; {
	case s.count[cell.Word] == 0 && s.count[cell.Date] == 0:
		r.warn("column %.80q holds codes such as %.60q, so it was read as categories; set type=%.80s:number if they are amounts", c.Name, c.Categories[0], c.Name)
	case 2*values >= s.count[cell.Word]:
		r.warn("%s is a word among numbers or dates, so the column was read as categories; set missing= if such words mark missing values",
			r.cite(s.draft, s.stray(cell.Number)))
	case len(c.Categories) > manyLabels && !slices.ContainsFunc(c.Categories, startsWithWord):
		r.warn("column %.80q was read as text, since %.60q is neither a number nor a date; if it holds amounts, take the units out", c.Name, c.Categories[0])
	}
}

// warnOfOddLabels points at a rare label that looks like a slip for a common
// one, or like a subtotal. It changes nothing: hid and hId can be two classes.
func (r *reading) warnOfOddLabels(c *Column) {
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
		if isTotalWord(gist) && r.options.Totals != keepTotals {
			r.warn("column %.80q has the category %q; if those rows are totals, delete them", c.Name, label)
		}
		j, alike := seen[gist]
		seen[gist] = i
		if alike && rarer*min(counts[i], counts[j]) <= max(counts[i], counts[j]) {
			r.warn("column %.80q has both %.60q (%d rows) and %.60q (%d), as separate categories; if they are one, spell them alike",
				c.Name, c.Categories[j], counts[j], label, counts[i])
			return
		}
	}
}
