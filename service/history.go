package service

import (
	"context"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/internal/apperr"
)

// A Member is one network of a generation.
type Member struct {
	job.Member
	// The id of its network, if it was a champion.
	Network string `json:"network,omitempty"`
}

// Stats lists a job's statistics by step.
func (s *Service) Stats(ctx context.Context, id string, q Query) (Page[job.Stat], error) {
	if _, err := s.store.Job(ctx, id); err != nil {
		return Page[job.Stat]{}, err
	}
	return numbered(q,
		func(after, limit int) ([]job.Stat, error) { return s.store.Stats(ctx, id, after, limit) },
		func(stat *job.Stat) int { return stat.Step })
}

// Generation lists the members of generation n of a job. The first population is generation 0.
func (s *Service) Generation(ctx context.Context, id string, n int, q Query) (Page[Member], error) {
	if _, err := s.store.Job(ctx, id); err != nil {
		return Page[Member]{}, err
	}
	return numbered(q, func(after, limit int) (members []Member, err error) {
		all, champion, err := s.store.Generation(ctx, id, n)
		for _, m := range following(all, after, limit) {
			member := Member{Member: m}
			if m.Champion {
				member.Network = champion
			}
			members = append(members, member)
		}
		return members, err
	}, func(m *Member) int { return m.Member.Member })
}

// Best returns a job's best network so far, and its id once it is the job's result.
func (s *Service) Best(ctx context.Context, id string) (*model.Model, string, error) {
	j, err := s.Job(ctx, id)
	if err == nil && j.Result == nil {
		if best, err := s.store.CommittedBest(ctx, id); best != nil || err != nil {
			return best, "", err
		}
		j, err = s.Job(ctx, id) // it may just have ended
	}
	switch {
	case err != nil:
		return nil, "", err
	case j.Result != nil && j.Result.Network != "":
		best, err := s.store.Model(ctx, j.Result.Network)
		return best, j.Result.Network, err
	case j.Status.Final():
		return nil, "", apperr.Errorf(apperr.NotFound, "job %s ended without a network", id)
	}
	return nil, "", apperr.Errorf(apperr.Conflict, "job %s is %s and has no network yet; ask again shortly", id, j.Status)
}
