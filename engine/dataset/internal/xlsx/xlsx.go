// Package xlsx writes a worksheet of an Excel workbook as CSV, so that it is
// read as it would be if Excel had saved it so, but with every digit and with
// dates that have one meaning.
package xlsx

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
	"github.com/netbreed/netbreed/internal/spelling"
)

// A Worksheet is the text of one sheet. Its lines are the sheet's rows.
type Worksheet struct {
	io.Reader
	Name    string
	Others  []string // the workbook's other visible sheets
	Numeric []bool   // by column, whether some cell is stored as a number; false past its end
}

// Open reads the named sheet or, for "", the first that has a table. It tells
// reserve of memory before taking it, and stops at an error from that.
func Open(file []byte, name string, reserve func(bytes int64) error) (_ *Worksheet, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library trusts what it has parsed
			err = damaged(cause)
		}
	}()
	types, err := verify(file, reserve)
	if err != nil {
		return nil, err
	}
	// With both limits alike, nothing is unpacked to a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{UnzipSizeLimit: sheet.MaxBytes, UnzipXMLSizeLimit: sheet.MaxBytes})
	if err != nil {
		return nil, damaged(err)
	}
	defer book.Close() //nolint:errcheck // it holds no file
	formats := styleFormats(book)

	visible := slices.DeleteFunc(book.GetSheetList(), func(name string) bool { shown, _ := book.GetSheetVisible(name); return !shown })
	candidates := visible
	if name != "" {
		all := book.GetSheetList()
		i := slices.IndexFunc(all, func(other string) bool { return strings.EqualFold(other, name) })
		if i < 0 {
			return nil, fmt.Errorf("the xlsx workbook has no sheet %.60q; %s", name, spelling.Hint(name, all))
		}
		candidates = all[i : i+1]
	}
	var best *grid
	for _, name := range candidates {
		g, err := readGrid(book, name, types.ofSheet(book, name), formats, reserve)
		if err != nil {
			return nil, err
		}
		if best == nil || g.likeness() > best.likeness() {
			best = g
		}
		if best.likeness() == table {
			break
		}
	}
	if best == nil || best.likeness() == blank {
		return nil, fmt.Errorf("the xlsx workbook has no table in the sheets %.60q; send a header row and rows of data", candidates)
	}
	return &Worksheet{
		Reader: best, Name: best.name, Numeric: best.numeric[min(best.left, len(best.numeric)):],
		Others: slices.DeleteFunc(visible, func(name string) bool { return name == best.name }),
	}, nil
}

func damaged(cause any) error {
	return fmt.Errorf("the xlsx file is cut short or damaged (%.200v); save it again", cause)
}
