package dataset

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json/v1"
)

// The stored form of a table is little-endian:
//
//	"NBT", the version (1 byte)
//	a text: the storedTable, as JSON
//	for each column: its categories and labels (a text each), its values, its ties (4 bytes each)
//
// A text is its length as a uvarint and then its bytes. Values take 4 bytes
// each, as float32, or 1 or 2 if they are all small whole numbers; all ones is
// then a missing cell.
const (
	storedMagic   = "NBT"
	storedVersion = 2 // version 1 is the same, but has no times, and fewer fields in a format
	storedBuffer  = 64 << 10
)

type storedTable struct {
	Rows     int            `json:"rows"`
	Warnings []string       `json:"warnings,omitempty"`
	Columns  []storedColumn `json:"columns"`
}

type storedColumn struct {
	Name       string    `json:"name"`
	Type       Type      `json:"type"`
	Holds      Type      `json:"holds"`
	Missing    int       `json:"missing,omitempty"`
	Reason     string    `json:"reason,omitempty"`
	Origin     time.Time `json:"origin,omitzero"`
	Offset     float64   `json:"offset,omitempty"`
	Format     Format    `json:"format,omitzero"`
	Categories int       `json:"categories,omitempty"`
	Labels     int       `json:"labels,omitempty"`
	Width      int       `json:"width,omitempty"` // bytes a value; 0 if there are none
	Ties       bool      `json:"ties,omitempty"`
}

// WriteTo writes the table in the form that [ReadStored] reads.
func (t *Table) WriteTo(w io.Writer) (int64, error) {
	head := storedTable{Rows: t.Rows, Warnings: t.Warnings}
	for _, c := range t.Columns {
		head.Columns = append(head.Columns, storedColumn{
			Name: c.Name, Type: c.Type, Holds: c.Holds, Missing: c.Missing, Reason: c.Reason, Origin: c.Origin, Offset: c.Offset, Format: c.Format,
			Categories: len(c.Categories), Labels: len(c.labels), Width: storedWidth(c.Values), Ties: c.ties != nil,
		})
	}
	text, err := json.Marshal(head)
	if err != nil {
		return 0, err
	}
	out := tableWriter{w: w, buf: append([]byte(storedMagic), storedVersion)}
	out.texts([]string{string(text)})
	for i, c := range t.Columns {
		out.texts(c.Categories)
		out.texts(c.labels)
		out.values(c.Values, head.Columns[i].Width)
		for _, tie := range c.ties {
			out.buf = binary.LittleEndian.AppendUint32(out.buf, uint32(tie))
			out.flush(storedBuffer)
		}
	}
	out.flush(0)
	return out.written, out.err
}

func storedWidth(values []float32) int {
	if values == nil {
		return 0
	}
	var most uint16
	for _, v := range values {
		if isGap(v) {
			continue
		}
		if !(v >= 0 && v < math.MaxUint16) || v != float32(uint16(v)) {
			return 4
		}
		most = max(most, uint16(v))
	}
	if most < math.MaxUint8 {
		return 1
	}
	return 2
}

// A tableWriter buffers its output, and keeps its first error.
type tableWriter struct {
	w       io.Writer
	buf     []byte
	written int64
	err     error
}

// flush writes the buffer out if it holds more than keep bytes.
func (w *tableWriter) flush(keep int) {
	if len(w.buf) <= keep {
		return
	}
	if w.err == nil {
		var n int
		n, w.err = w.w.Write(w.buf)
		w.written += int64(n)
	}
	w.buf = w.buf[:0]
}

func (w *tableWriter) texts(texts []string) {
	for _, text := range texts {
		w.buf = append(binary.AppendUvarint(w.buf, uint64(len(text))), text...)
		w.flush(storedBuffer)
	}
}

func (w *tableWriter) values(values []float32, width int) {
	for part := range slices.Chunk(values, storedBuffer/4) {
		buf := w.buf
		for _, v := range part {
			small := uint16(math.MaxUint16)
			switch {
			case width == 4:
				buf = binary.LittleEndian.AppendUint32(buf, math.Float32bits(v))
				continue
			case !isGap(v):
				small = uint16(v)
			}
			buf = append(buf, byte(small))
			if width == 2 {
				buf = append(buf, byte(small>>8))
			}
		}
		w.buf = buf
		w.flush(storedBuffer)
	}
}

// ReadStored reads a table that [Table.WriteTo] wrote.
func ReadStored(r io.Reader) (*Table, error) {
	t, err := tableReader{bufio.NewReaderSize(r, storedBuffer)}.table()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, fmt.Errorf("reading a stored table: %w", err)
	}
	return t, nil
}

var errDamaged = errors.New("it is damaged")

type tableReader struct{ *bufio.Reader }

func (r tableReader) table() (*Table, error) {
	var start [len(storedMagic) + 1]byte
	if _, err := io.ReadFull(r, start[:]); err != nil {
		return nil, err
	}
	if string(start[:len(storedMagic)]) != storedMagic {
		return nil, errDamaged
	}
	if version := start[len(storedMagic)]; version == 0 || version > storedVersion {
		return nil, fmt.Errorf("it has version %d, and this program reads up to version %d; upgrade it", version, storedVersion)
	}
	text, err := r.texts(1)
	if err != nil {
		return nil, err
	}
	var head storedTable
	if json.Unmarshal([]byte(text[0]), &head) != nil || head.Rows < 0 || checkShape(head.Rows, len(head.Columns)) != nil {
		return nil, errDamaged
	}
	t := &Table{Rows: head.Rows, Warnings: head.Warnings, Columns: make([]Column, len(head.Columns))}
	for i, stored := range head.Columns {
		if t.Columns[i], err = r.column(stored, head.Rows); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (r tableReader) column(s storedColumn, rows int) (c Column, err error) {
	c = Column{Name: s.Name, Type: s.Type, Holds: s.Holds, Missing: s.Missing, Reason: s.Reason, Origin: s.Origin, Offset: s.Offset, Format: s.Format}
	if c.Categories, err = r.texts(s.Categories); err != nil {
		return c, err
	}
	if c.labels, err = r.texts(s.Labels); err != nil {
		return c, err
	}
	switch s.Width {
	case 0:
	case 1, 2, 4:
		c.Values, err = readItems(r, rows, s.Width, decodeValues)
	default:
		err = errDamaged
	}
	if s.Ties && err == nil {
		c.ties, err = readItems(r, rows, 4, func(ties []int32, data []byte) {
			for i := range ties {
				ties[i] = int32(binary.LittleEndian.Uint32(data[4*i:]))
			}
		})
	}
	return c, err
}

func (r tableReader) texts(n int) (texts []string, err error) {
	var buf []byte
	for range n {
		size, err := binary.ReadUvarint(r)
		if err != nil {
			return nil, err
		}
		if size > MaxCategoryBytes {
			return nil, errDamaged
		}
		buf = slices.Grow(buf[:0], int(size))[:size]
		if _, err := io.ReadFull(r, buf); err != nil {
			return nil, err
		}
		texts = append(texts, string(buf))
	}
	return texts, nil
}

// readItems decodes n items of the given width straight from the reader's buffer.
func readItems[T any](r tableReader, n, width int, decode func([]T, []byte)) ([]T, error) {
	items := make([]T, n)
	for part := range slices.Chunk(items, storedBuffer/4) {
		data, err := r.Peek(len(part) * width)
		if err != nil {
			return nil, err
		}
		decode(part, data)
		_, _ = r.Discard(len(data)) // they are in the buffer
	}
	return items, nil
}

func decodeValues(values []float32, data []byte) {
	width := len(data) / len(values)
	if width == 4 {
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
		return
	}
	missing := 1<<(8*width) - 1
	for i := range values {
		small := int(data[i*width]) | int(data[i*width+width-1])<<(8*(width-1))
		values[i] = float32(small)
		if small == missing {
			values[i] = float32(math.NaN())
		}
	}
}
