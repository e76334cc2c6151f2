package service

import (
	"context"
	"fmt"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// An Evaluation is a network's score on some rows.
type Evaluation struct {
	*model.Score
	// Reasons to distrust the score.
	Warnings []string `json:"warnings,omitempty"`
}

// Evaluate scores a network on all the rows of data, under its own threshold unless one is given.
func (s *Service) Evaluate(ctx context.Context, id string, data Data, threshold *float64) (*Evaluation, error) {
	n, err := s.network(ctx, id)
	if err != nil {
		return nil, err
	}
	m, err := withThreshold(n.model, threshold)
	if err != nil {
		return nil, err
	}
	patterns, ok, err := s.patterns(ctx, &data)
	if err != nil {
		return nil, err
	}
	e := new(Evaluation)
	if ok {
		e.Score, err = m.ScorePatterns(ctx, s.machine, patterns)
		return e, invalid(err)
	}
	table, _, err := s.table(ctx, data.Dataset)
	if err != nil {
		return nil, fieldError("dataset", err)
	}
	e.Score, err = m.EvaluateWith(ctx, s.machine, table, model.Scoring{Targets: data.Target, Weight: data.Weight, Positive: string(data.Positive), Metric: data.Metric})
	if err != nil {
		return nil, invalid(err)
	}
	switch start, _, err := s.warmStart(ctx, n.record.ID, &store.Lineage{}); {
	case apperr.KindOf(err) == apperr.Busy, apperr.KindOf(err) == apperr.TooLarge:
		e.Warnings = append(e.Warnings, "there was no memory to check whether the network has learnt from these rows")
	case err != nil:
		return nil, err
	default:
		if learnt := start.LearntRows(table); learnt > 0 {
			e.Warnings = append(e.Warnings, fmt.Sprintf("%d of the %d rows equal rows that the network has learnt from, "+
				"so the score may flatter it; judge by its job's test score, or by new rows", learnt, table.Rows))
		}
	}
	return e, nil
}
