package sheet

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// A Block is some rows of equal width. Callers go through it a column at a
// time, which keeps one column's state in the cache and its branches predictable.
type Block struct {
	Width int
	Lines []int // where each row starts in the file, from 1

	text  []byte
	cells []span // row-major

	touched byte // keeps the compiler from dropping what Prefetch reads
}

type span = cell.Span

// NewBlock starts a block that comes from no file.
func NewBlock(width int) *Block {
	return &Block{Width: width, text: make([]byte, 0, 16*width), cells: make([]span, 0, width)}
}

// Rows is the number of rows.
func (b *Block) Rows() int { return len(b.Lines) }

// Cell is the text of a cell, unquoted and without the space around it.
func (b *Block) Cell(row, column int) []byte {
	at := b.cells[row*b.Width+column]
	return b.text[at.Start:at.End]
}

// Numbers reads a column from a row down, as [cell.PlainColumn] does.
func (b *Block) Numbers(row, column int, mark byte, values []float64, forms []cell.Form) {
	cell.PlainColumn(b.text, b.cells[row*b.Width+column:], b.Width, mark, values, forms)
}

// Prefetch brings the columns from this one on into the cache, if it starts a strip of a wide
// block. Memory gives up the stretch of each row several times faster than one cell of each.
func (b *Block) Prefetch(column int) {
	const strip, line = 128, 64 // columns; bytes
	if column%strip != 0 || b.Width <= 2*strip {
		return
	}
	var sum byte
	for row := range b.Rows() {
		cells := b.cells[row*b.Width:][column:min(column+strip, b.Width)]
		for i := 0; i < len(cells); i += line / 8 {
			sum += byte(cells[i].End)
		}
		for i := cells[0].Start; i < cells[len(cells)-1].End; i += line {
			sum += b.text[i]
		}
	}
	b.touched = sum
}

// Slice is the rows from one position up to another.
func (b *Block) Slice(from, to int) *Block {
	return &Block{Width: b.Width, Lines: b.Lines[from:to], text: b.text, cells: b.cells[from*b.Width : to*b.Width]}
}

// Append adds the next cell. The caller adds each row to Lines.
func (b *Block) Append(text []byte) {
	start := len(b.text)
	b.text = append(b.text, text...)
	b.cells = append(b.cells, trimmed(b.text, start, len(b.text)))
}

// Pick fills a block of one column with some rows of another, without copying
// their text. Row -1 is an empty cell. The lines count up from line. It gives their bytes.
func (b *Block) Pick(from *Block, rows []int32, line int) (size int64) {
	b.text, b.cells, b.Lines = from.text, slices.Grow(b.cells[:0], len(rows))[:len(rows)], slices.Grow(b.Lines[:0], len(rows))[:len(rows)]
	for i, row := range rows {
		b.cells[i], b.Lines[i] = span{}, line+i
		if row >= 0 {
			b.cells[i] = from.cells[row]
			size += int64(b.cells[i].End - b.cells[i].Start)
		}
	}
	return size
}

// Reset empties the block and keeps its memory.
func (b *Block) Reset() {
	b.Lines, b.text, b.cells = b.Lines[:0], b.text[:0], b.cells[:0]
}

// isBare reports whether c is ASCII, and neither a space nor a control character.
func isBare(c byte) bool { return int8(c) > ' ' }

// trimmed is the span from start to end without the space around it.
func trimmed(text []byte, start, end int) span {
	for start < end && text[start] <= ' ' {
		start++
	}
	for start < end && text[end-1] <= ' ' {
		end--
	}
	if start < end && text[start]|text[end-1] >= utf8.RuneSelf {
		const spaces = " \t\u00a0\u2007\u202f\u3000\u200b\ufeff"
		start = end - len(bytes.TrimLeft(text[start:end], spaces))
		end = start + len(bytes.TrimRight(text[start:end], spaces))
	}
	return span{Start: int32(start), End: int32(end)}
}

// used is the length of a row without the empty cells at its end.
func used(row []span) int {
	n := len(row)
	for n > 0 && row[n-1].Start == row[n-1].End {
		n--
	}
	return n
}
