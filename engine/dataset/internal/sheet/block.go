package sheet

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

// A Block is some rows of equal width. Callers go through it a column at a
// time, which keeps one column's state in the cache and its branches predictable.
type Block struct {
	Width int
	Lines []int // where each row starts in the file, from 1

	text  []byte
	cells []span // row-major
}

type span struct{ start, end int32 }

// NewBlock starts a block that comes from no file.
func NewBlock(width int) *Block {
	return &Block{Width: width, text: make([]byte, 0, 16*width), cells: make([]span, 0, width)}
}

// Rows is the number of rows.
func (b *Block) Rows() int { return len(b.Lines) }

// Cell is the text of a cell, unquoted and without the space around it.
func (b *Block) Cell(row, column int) []byte {
	at := b.cells[row*b.Width+column]
	return b.text[at.start:at.end]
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
			size += int64(b.cells[i].end - b.cells[i].start)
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
	return span{int32(start), int32(end)}
}

// used is the length of a row without the empty cells at its end.
func used(row []span) int {
	n := len(row)
	for n > 0 && row[n-1].start == row[n-1].end {
		n--
	}
	return n
}
