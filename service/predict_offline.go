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
// database. It passes emit a response for each part of the file, so the file need not fit in memory.
func PredictOffline(ctx context.Context, m *model.Model, file io.Reader, options dataset.ReadOptions, extras model.Extras, emit func(*PredictResponse) error) error {
	if err := extras.Validate(m); err != nil {
		return err
	}
	s := &Service{machine: compute.New(kernel.Best(), 0)}
	s.shareMemory(0)
	options, free := s.reserveForFile(ctx, options)
	defer free()
	n, rows, warnings := s.newCachedNetwork(nil, m), 0, 0
	respond := func(read func() (*dataset.Table, error)) error {
		var where string // a part counts its rows from its own start
		if rows > 0 {
			where = fmt.Sprintf("counting from row %d, ", rows+1)
		}
		r, err := s.predictTable(ctx, n, extras, func() {}, read)
		if err != nil {
			return fmt.Errorf("%s%w", where, err)
		}
		defer r.Close()
		r.Warnings = r.Warnings[:min(len(r.Warnings), partWarnings-warnings)]
		for i := range r.Warnings {
			r.Warnings[i] = where + r.Warnings[i]
		}
		rows, warnings = rows+r.Rows, warnings+len(r.Warnings)
		return emit(r)
	}
	if m.Summaries() > 0 || !m.Tabular() { // a window would not carry into the next part
		return respond(func() (*dataset.Table, error) { return dataset.ReadLike(file, n.wanted, options) })
	}
	return dataset.ReadLikeInParts(file, n.wanted, options, func(part *dataset.Table) error {
		return respond(func() (*dataset.Table, error) { return part, nil })
	})
}
