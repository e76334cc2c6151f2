package xlsx

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A grid is a sheet's rows as CSV. It pads them to one width as it is read,
// which is not known until the last is in.
type grid struct {
	name        string
	rows        []gridRow
	numeric     []bool // by column, whether some cell is stored as a number
	left, right int    // the columns in use
	filled      int    // rows with a cell
	wide        int    // rows with several
	unread      bytes.Buffer
}

type gridRow struct {
	text        string
	left, right int // the columns that it spans
}

// How much a sheet looks like a table.
const (
	blank = iota
	list
	table
)

func (g *grid) likeness() int {
	const headerAndRow = 2
	switch {
	case g.wide >= headerAndRow:
		return table
	case g.filled >= headerAndRow:
		return list
	}
	return blank
}

func readGrid(book *excelize.File, name string, typed []typedCell, formats []format, reserve func(bytes int64) error) (*grid, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	const rowBytes, reserveEvery = 64, 1 << 20
	g := &grid{name: name, left: excelize.MaxColumns}
	var size int64
	for row := int32(1); rows.Next(); row++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, damaged(err)
		}
		for ; len(typed) > 0 && typed[0].row <= row; typed = typed[1:] {
			if c, i := typed[0], int(typed[0].column)-1; c.row == row && i < len(cells) {
				cells[i] = c.text(cells[i], formats)
				g.numeric = append(g.numeric, make([]bool, max(i+1-len(g.numeric), 0))...)
				g.numeric[i] = g.numeric[i] || c.style != boolean
			}
		}
		// One shared string can fill any number of cells, so it is counted before it is copied.
		size += rowBytes
		for _, text := range cells {
			size += int64(len(text)) + 1
		}
		if size > reserveEvery {
			if err := reserve(size); err != nil {
				return nil, err
			}
			size = 0
		}
		g.add(cells)
	}
	if err := rows.Close(); err != nil {
		return nil, damaged(err)
	}
	return g, nil
}

func (g *grid) add(cells []string) {
	left := slices.IndexFunc(cells, func(text string) bool { return text != "" })
	if left < 0 {
		g.rows = append(g.rows, gridRow{})
		return
	}
	for i, text := range cells {
		if strings.ContainsAny(text, ",\"\r\n") {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		cells[i] = text
	}
	g.rows = append(g.rows, gridRow{strings.Join(cells[left:], ","), left, len(cells) - 1})
	g.left, g.right = min(g.left, left), max(g.right, len(cells)-1)
	if g.filled++; len(cells)-left > 1 {
		g.wide++
	}
}

func (g *grid) Read(p []byte) (int, error) {
	for ; g.unread.Len() < len(p) && len(g.rows) > 0; g.rows = g.rows[1:] {
		if row := g.rows[0]; row.text != "" {
			g.unread.WriteString(strings.Repeat(",", row.left-g.left) + row.text + strings.Repeat(",", g.right-row.right))
		}
		g.unread.WriteByte('\n')
	}
	if g.unread.Len() == 0 {
		return 0, io.EOF
	}
	return g.unread.Read(p)
}
