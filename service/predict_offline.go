package service

import (
	"context"
	"io"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
)

// PredictOffline is [Service.PredictFile] for a network that is at hand, and
// needs no database. It passes the answers to emit in the order of the rows.
func PredictOffline(ctx context.Context, m *model.Model, file io.Reader, options dataset.ReadOptions, extras model.Extras, emit func(*Answer) error) error {
	s := &Service{machine: compute.New(kernel.Best(), 0)}
	s.shareMemory(0)
	answer, err := s.predictFile(ctx, s.prepare(nil, m), file, options, extras)
	if err != nil {
		return err
	}
	defer answer.Close()
	return emit(answer)
}
