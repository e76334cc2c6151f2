package service

import (
	"context"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// warmStart returns a network to fine-tune, and the spec of the job that trained it, which is
// empty if unknown. The datasets and networks that it took to rebuild that job's split are added to lineage.
func (s *Service) warmStart(ctx context.Context, id string, lineage *store.Lineage) (*problem.WarmStart, Spec, error) {
	var before Spec
	network, err := s.network(ctx, id)
	if err != nil {
		return nil, before, err
	}
	start := &problem.WarmStart{Model: network.model}
	if len(network.record.Spec) == 0 { // it was imported, or takes patterns
		before, err = s.specOf(ctx, network.record.JobID)
		return start, before, err
	}
	if err := json.Unmarshal(network.record.Spec, &before); err != nil {
		return nil, before, err
	}
	start.Options, start.Refitted = before.Data.Options, before.Kind == KindEvolve
	past, earlier, err := s.rebuildProblem(ctx, before, lineage)
	if apperr.KindOf(err) == apperr.NotFound || apperr.KindOf(err) == apperr.Invalid { // its table, or its own start, is gone
		return start, before, nil
	}
	// A job that was itself warm-started inherited its split, which is then known only if the earlier one is.
	if earlier == nil || earlier.Problem != nil || !earlier.Model.Tabular() {
		start.Problem = past
	}
	return start, before, err
}

// problemOf rebuilds the problem of a resolved spec.
func (s *Service) problemOf(ctx context.Context, spec Spec) (*problem.Problem, error) {
	p, _, err := s.rebuildProblem(ctx, spec, &store.Lineage{})
	return p, err
}

// rebuildProblem returns the problem of a resolved spec and any warm start, and adds what they depend on to lineage.
func (s *Service) rebuildProblem(ctx context.Context, spec Spec, lineage *store.Lineage) (_ *problem.Problem, start *problem.WarmStart, err error) {
	p := &plan{Spec: spec}
	if from := orZero(spec.Network).From; from != nil {
		if start, _, err = s.warmStart(ctx, *from, lineage); err != nil {
			return nil, nil, err
		}
		lineage.Networks = append(lineage.Networks, *from)
	}
	if err = s.planData(ctx, p, start); p.Dataset != "" {
		lineage.Datasets = append(lineage.Datasets, p.Dataset)
	}
	return p.Problem, start, err
}

// specOf returns the spec of the job that a new one warm-starts from, or an empty one if there is no such job.
func (s *Service) specOf(ctx context.Context, id string) (Spec, error) {
	if id == "" {
		return Spec{}, nil
	}
	j, err := s.Job(ctx, id)
	if err == nil {
		return j.Spec, nil
	}
	if apperr.KindOf(err) == apperr.NotFound {
		err = nil
	}
	return Spec{}, err
}
