package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// addLast adds the last block of a file, up to any rows of totals.
func (r *reading) addLast(b *sheet.Block) error {
	rows := b.Rows()
	end := rows
	for r.options.Totals != keepTotals && end > max(1, rows-sheet.TailRows) && totalsLabel(b, end-1) >= 0 {
		end--
	}
	if r.options.Totals == dropTotals && end == rows && rows > 0 {
		r.warn("dropped line %d, as totals", b.Lines[rows-1])
		return r.add(b.Slice(0, rows-1))
	}
	if err := r.add(b.Slice(0, end)); err != nil {
		return err
	}
	for row := end; row < rows; row++ {
		column := totalsLabel(b, row)
		switch label := b.Cell(row, column); {
		case r.isCategory(column, label):
			if err := r.add(b.Slice(row, row+1)); err != nil {
				return err
			}
		case r.options.Totals == dropTotals:
			r.warn("dropped line %d, as totals", b.Lines[row])
		default:
			return totalsError(b.Lines[row], fmt.Sprintf("it is labelled %.60q", label))
		}
	}
	return nil
}

// totalsLabel gives the column in which a row with numbers calls itself a total or an average, or -1.
func totalsLabel(b *sheet.Block, row int) int {
	label, numbers, gaps := -1, false, false
	for column := range b.Width {
		switch cell.Parse(b.Cell(row, column)).Kind {
		case cell.Number:
			numbers = true
		case cell.Empty:
			gaps = true
		case cell.Word:
			if label >= 0 {
				return -1
			}
			label = column
		}
	}
	if label < 0 || !numbers {
		return -1
	}
	words := nameWords(string(b.Cell(row, label)))
	switch phrase := strings.Join(words, " "); {
	case isTotalWord(phrase), phrase == "grand total":
		return label
	// These could be a rating or a film, but not in a row with gaps or below a total.
	case slices.ContainsFunc(words, isTotalWord), slices.Contains([]string{"average", "avg", "mean", "median", "all"}, phrase):
		if gaps || row > 0 && isTotalWord(strings.ToLower(string(b.Cell(row-1, label)))) {
			return label
		}
	}
	return -1
}

func isTotalWord(word string) bool {
	switch word {
	case "total", "totals", "subtotal", "sum", "summe", "gesamt", "gesamtergebnis", "totale", "totaal", "suma", "somme", "итого", "合計", "合计":
		return true
	}
	return false
}

// isCategory reports whether a label is known in its column.
func (r *reading) isCategory(column int, label []byte) bool {
	for _, d := range r.drafts {
		if d.source == column && (d.texts.Find(label) >= 0 || slices.Contains(d.known, string(label))) {
			return true
		}
	}
	return false
}

// checkSums looks for a last row of totals that has no label.
func (r *reading) checkSums(t *Table) error {
	const fewRows = 5 // fewer may add up by chance
	if r.options.Totals != "" || t.Rows < fewRows {
		return nil
	}
	var sums []string
	others, gaps := 0, 0
	for i := range t.Columns {
		switch c := &t.Columns[i]; {
		case c.Values == nil:
		case isGap(c.Values[t.Rows-1]):
			gaps++
		case c.Type == Number && c.endsInSum():
			sums = append(sums, c.Name)
		case c.Type == Number:
			others++
		}
	}
	if len(sums) > others && len(sums)+gaps > 1 {
		return totalsError(r.lastLine, fmt.Sprintf("in column %.80q it is the sum of the rows above", sums[0]))
	}
	return nil
}

func (c *Column) endsInSum() bool {
	last := len(c.Values) - 1
	sum, terms := 0.0, 0
	for _, v := range c.Values[:last] {
		if v != 0 && !isGap(v) {
			sum += float64(v)
			terms++
		}
	}
	const rounding = 1e-4
	return terms > 2 && math.Abs(float64(c.Values[last])-sum) < rounding*math.Abs(sum)
}

func totalsError(line int, why string) error {
	return fmt.Errorf("line %d looks like a row of totals: %s. Set totals=drop to leave it out, or totals=keep if it is data", line, why)
}
