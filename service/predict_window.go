package service

import (
	"context"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

// precomputeWindows is [Service.precompute] for a network with summaries of a window. They are
// taken over all the rows first, so that a window carries from one part into the next.
func (s *Service) precomputeWindows(ctx context.Context, r *PredictResponse, table *dataset.Table) (*PredictResponse, error) {
	m, reservation, freeRows := r.network.model, s.NewReservation(), r.free
	r.free = func() { freeRows(); reservation.Free() }
	var err error
	if values := int64(table.Rows) * int64(m.Summaries()); values > smallPart {
		err = reservation.Grow(4 * values)
	}
	if err == nil {
		table, err = table.Summarise(m.Inputs)
		err = unreadable(err)
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	r.predict = func(p *model.Predictor, from, to int) (*model.Prediction, error) {
		return p.Predict(ctx, table.Slice(from, to))
	}
	return s.precompute(r)
}

// precomputeRawWindows is [Service.precomputeWindows] for raw rows, which are one series.
func (s *Service) precomputeRawWindows(ctx context.Context, r *PredictResponse, rows RawRows) (*PredictResponse, error) {
	table, err := model.RawTable(r.network.model, rows)
	if err != nil {
		return nil, invalid(err)
	}
	return s.precomputeWindows(ctx, r, table)
}
