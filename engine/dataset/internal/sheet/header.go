package sheet

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// top finds the table's first row, below any title.
func (s sample) top(headed bool, names []string) int {
	best, most := 0, 0
	widths := make([]int, len(s.rows))
	for i, row := range s.rows {
		if n := row.matches(names); n > most {
			best, most = i, n
			if n == len(names) {
				break
			}
		}
		widths[i] = row.used()
	}
	if most > 0 {
		return best
	}
	width, _ := commonest(widths)
	top := max(0, slices.IndexFunc(s.rows, func(row sampleRow) bool {
		if !headed || isNumbered(names) {
			return row.used() > 1 || len(row.cells) >= width && !isNote([]byte(row.cells[0]))
		}
		return len(row.cells) >= width && 2*row.filled() > width && !strings.HasPrefix(row.cells[0], "# ")
	}))
	if top > 0 && s.rows[top-1].used() > 1 {
		if _, ok := s.looksLikeData(top); ok && !s.isSeries(top) {
			return top - 1 // a header with gaps, or one too short for its rows
		}
	}
	return top
}

// looksLikeData reports whether a row is of a piece with those below it, and gives a cell that shows it.
func (s sample) looksLikeData(top int) (example string, ok bool) {
	alike, recurring := 0, 0
	for column, text := range s.rows[top].cells {
		if text == "" {
			continue
		}
		kind := kindOf(text)
		below, recurs := s.below(top, column)
		values := below[cell.Number] + below[cell.Date]
		switch {
		case kind == cell.Word && values > below[cell.Word] && !recurs && !cell.IsFiller([]byte(text)), kind == cell.Date && below[cell.Number] > below[cell.Date]:
			return "", false // a name above numbers
		case (kind == cell.Number || kind == cell.Date) && values >= below[cell.Word]:
			alike, example = alike+1, cmp.Or(example, text)
		case recurs:
			recurring, example = recurring+1, cmp.Or(example, text)
		}
	}
	return example, alike > 0 || 2*recurring >= s.rows[top].filled()
}

// below counts the kinds of cell in the rows under a cell, and says whether its text is among them.
func (s sample) below(top, column int) (kinds [cell.Kinds]int, recurs bool) {
	const enoughRows = 25
	for _, row := range s.rows[top+1 : min(top+enoughRows, len(s.rows))] {
		if column < len(row.cells) {
			kinds[kindOf(row.cells[column])]++
			recurs = recurs || row.cells[column] == s.rows[top].cells[column]
		}
	}
	return kinds, recurs
}

// holdsUnits reports whether a row has words above all the numbers, and nothing that the rows below have.
func (s sample) holdsUnits(at int) bool {
	if at+1 >= len(s.rows) {
		return false
	}
	units, labels := 0, 0
	for column, text := range s.rows[at].cells {
		if cell.IsValue([]byte(text)) {
			return false
		}
		if kindOf(text) != cell.Word || cell.IsFiller([]byte(text)) {
			continue
		}
		switch below, recurs := s.below(at, column); {
		case recurs:
			return false
		case below[cell.Word] == 0 && below[cell.Number]+below[cell.Date] > 0:
			units++
		case !strings.ContainsAny(text[:1], "(["):
			labels++
		}
	}
	// One word above numbers, beside labels, is as likely a row with one bad cell, or a rare class.
	return units > 1 || units == 1 && labels == 0 && len(s.rows[at].cells) > 1
}

// lacksNameOfRowNumbers reports whether the rows start with 1, 2, 3, for which
// the header has no cell, as R writes tables.
func (s sample) lacksNameOfRowNumbers(top int) bool {
	for i, row := range s.rows[top+1:] {
		if len(row.cells) != len(s.rows[top].cells)+1 || row.used() == len(s.rows[top].cells) && i == 0 || row.cells[0] != strconv.Itoa(i+1) {
			return false
		}
	}
	return len(s.rows) > top+2
}

// isSeries reports whether a row's numbers rise where the next row's do not,
// as names do that are years, or wavelengths or positions at even steps.
func (s sample) isSeries(top int) bool {
	rises := func(row sampleRow) bool {
		var series []float64
		for _, text := range row.cells {
			if v, form := cell.Plain([]byte(text), '.'); form != 0 {
				series = append(series, v)
			}
		}
		even := true
		for i := 1; i < len(series); i++ {
			step := series[i] - series[i-1]
			if step <= 0 {
				return false
			}
			even = even && step == series[1]-series[0]
		}
		years := len(series) > 1 && series[0] >= 1900 && series[len(series)-1] <= 2100
		return years || even && len(series) > 4
	}
	return top+1 < len(s.rows) && rises(s.rows[top]) && !rises(s.rows[top+1])
}

func kindOf(text string) cell.Kind { return cell.Parse([]byte(text)).Kind }

// isNote reports whether a cell that stands alone in its row is prose and not a value.
func isNote(text []byte) bool {
	return bytes.ContainsAny(text, " :#*`") && cell.Parse(text).Kind == cell.Word
}
