package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
	"github.com/netbreed/netbreed/engine/dataset/internal/infer"
	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// addLast adds the last block of a file, up to any rows of totals.
func (r *reader) addLast(b *sheet.Block) error {
	rows := b.Rows()
	end := rows
	for r.options.Totals != keepTotals && end > max(1, rows-sheet.TailRows) && totalsLabel(b, end-1) >= 0 {
		end--
	}
	if r.options.Totals == dropTotals && end == rows && rows > 0 {
		r.Warn("dropped line %d, as totals", b.Lines[rows-1])
		return r.add(b.Slice(0, rows-1))
	}
	if err := r.add(b.Slice(0, end)); err != nil {
		return err
	}
	for row := end; row < rows; row++ {
		column := totalsLabel(b, row)
		label := b.Cell(row, column)
		if !slices.ContainsFunc(r.Builders, func(b *infer.Builder) bool { return b.Source == column && b.Knows(label) }) {
			r.warnOfTotals(b.Lines[row], fmt.Sprintf("it is labelled %.60q", label))
		} else if err := r.add(b.Slice(row, row+1)); err != nil {
			return err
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
	words := infer.Words(string(b.Cell(row, label)))
	switch phrase := strings.Join(words, " "); {
	case infer.IsTotalWord(phrase), phrase == "grand total":
		return label
	// These could be a rating or a film, but not in a row with gaps or below a total.
	case slices.ContainsFunc(words, infer.IsTotalWord), slices.Contains([]string{"average", "avg", "mean", "median", "all"}, phrase):
		if gaps || row > 0 && infer.IsTotalWord(strings.ToLower(string(b.Cell(row-1, label)))) {
			return label
		}
	}
	return -1
}

// dropSums drops a last row of totals that has no label.
func (r *reader) dropSums(columns []infer.Column) {
	const fewRows = 5 // fewer may add up by chance
	if !r.delimited || r.options.Totals != "" || r.rows < fewRows {
		return
	}
	var sums []string
	others, gaps := 0, 0
	for _, c := range columns {
		switch {
		case c.Values == nil:
		case isGap(c.Values[r.rows-1]):
			gaps++
		case c.Kind == cell.Number && endsInSum(c.Values):
			sums = append(sums, c.Name)
		case c.Kind == cell.Number:
			others++
		}
		if 2*others >= len(columns) { // the sums can no longer be more
			return
		}
	}
	if len(sums) > others && len(sums)+gaps > 1 {
		r.warnOfTotals(r.lastLine, fmt.Sprintf("in column %.80q it is the sum of the rows above", sums[0]))
		r.rows--
		for i := range columns {
			columns[i].DropLastRow()
		}
	}
}

func endsInSum(values []float32) bool {
	last := len(values) - 1
	sum, terms := 0.0, 0
	for _, v := range values[:last] {
		if v != 0 && !isGap(v) {
			sum += float64(v)
			terms++
		}
	}
	const rounding = 1e-4
	return terms > 2 && math.Abs(float64(values[last])-sum) < rounding*math.Abs(sum)
}

func (r *reader) warnOfTotals(line int, why string) {
	r.Warn("dropped line %d, as totals: %s; set totals=keep if it is data", line, why)
}
