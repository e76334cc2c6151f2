package service

import (
	"context"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

// checkLog is [Service.check] for a network with summaries of a window. They are
// taken over all the rows first, so that a window carries from one part into the next.
func (s *Service) checkLog(ctx context.Context, a *Answer, log *dataset.Table) (*Answer, error) {
	m, allowance, freeRows := a.network.model, s.Allowance(), a.free
	a.free = func() { freeRows(); allowance.Free() }
	var err error
	if values := int64(log.Rows) * int64(m.Summaries()); values > smallPart {
		err = allowance.Grow(4 * values)
	}
	if err == nil {
		log, err = log.Summarise(m.Inputs)
		err = unreadable(err)
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	a.predict = func(p *model.Predictor, from, to int) (*model.Prediction, error) {
		return p.Predict(ctx, log.Slice(from, to))
	}
	return s.check(a)
}

// checkRawLog is [Service.checkLog] for raw rows, which are one series.
func (s *Service) checkRawLog(ctx context.Context, a *Answer, rows RawRows) (*Answer, error) {
	log, err := model.RawTable(a.network.model, rows)
	if err != nil {
		return nil, invalid(err)
	}
	return s.checkLog(ctx, a, log)
}
