package dataset

import (
	"errors"
	"fmt"
	"io"

	"github.com/netbreed/netbreed/engine/dataset/internal/infer"
	"github.com/netbreed/netbreed/engine/dataset/internal/parquet"
)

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
