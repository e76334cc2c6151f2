package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/sheet"
	"github.com/netbreed/netbreed/engine/dataset/internal/xlsx"
)

// SniffBytes is how much of a file's start shows its format.
const SniffBytes = 512

var (
	parquetStart = regexp.MustCompile(`^PAR1([\x00-\x08\x0e-\x1f]|$)`) // and not a column named PAR1
	jsonStart    = regexp.MustCompile(`^\x{FEFF}?\s*(\[\s*)?\{\s*("(\\.|[^"\\])*"\s*:|\})`)
)

const zipStart, oleStart = "PK\x03\x04", "\xd0\xcf\x11\xe0"

// IsBinary reports whether a file that starts so is Parquet or a workbook.
func IsBinary(start []byte) bool {
	return bytes.HasPrefix(start, []byte("PAR1")) && parquetStart.Match(start) || bytes.HasPrefix(start, []byte(zipStart)) || bytes.HasPrefix(start, []byte(oleStart))
}

// read gives the builders every row of a file.
func (r *reader) read(file io.Reader) error {
	buffered := bufio.NewReaderSize(file, SniffBytes) // reads larger than this pass straight through
	start, err := buffered.Peek(SniffBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("reading the file: %w", err)
	}
	switch {
	case bytes.HasPrefix(start, []byte(zipStart)):
		err = r.readWorkbook(buffered)
	case bytes.HasPrefix(start, []byte(oleStart)):
		err = errors.New("the file is an xls workbook, or an xlsx with a password; save it as xlsx with none, or as CSV")
	case r.options.Sheet != "":
		err = errors.New("sheet= picks a sheet of an xlsx workbook, which the file is not; leave it out")
	case parquetStart.Match(start):
		err = r.readParquet(buffered)
	case jsonStart.Match(start):
		if bom := "\ufeff"; bytes.HasPrefix(start, []byte(bom)) {
			_, _ = buffered.Discard(len(bom)) // it is in the buffer
		}
		err = r.readJSONLines(buffered)
	default:
		err = r.readDelimited(buffered, r.options.layout(), nil)
	}
	if err == nil && r.rows == 0 {
		return errNoRows
	}
	return err
}

// readDelimited reads lines of cells. numeric says which columns of a worksheet have numbers of its own.
func (r *reader) readDelimited(file io.Reader, layout sheet.Options, numeric []bool) error {
	for _, w := range r.want {
		layout.Names = append(layout.Names, w.Name)
	}
	rows, err := sheet.Open(file, layout)
	if err != nil {
		return err
	}
	r.delimited, r.Pointed = true, rows.Separator() == ',' || rows.Separator() == ' ' || len(rows.Names) == 1
	if err := r.declare(rows.Names, true); err != nil {
		return err
	}
	if slices.Contains(numeric, true) { // a sheet that is all text says nothing by it
		for _, b := range r.Builders {
			b.Numeric = b.Source < len(numeric) && numeric[b.Source]
			b.Text = !b.Numeric
		}
	}
	for {
		b, last, err := rows.Next()
		if err != nil {
			return err
		}
		if last {
			r.Warnings = append(rows.Warnings, r.Warnings...)
			return r.addLast(b)
		}
		if err := r.add(b); err != nil {
			return err
		}
	}
}

func (r *reader) readWorkbook(file io.Reader) error {
	reserve := r.reserveFor("xlsx")
	data, err := readWhole(file, reserve)
	if err != nil {
		return err
	}
	worksheet, err := xlsx.Open(data, r.options.Sheet, reserve)
	if err != nil {
		return err
	}
	if r.options.Sheet == "" && len(worksheet.Others) > 0 {
		r.Warn("read the sheet %q; set sheet= for another of %.40q", worksheet.Name, worksheet.Others[:min(len(worksheet.Others), 10)])
	}
	layout := r.options.layout()
	layout.Separator, layout.Charset, layout.Grid, r.Typed = ',', "", true, true
	if err := r.readDelimited(worksheet, layout, worksheet.Numeric); err != nil {
		return fmt.Errorf("sheet %q of the xlsx file: %w", worksheet.Name, err)
	}
	return nil
}

// reserveFor is reserve, with errors that name the format.
func (r *reader) reserveFor(format string) func(bytes int64) error {
	return func(bytes int64) error {
		if err := r.reserve(bytes); err != nil {
			return fmt.Errorf("unpacking the %s file: %w", format, err)
		}
		return nil
	}
}

// readWhole reads a file whose index is at its end.
func readWhole(file io.Reader, reserve func(bytes int64) error) ([]byte, error) {
	const pieceBytes = 1 << 20
	var pieces [][]byte
	for size := 0; size <= MaxBytes; {
		piece := make([]byte, min(max(size, 4*SniffBytes), pieceBytes))
		if err := reserve(2 * int64(len(piece))); err != nil { // in pieces, and then joined
			return nil, err
		}
		n, err := io.ReadFull(file, piece)
		pieces, size = append(pieces, piece[:n]), size+n
		if err == io.EOF || err == io.ErrUnexpectedEOF { //nolint:errorlint // as ReadFull gives them; wrapped ones are the source's
			return bytes.Join(pieces, nil), reserve(-int64(size))
		}
		if err != nil {
			return nil, fmt.Errorf("reading the file: %w", err)
		}
	}
	return nil, fmt.Errorf("%w: the file has more than %d GiB; send fewer rows or columns", ErrTooLarge, MaxBytes>>30)
}
