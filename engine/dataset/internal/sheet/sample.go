package sheet

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// A sample is the first rows of a file, split at one separator, without the empty ones.
type sample struct {
	separator byte
	rows      []sampleRow
	agreeing  int   // rows of the commonest width above 1
	err       error // what stopped the splitting, if anything did
}

type sampleRow struct {
	cells []string
	line  int
	start int // in the sampled text
}

func (r *Reader) sample(text []byte, separator byte) sample {
	split := splitter{line: r.line, separator: separator, newline: r.newline}
	split.text = bytes.Clone(text) // splitting undoes quotes in place
	split.complete = r.complete && r.at+len(text) == len(r.text)
	s := sample{separator: separator}
	var widths []int
	for {
		row := sampleRow{line: split.line, start: split.at}
		var ok bool
		ok, s.err = split.row()
		if !ok {
			break
		}
		if used(split.cells) > 0 {
			line := string(split.text[row.start:split.at])
			row.cells = make([]string, min(len(split.cells), MaxColumns+1))
			for i := range row.cells {
				row.cells[i] = line[int(split.cells[i].start)-row.start : int(split.cells[i].end)-row.start]
			}
			s.rows = append(s.rows, row)
			if len(row.cells) > 1 {
				widths = append(widths, len(row.cells))
			}
		}
		split.cells = split.cells[:0]
	}
	_, s.agreeing = commonest(widths)
	return s
}

// commonest gives the value that occurs most, the greatest if several do. It sorts values.
func commonest(values []int) (value, count int) {
	slices.Sort(values)
	run := 0
	for i, v := range values {
		if run++; i > 0 && v != values[i-1] {
			run = 1
		}
		if run >= count {
			value, count = v, run
		}
	}
	return value, count
}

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
	const enoughRows = 25
	values, recurring := 0, 0
	for column, text := range s.rows[top].cells {
		if text == "" {
			continue
		}
		kind := kindOf(text)
		valuesBelow, wordsBelow, recurs := 0, 0, false
		for _, row := range s.rows[top+1 : min(top+enoughRows, len(s.rows))] {
			if column >= len(row.cells) {
				continue
			}
			recurs = recurs || row.cells[column] == text
			switch kindOf(row.cells[column]) {
			case cell.Number, cell.Date:
				valuesBelow++
			case cell.Word:
				wordsBelow++
			}
		}
		switch {
		case kind == cell.Word && valuesBelow > wordsBelow:
			return "", false // a name above numbers
		case (kind == cell.Number || kind == cell.Date) && valuesBelow >= wordsBelow:
			values, example = values+1, cmp.Or(example, text)
		case recurs:
			recurring, example = recurring+1, cmp.Or(example, text)
		}
	}
	return example, values > 0 || 2*recurring >= s.rows[top].filled()
}

// isSeries reports whether a row's numbers rise by even steps where the next
// row's do not, as names do that are years, wavelengths or positions.
func (s sample) isSeries(top int) bool {
	rises := func(row sampleRow) bool {
		var series []float64
		for _, text := range row.cells {
			if v, form := cell.Plain([]byte(text), '.'); form != 0 {
				series = append(series, v)
			}
		}
		for i := 1; i < len(series); i++ {
			if step := series[i] - series[i-1]; step <= 0 || step != series[1]-series[0] {
				return false
			}
		}
		years := len(series) > 1 && series[0] >= 1900 && series[1] == series[0]+1 && series[1] <= 2100
		return years || len(series) > 4
	}
	return top+1 < len(s.rows) && rises(s.rows[top]) && !rises(s.rows[top+1])
}

func kindOf(text string) cell.Kind { return cell.Parse([]byte(text)).Kind }

// isNote reports whether a cell that stands alone in its row is prose and not a value.
func isNote(text []byte) bool {
	return bytes.ContainsAny(text, " :#*`") && cell.Parse(text).Kind == cell.Word
}

func (r sampleRow) title() string {
	return strings.Join(r.cells[:r.used()], " ")
}

func (r sampleRow) used() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

func (r sampleRow) filled() int {
	n := 0
	for _, text := range r.cells {
		if text != "" {
			n++
		}
	}
	return n
}

// matches counts the names that the row holds.
func (r sampleRow) matches(names []string) int {
	if len(names) == 0 {
		return 0
	}
	held := make(map[string]bool, len(r.cells))
	for _, text := range r.cells {
		held[Fold(text)] = true
	}
	n := 0
	for _, name := range names {
		if held[Fold(name)] {
			n++
		}
	}
	return n
}

// Canonical gives one form to texts that no reader could tell apart: accents
// are joined to their letters, and no-break spaces and line ends are plain.
func Canonical(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(norm.NFC.String(text), "\u00a0", " "), "\r\n", "\n")
}

// Fold gives one form to the spellings of a column's name.
func Fold(name string) string { return strings.ToLower(Canonical(strings.TrimSpace(name))) }
