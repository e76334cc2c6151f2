package sheet

import (
	"bytes"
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
	split := splitter{line: r.line, separator: separator, newline: r.newline, grid: r.grid}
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
				row.cells[i] = line[int(split.cells[i].Start)-row.start : int(split.cells[i].End)-row.start]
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

// isSpacedTable reports whether a sample that was split at spaces is a table,
// and not one column of names, of dates with times or of numbers with units.
func (s sample) isSpacedTable(names []string) bool {
	if 5*s.agreeing < 4*(len(s.rows)-1) {
		return false
	}
	numbers, several := 0, false
	for _, row := range s.rows {
		if len(names) == 1 && len(row.cells) > 1 && Fold(row.title()) == Fold(names[0]) {
			return false
		}
		if slices.ContainsFunc(row.cells, func(text string) bool { return kindOf(text) == cell.Number && !strings.HasSuffix(text, ",") }) {
			numbers++
			several = several || !cell.IsValue([]byte(row.title()))
		}
	}
	// A header that is narrower than its rows names a column of prose, such as "5 Mill Lane".
	top := s.top(true, names)
	fits := len(s.rows[top].cells) == len(s.rows[len(s.rows)-1].cells) && !slices.ContainsFunc(s.rows[:top], func(row sampleRow) bool { return len(row.cells) == 1 })
	return several && 2*numbers >= len(s.rows) && (fits || s.lacksNameOfRowNumbers(0))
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
