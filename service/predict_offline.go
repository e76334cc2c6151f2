package service

import (
	"context"
	"fmt"
	"io"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
)

// PredictOffline is [Service.PredictFile] for a network that is at hand, and needs no
// database. It passes emit an answer for each part of the file, so the file need not fit in memory.
func PredictOffline(ctx context.Context, m *model.Model, file io.Reader, options dataset.ReadOptions, extras model.Extras, emit func(*Answer) error) error {
	if err := extras.Validate(m); err != nil {
		return err
	}
	s := &Service{machine: compute.New(kernel.Best(), 0)}
	s.shareMemory(0)
	options, free := s.charged(ctx, options)
	defer free()
	n, rows, warnings := s.prepare(nil, m), 0, 0
	answer := func(read func() (*dataset.Table, error)) error {
		var where string // a part counts its rows from its own start
		if rows > 0 {
			where = fmt.Sprintf("counting from row %d, ", rows+1)
		}
		a, err := s.predictTable(ctx, n, extras, func() {}, read)
		if err != nil {
			return fmt.Errorf("%s%w", where, err)
		}
		defer a.Close()
		a.Warnings = a.Warnings[:min(len(a.Warnings), partWarnings-warnings)]
		for i := range a.Warnings {
			a.Warnings[i] = where + a.Warnings[i]
		}
		rows, warnings = rows+a.Rows, warnings+len(a.Warnings)
		return emit(a)
	}
	if m.Summaries() > 0 || !m.Tabular() { // a window would not carry into the next part
		return answer(func() (*dataset.Table, error) { return dataset.ReadLike(file, n.wanted, options) })
	}
	return dataset.ReadLikeInParts(file, n.wanted, options, func(part *dataset.Table) error {
		return answer(func() (*dataset.Table, error) { return part, nil })
	})
}
