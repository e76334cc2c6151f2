package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset/internal/infer"
	"github.com/netbreed/netbreed/engine/dataset/internal/jsonl"
	"github.com/netbreed/netbreed/engine/dataset/internal/parquet"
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

func (r *reader) readJSONLines(file io.Reader) error {
	r.Typed, r.Pointed, r.Place = true, true, "row %d"
	rows := jsonl.NewReader(file)
	var header []string
	for {
		n, err := rows.Next()
		if err != nil {
			return err
		}
		if n == 0 && len(rows.Columns) == 0 {
			return errors.New("the JSON Lines file has no columns; write each row as {\"column\": value, …}")
		}
		if n == 0 || len(header) < len(rows.Columns) {
			for _, c := range rows.Columns[len(header):] {
				header = append(header, c.Name)
			}
			if err := r.declare(header, n == 0); err != nil || n == 0 {
				return err
			}
		}
		if err := r.addColumns(rows.Columns, n); err != nil {
			return fmt.Errorf("the JSON Lines file: %w", err)
		}
	}
}

func (r *reader) addColumns(columns []*jsonl.Column, rows int) error {
	if err := r.makeRoom(); err != nil {
		return err
	}
	r.rows += rows
	if err := checkShape(r.rows, len(columns)); err != nil {
		return err
	}
	for _, k := range r.kept {
		k.addTexts(columns[k.source].Cells, 0)
	}
	for _, b := range r.Builders {
		b.Text, b.Numeric = !columns[b.Source].Numeric, columns[b.Source].Numeric
		if err := r.AddTexts(b, columns[b.Source].Cells, 0); err != nil {
			return err
		}
	}
	r.WeighEvidence()
	return r.measure()
}

func (r *reader) readParquet(file io.Reader) error {
	r.Typed, r.Pointed, r.Place = true, true, "row %d"
	reserve := r.reserveFor("Parquet")
	data, err := readWhole(file, reserve)
	if err != nil {
		return err
	}
	f, err := parquet.Open(data, reserve)
	if err != nil {
		return err
	}
	header := make([]string, len(f.Columns))
	for i, c := range f.Columns {
		header[i] = c.Name
	}
	if err := r.declare(header, true); err != nil {
		return err
	}
	r.rows = f.Rows
	if err := checkShape(r.rows, len(r.Builders)); err != nil {
		return fmt.Errorf("the Parquet file: %w", err)
	}
	// The cells are counted now, so that a table which cannot fit is refused before it is unpacked.
	cells := 4 * int64(r.rows)
	if err := reserve(cells * int64(len(r.Builders))); err != nil {
		return err
	}
	for _, b := range r.Builders {
		if err := r.readParquetColumn(f, b, cells); err != nil {
			return err
		}
	}
	for _, k := range r.kept {
		if unfit := f.Columns[k.source].Unfit; unfit != "" {
			return fmt.Errorf("keep=%.80s cannot be copied: %s", k.Name, unfit)
		}
		err := f.Read(k.source, func(part *parquet.Part) error {
			before := k.size
			k.addPart(part)
			return reserve(k.size - before)
		})
		if errors.Is(err, parquet.ErrBinary) {
			return fmt.Errorf("keep=%.80s cannot be copied: %w", k.Name, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readParquetColumn fills a builder, for which so many bytes are reserved already.
func (r *reader) readParquetColumn(f *parquet.File, b *infer.Builder, reserved int64) (err error) {
	unfit := f.Columns[b.Source].Unfit
	if b.Text, b.Expected = f.Columns[b.Source].Text, f.Rows; unfit == "" && !b.Skipped() {
		err = f.Read(b.Source, func(part *parquet.Part) (err error) {
			if part.Texts != nil {
				err = r.AddTexts(b, part.Texts, 0)
			} else {
				err = r.AddValues(b, part.Kind, part.Values, part.Row)
			}
			if err != nil {
				return err
			}
			more := max(b.Size()-reserved, 0)
			reserved += more
			return r.reserveFor("Parquet")(more)
		})
	}
	if errors.Is(err, parquet.ErrBinary) {
		unfit, err = err.Error(), nil
	}
	switch {
	case unfit == "" || b.Skipped():
	case b.Given:
		return fmt.Errorf("column %.80q of the Parquet file cannot be read: %s", b.Name, unfit)
	default:
		b.Drop(unfit)
	}
	return err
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
