package service

import (
	"context"
	"encoding/json"

	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/store"
)

// startOf returns the network with the given id as one to go on from, and the
// spec of the job that trained it, which is empty if that is not known.
func (s *Service) startOf(ctx context.Context, id string) (*problem.Start, Spec, error) {
	var before Spec
	network, err := s.ready(ctx, id)
	if err != nil {
		return nil, before, err
	}
	start := &problem.Start{Model: network.model}
	if len(network.record.Spec) == 0 { // it was imported, or takes patterns
		before, err = s.specOf(ctx, network.record.JobID)
		return start, before, err
	}
	if err := json.Unmarshal(network.record.Spec, &before); err != nil {
		return nil, before, err
	}
	start.Options, start.Refitted = before.Data.Options, before.Kind == KindEvolve
	start.Problem, err = s.problemOf(ctx, before)
	if store.KindOf(err) == NotFound || store.KindOf(err) == Invalid { // its table, or its own start, is gone
		err = nil
	}
	return start, before, err
}

// problemOf poses the problem of a resolved spec again.
func (s *Service) problemOf(ctx context.Context, spec Spec) (_ *problem.Problem, err error) {
	p := &plan{Spec: spec}
	var start *problem.Start
	if from := orZero(spec.Network).From; from != nil {
		if start, _, err = s.startOf(ctx, *from); err != nil {
			return nil, err
		}
	}
	err = s.planData(ctx, p, start)
	return p.Problem, err
}

// specOf returns the spec of the job that a new one goes on from, or an empty one if there is no such job.
func (s *Service) specOf(ctx context.Context, id string) (Spec, error) {
	if id == "" {
		return Spec{}, nil
	}
	j, err := s.Job(ctx, id)
	if err == nil {
		return j.Spec, nil
	}
	if store.KindOf(err) == NotFound {
		err = nil
	}
	return Spec{}, err
}
