// Package sheet streams the rows of a CSV file as people save it. It finds the
// separator and the header, and passes over titles, empty rows and footnotes.
package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/transform"
)

// Limits on a file.
const (
	MaxBytes     = 4 << 30
	MaxRowBytes  = 8 << 20
	MaxCellBytes = 1 << 20
	MaxColumns   = 50_000
)

// ErrTooLarge is wrapped by the errors for a file that is past a limit.
var ErrTooLarge = errors.New("too large")

const (
	blockBytes    = 256 << 10 // with its spans, about the size of a core's cache
	maxBlankCells = 1 << 22   // in one run of empty rows for prediction, which a single block must hold

	// TailRows is how many rows are held back until it is known whether they
	// end the file, where notes and totals are found.
	TailRows = 12
	// rowsPerTailRow makes the blocks of a wide file long enough to repay the work for each column.
	rowsPerTailRow = 16
)

// Options settle what is otherwise found from the file.
type Options struct {
	Charset   string
	Separator byte // a space stands for any run of spaces and tabs
	Skip      *int // lines above the header
	Header    *bool
	DropLong  bool // leave out rows with too many cells, rather than refuse the file
	// Grid says that the text was written from a worksheet, whose rows then count as the lines.
	Grid bool
	// Names, if any, are the columns sought. They show which row is the header,
	// and that the rows are for prediction, and may leave most cells empty.
	Names []string
}

// A Reader gives the rows below a file's header.
type Reader struct {
	// Names has an entry for each column. It is "" where the file gives none.
	Names    []string
	Warnings []string

	splitter
	source  io.Reader
	options Options
	decoder *decoder
	size    int64 // bytes read
	given   int   // rows of the block that Next has returned

	header int // its line
	needed int // the cells that a row must have
	blanks int // how many of the latest rows for prediction have only empty cells
	blank  int // the line of the first of them
	notes  int // how many of the latest rows look like notes

	short, long lineTally // rows with too few cells, and with too many
	empty       lineTally // empty lines among the rows for prediction
	// These count only once a row follows them.
	shortNotes, emptySince lineTally
}

// Open reads as far as the header.
func Open(file io.Reader, o Options) (*Reader, error) {
	d, err := newDecoder(o.Charset)
	if err != nil {
		return nil, err
	}
	r := &Reader{source: transform.NewReader(file, d), options: o, decoder: d, splitter: splitter{line: 1, grid: o.Grid}}
	if err := r.findHeader(); err != nil {
		return nil, err
	}
	return r, nil
}

// Separator is the byte between cells.
func (r *Reader) Separator() byte { return r.separator }

// Next gives more rows, which are valid until the next call. The last block
// holds at least the last row of the file, if there is one.
func (r *Reader) Next() (b *Block, last bool, err error) {
	if !r.complete {
		r.compact()
		if err := r.fill(max(blockBytes, len(r.text)+min(rowsPerTailRow*len(r.text), MaxRowBytes))); err != nil {
			return nil, false, err
		}
		if err := r.checkText(); err != nil {
			return nil, false, err
		}
	}
	for more := true; more; {
		if more, err = r.nextRow(); err != nil {
			return nil, false, err
		}
	}
	if len(r.text)-r.at > MaxRowBytes {
		return nil, false, r.longRow(r.line)
	}
	if !r.complete {
		r.given = max(0, r.Rows()-TailRows)
		return r.Slice(0, r.given), false, nil
	}
	rows := r.Rows()
	if r.notes > 0 && r.notes < min(rows, TailRows) {
		rows -= r.notes
		r.warnSkipped(r.Lines[rows], r.line-1, "below the table", string(r.Cell(rows, 0)))
	} else {
		r.short.absorb(&r.shortNotes)
	}
	r.warnOfRaggedRows()
	return r.Slice(0, rows), true, nil
}

// compact moves the rows held back, and the text not yet split, to the front of the buffer.
func (r *Reader) compact() {
	r.Lines = slices.Delete(r.Lines, 0, r.given)
	r.cells = slices.Delete(r.cells, 0, r.given*r.Width)
	var end int32
	for i, at := range r.cells {
		n := int32(copy(r.text[end:], r.text[at.Start:at.End]))
		r.cells[i], end = span{Start: end, End: end + n}, end+n
	}
	r.text = append(r.text[:end], r.text[r.at:]...)
	r.at = int(end)
}

// nextRow splits a row and, unless it is empty, adds it to the block.
func (r *Reader) nextRow() (bool, error) {
	first, start, line := len(r.cells), r.at, r.line
	if first+r.Width > cap(r.cells) { // append would grow a large block by a quarter at a time
		r.cells = slices.Grow(r.cells, first)
	}
	if ok, err := r.row(); !ok {
		return false, err
	}
	row := r.cells[first:]
	if r.at-start > MaxCellBytes {
		if err := r.checkSize(row, r.at-start, line); err != nil {
			return false, err
		}
	}
	filled := used(row)
	if filled == 0 && (r.Width > 1 || r.text[start] != '"') { // "" is how a lone cell is left empty
		r.cells = r.cells[:first]
		if len(row) > 1 && r.options.Names != nil {
			r.blank = cmp.Or(r.blank, line)
			r.blanks++
		} else if r.options.Names != nil {
			r.emptySince.add(line)
		}
		return true, nil
	}
	if filled > r.Width {
		if !r.options.DropLong {
			return false, r.tooManyCells(line, len(row))
		}
		r.long.add(line)
		r.cells = r.cells[:first]
		return true, nil
	}

	// A spreadsheet pads a note with empty cells, as it does a row with few values.
	short := len(row) < r.needed
	mayBeNote := short || r.needed > 2 && r.options.Names == nil
	if short {
		r.shortNotes.add(line)
	}
	if filled == 1 && mayBeNote && isNote(r.text[row[0].Start:row[0].End]) {
		r.notes++
	} else {
		r.notes = 0
		if r.shortNotes.count+r.emptySince.count > 0 {
			r.short.absorb(&r.shortNotes)
			r.empty.absorb(&r.emptySince)
		}
	}
	for len(r.cells) < first+r.Width {
		r.cells = append(r.cells, span{})
	}
	r.cells = r.cells[:first+r.Width]
	if r.notes == 0 && r.blanks > 0 {
		if err := r.insertBlanks(first); err != nil {
			return false, err
		}
	}
	r.Lines = append(r.Lines, line)
	return true, nil
}

// insertBlanks adds the empty rows for prediction above the one whose cells start
// at first, so that predictions stay in line. Those that end a file are only padding.
func (r *Reader) insertBlanks(first int) error {
	if r.blanks*r.Width > maxBlankCells {
		return fmt.Errorf("%w: %d lines from line %d on have only empty cells; delete them", ErrTooLarge, r.blanks, r.blank)
	}
	r.cells = slices.Insert(r.cells, first, make([]span, r.blanks*r.Width)...)
	r.Lines = append(r.Lines, slices.Repeat([]int{r.blank}, r.blanks)...)
	r.blank, r.blanks = 0, 0
	return nil
}

func (r *Reader) checkSize(row []span, size, line int) error {
	for i, at := range row {
		if at.End-at.Start > MaxCellBytes {
			return fmt.Errorf("%w: line %d, cell %d is longer than %d MiB; shorten it, or look for a quote left open", ErrTooLarge, line, i+1, MaxCellBytes>>20)
		}
	}
	if size > MaxRowBytes {
		return r.longRow(line)
	}
	return nil
}

func (r *Reader) longRow(line int) error {
	return fmt.Errorf("%w: the row on line %d is longer than %d MiB; shorten it, or look for a quote left open", ErrTooLarge, line, MaxRowBytes>>20)
}

func (r *Reader) tooManyCells(line, cells int) error {
	return fmt.Errorf("line %d has %d cells but the first row, on line %d, has %d; put quotes around any cell that holds %q, "+
		"or set long_rows=drop to leave such rows out. If the table was misjudged, set separator= or skip=", line, cells, r.header, r.Width, r.separator)
}

func (r *Reader) warnOfRaggedRows() {
	if r.short.count > 0 {
		r.warn("%s: fewer than %d cells, so the last ones were taken as missing", &r.short, r.needed)
	}
	if r.long.count > 0 {
		r.warn("%s: more than %d cells, so left out by long_rows=drop", &r.long, r.Width)
	}
	if r.empty.count > 0 {
		r.warn("%s: empty, so there is no prediction, and later ones move up; set keep=COLUMN to see which row each is for", &r.empty)
	}
}

func (r *Reader) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func (r *Reader) warnSkipped(from, to int, where, text string) {
	lines := fmt.Sprintf("line %d", from)
	if to > from {
		lines = fmt.Sprintf("lines %d to %d", from, to)
	}
	r.warn("skipped %s %s: %.60q", lines, where, text)
}
