package dataset

import (
	"errors"
	"fmt"
	"io"

	"github.com/netbreed/netbreed/engine/dataset/internal/jsonl"
)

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
