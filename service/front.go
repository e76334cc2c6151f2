package service

import (
	"context"

	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
)

// A FrontPoint is one network of a job's trade-off between size and error.
type FrontPoint = store.FrontPoint

// Pareto lists the front of an evolve job, smallest network first. It is empty
// until the job ends, which is when the front's networks are stored.
func (s *Service) Pareto(ctx context.Context, id string, q Query) (Page[FrontPoint], error) {
	if _, err := s.store.Job(ctx, id); err != nil {
		return Page[FrontPoint]{}, err
	}
	return numbered(q, func(after, limit int) ([]FrontPoint, error) {
		front, err := s.store.Front(ctx, id)
		return following(front, after, limit), err
	}, func(p *FrontPoint) int { return p.Place })
}

// frontSoFar returns a job's front, or the one last committed if it has yet to end.
func (s *Service) frontSoFar(ctx context.Context, j *Job) (front []FrontPoint, err error) {
	if front, err = s.store.CommittedFront(ctx, j.ID); front != nil || err != nil {
		return front, err
	}
	front, err = s.store.Front(ctx, j.ID) // it may have ended since j was read
	if err == nil && len(front) == 0 && !j.Status.Final() {
		err = apperr.Errorf(apperr.Conflict, "job %s is %s and has no front yet; ask again shortly", j.ID, j.Status)
	}
	return front, err
}
