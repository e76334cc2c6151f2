// Package parquet reads the columns of a Parquet file, a page at a time.
//
// The library parses the metadata and decodes the values. Its own page reader
// allocates whatever a damaged file asks for, so the pages are walked here,
// where every size is checked first.
package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
)

// A File is an open Parquet file.
type File struct {
	Rows    int
	Columns []Column

	data     []byte
	groups   []format.RowGroup
	reserve  func(bytes int64) error
	reserved int64 // for the page at hand
	unpacked int64 // bytes of pages and of text so far
	reader   columnReader
}

// A Column is a leaf of the schema. One inside a struct is named like address.city.
type Column struct {
	Name string
	Text bool // it holds strings
	// Unfit says why its cells cannot be read, if they cannot.
	Unfit string

	leaf    *pq.Column
	logical any // its logical type, or nil
}

// Open reads the metadata. The file tells reserve of memory before taking it, and stops at an error from that.
func Open(data []byte, reserve func(bytes int64) error) (_ *File, err error) {
	defer catch(&err)
	if err := checkFooter(data, reserve); err != nil {
		return nil, err
	}
	file, err := pq.OpenFile(bytes.NewReader(data), int64(len(data)), pq.SkipPageIndex(true), pq.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	f := &File{data: data, groups: file.Metadata().RowGroups, reserve: reserve}
	f.addColumns(file.Root(), file.Metadata().Schema[1:])
	if len(f.Columns) > sheet.MaxColumns {
		return nil, fmt.Errorf("%w: the Parquet file has more than %d columns; send fewer", sheet.ErrTooLarge, sheet.MaxColumns)
	}
	var unpacked int64
	for _, group := range f.groups {
		if group.NumRows < 0 || group.NumRows > file.NumRows()-int64(f.Rows) {
			return nil, damaged("its counts of rows disagree")
		}
		f.Rows += int(group.NumRows)
		for i := range group.Columns {
			if unpacked += min(max(group.Columns[i].MetaData.TotalUncompressedSize, 0), sheet.MaxBytes+1); unpacked > sheet.MaxBytes {
				return nil, errUnpacked
			}
		}
	}
	return f, nil
}

var errUnpacked = fmt.Errorf("%w: the Parquet file unpacks to more than %d GiB; send fewer rows or columns", sheet.ErrTooLarge, sheet.MaxBytes>>30)

// checkFooter walks the metadata without keeping any, so that a list is as long as it says before room is made for it.
func checkFooter(data []byte, reserve func(bytes int64) error) error {
	const magic, tail, growth = "PAR1", 8, 32
	if len(data) < len(magic)+tail || !bytes.HasSuffix(data, []byte(magic)) {
		return damaged("it has no footer")
	}
	end := len(data) - tail
	size := int(binary.LittleEndian.Uint32(data[end:]))
	if size > end {
		return damaged("its footer does not fit in it")
	}
	if err := reserve(growth * int64(size)); err != nil {
		return err
	}
	_, err := decode(data[end-size:end], &struct{}{})
	return err
}

// decode reads a Thrift struct from the front of data, and gives its length.
func decode(data []byte, v any) (int, error) {
	r := new(thrift.CompactProtocol).NewReaderFromBytes(data)
	if err := thrift.NewDecoder(r).Decode(v); err != nil {
		return 0, damaged(err)
	}
	return r.BytesRead(), nil
}

// addColumns adds the leaves under a node, whose schema elements come first. It gives the elements after them.
func (f *File) addColumns(parent *pq.Column, elements []format.SchemaElement) []format.SchemaElement {
	for _, c := range parent.Columns() {
		// The library works a logical type out from an old file's annotations, but drops those that it has no use for.
		column := Column{Name: strings.Join(c.Path(), "."), leaf: c, logical: elements[0].LogicalType.Value}
		if logical := c.Type().LogicalType(); logical != nil {
			column.logical = logical.Value
		}
		before := len(f.Columns)
		elements = f.addColumns(c, elements[1:])
		switch {
		case c.Repeated(), is[*format.ListType](column.logical), is[*format.MapType](column.logical):
			column.Unfit = "its cells are lists"
			f.Columns = append(f.Columns[:before], column)
		case c.Leaf():
			column.Text = c.Type().Kind() == pq.ByteArray && !is[*format.DecimalType](column.logical)
			f.Columns = append(f.Columns, column)
		}
	}
	return elements
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

// ErrBinary is the error for a column whose cells prove not to be text.
var ErrBinary = errors.New("its cells are not UTF-8 text")

func damaged(cause any) error {
	return fmt.Errorf("the Parquet file is cut short or damaged (%.200v); write it again", cause)
}

// catch turns a panic into an error. The library's decoders, like the slices here, trust the lengths in a page.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(cause)
	}
}
