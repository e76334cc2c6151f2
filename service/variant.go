package service

import (
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/apperr"
)

// A Variant says how the network to plot or score on a job's rows differs from the job's best.
type Variant struct {
	Network   string   // another network, such as one of the job's front
	Threshold *float64 // in place of the network's own
}

// Score scores a network on a job's test rows; without any, on its validation rows; or else on its training rows.
func (s *Service) Score(ctx context.Context, id string, v Variant) (*model.Score, error) {
	j, err := s.Job(ctx, id)
	if err != nil {
		return nil, err
	}
	p, m, err := s.variant(ctx, j, v)
	if err != nil {
		return nil, err
	}
	if p, err = p.Adopt(m); err != nil {
		return nil, invalid(err)
	}
	rows, _ := p.HeldOut()
	score, err := p.Score(ctx, s.machine, m, rows)
	return score, invalid(err)
}

// variant returns a job's problem, and the network that v asks for.
func (s *Service) variant(ctx context.Context, j *Job, v Variant) (*problem.Problem, *model.Model, error) {
	m, err := s.variantModel(ctx, j, v)
	if err != nil {
		return nil, nil, err
	}
	p, err := s.problemOf(ctx, j.Spec)
	if apperr.KindOf(err) == apperr.NotFound && orZero(j.Spec.Network).From != nil { // the network that it warm-started from is deleted
		p, err = s.problemOf(ctx, Spec{Kind: j.Kind, Seed: j.Spec.Seed, Data: j.Spec.Data})
	}
	return p, m, err
}

func (s *Service) variantModel(ctx context.Context, j *Job, v Variant) (m *model.Model, err error) {
	if j.Spec.Data == nil {
		return nil, invalidf("job %s is the landscape of a formula, so it has no rows to score a network on", j.ID)
	}
	if v.Network == "" {
		m, _, err = s.Best(ctx, j.ID)
	} else if n, lookup := s.network(ctx, v.Network); lookup != nil {
		err = lookup
	} else {
		m = n.model
	}
	if err != nil {
		return nil, err
	}
	return withThreshold(m, v.Threshold)
}

// withThreshold returns m with another decision threshold, or as it is for nil.
func withThreshold(m *model.Model, threshold *float64) (*model.Model, error) {
	if threshold == nil {
		return m, nil
	}
	if err := (model.Extras{Threshold: threshold}).Validate(m); err != nil {
		return nil, invalid(err)
	}
	changed := *m
	changed.Outputs = slices.Clone(m.Outputs)
	changed.Outputs[0].Threshold = float32(*threshold)
	return &changed, nil
}
