// Package jsonl streams the rows of JSON Lines, or of a JSON list of objects.
package jsonl

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

const (
	// batchCells is about how many cells Next gathers. Each batch costs some
	// work for each column, so even the widest has batchRows.
	batchCells, batchRows = 64 << 10, 16

	// An absent key takes as much memory as a value. Past sparseCells, a file
	// must name one cell in sparsest, or a few bytes of it could take gigabytes.
	sparseCells, sparsest = 4 << 20, 1000
)

// A Column is one key of the objects.
type Column struct {
	Name string
	// Cells holds those of the latest batch, where a list or an object is its JSON.
	Cells *sheet.Block
	// Numeric says that some cell so far was a number.
	Numeric bool
}

// A Reader gives rows in batches. A key that a row lacks is a missing cell.
type Reader struct {
	// Columns grows as new keys are met.
	Columns []*Column

	source  *meter
	decoder *jsontext.Decoder
	places  map[string]int
	listed  bool // the rows are in a list
	rows    int  // in earlier batches
	batch   int  // rows in this one
	named   int  // cells whose key was there
	text    []byte
}

// NewReader starts on a file in UTF-8.
func NewReader(file io.Reader) *Reader {
	source := &meter{Reader: file}
	return &Reader{source: source, decoder: jsontext.NewDecoder(source, jsontext.AllowDuplicateNames(true)), places: map[string]int{}}
}

// Next fills the columns with a batch, and gives its number of rows: 0 at the end.
func (r *Reader) Next() (int, error) {
	r.rows, r.batch = r.rows+r.batch, 0
	for _, c := range r.Columns {
		c.Cells.Reset()
	}
	for start := r.source.total; (r.batch < batchRows || r.batch*max(len(r.Columns), 1) < batchCells) && r.source.total-start < sheet.MaxRowBytes; r.batch++ {
		r.source.mark = r.source.total
		err := r.row()
		if err == io.EOF { //nolint:errorlint // one that is wrapped ends the file too soon
			break
		}
		if err != nil {
			return 0, fmt.Errorf("row %d of the JSON Lines file: %w", r.rows+r.batch+1, cmp.Or(r.source.err, err))
		}
	}
	if rows := r.rows + r.batch; rows*len(r.Columns) > max(sparseCells, sparsest*r.named) {
		return 0, fmt.Errorf("%w: the first %d rows of the JSON Lines file have %d different keys, and fewer than 1 in %d of their cells; each key is a column, so give the rows the same keys",
			sheet.ErrTooLarge, rows, len(r.Columns), sparsest)
	}
	for _, c := range r.Columns {
		r.pad(c)
	}
	return r.batch, nil
}

func (r *Reader) row() error {
	token, err := r.decoder.ReadToken()
	switch kind := token.Kind(); {
	case err != nil:
		return explain(err)
	case kind == '[' && r.rows+r.batch == 0 && !r.listed, kind == ']':
		r.listed = true
		return r.row()
	case kind != '{':
		return errors.New(`it is not an object; write each row as {"column": value, …}`)
	}
	for next := 0; r.decoder.PeekKind() != '}'; next++ {
		if next, err = r.column(next); err != nil {
			return err
		}
		if err := r.cell(r.Columns[next]); err != nil {
			return err
		}
	}
	_, err = r.decoder.ReadToken()
	return explain(err)
}

// column reads a key, and gives its place, which is likely to be the one expected.
func (r *Reader) column(expected int) (int, error) {
	key, _, err := r.value()
	if err != nil || expected < len(r.Columns) && r.Columns[expected].Name == string(key) {
		return expected, err
	}
	place, ok := r.places[string(key)]
	if !ok {
		if place = len(r.Columns); place == sheet.MaxColumns {
			return 0, fmt.Errorf("%w: there are more than %d different keys; send fewer", sheet.ErrTooLarge, sheet.MaxColumns)
		}
		r.places[string(key)] = place
		r.Columns = append(r.Columns, &Column{Name: string(key), Cells: sheet.NewBlock(1)})
	}
	return place, nil
}

func (r *Reader) cell(c *Column) error {
	r.named++
	text, kind, err := r.value()
	switch {
	case err != nil:
		return err
	case c.Cells.Rows() > r.batch:
		return fmt.Errorf("it has the key %.80q twice; keep one", c.Name)
	case kind == 'n':
		return nil
	}
	r.pad(c)
	c.Numeric = c.Numeric || kind == '0'
	r.add(c, text)
	return nil
}

// value reads the text of a value or a key, which is valid until the next read.
func (r *Reader) value() (text []byte, _ jsontext.Kind, _ error) {
	value, err := r.decoder.ReadValue()
	switch {
	case err != nil:
		return nil, 0, explain(err)
	case len(value) > sheet.MaxCellBytes:
		return nil, 0, fmt.Errorf("%w: it has a cell longer than %d MiB; shorten it", sheet.ErrTooLarge, sheet.MaxCellBytes>>20)
	case value.Kind() == '"':
		r.text, err = jsontext.AppendUnquote(r.text[:0], value)
		return r.text, '"', err
	}
	return value, value.Kind(), nil
}

// pad gives a column empty cells for the finished rows that lacked it.
func (r *Reader) pad(c *Column) {
	for c.Cells.Rows() < r.batch {
		r.add(c, nil)
	}
}

func (r *Reader) add(c *Column, text []byte) {
	c.Cells.Append(text)
	c.Cells.Lines = append(c.Cells.Lines, r.rows+c.Cells.Rows()+1)
}

func explain(err error) error {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Errorf("it is cut short or not valid JSON (%v, at byte %d); write null for a missing value", syntax.Err, syntax.ByteOffset) //nolint:errorlint // not an end of file
	}
	return err
}

// A meter holds a file, and the row since the mark, to their limits.
type meter struct {
	io.Reader
	total, mark int64
	err         error // the limit that was passed
}

func (m *meter) Read(p []byte) (int, error) {
	switch {
	case m.total > sheet.MaxBytes:
		m.err = fmt.Errorf("%w: the file has more than %d GiB of text; send fewer rows or columns", sheet.ErrTooLarge, sheet.MaxBytes>>30)
	case m.total-m.mark > sheet.MaxRowBytes:
		m.err = fmt.Errorf("%w: it is longer than %d MiB; shorten it", sheet.ErrTooLarge, sheet.MaxRowBytes>>20)
	}
	if m.err != nil {
		return 0, m.err
	}
	n, err := m.Reader.Read(p)
	m.total += int64(n)
	return n, err
}
