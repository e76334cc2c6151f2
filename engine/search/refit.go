package search

import (
	"context"

	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/random"
)

// refit fine-tunes the answer on the present lesson. It stays as it was unless that
// brings it nearer to the teacher or, when going on from a network, to the real targets.
func (r *Run) refit(ctx context.Context) error {
	lesson, before, work := r.Stage.lesson(), r.Best(), r.allowance(ctx, 1)
	if r.Labels == nil {
		work = min(work, r.plan.shares[starting]*r.plan.work) // briefly, since nothing would stop it from overfitting
	}
	initial := r.source(lesson).Extend(before, r.source(lesson-1))
	students, err := r.train(ctx, []series{{Initial: (*stored.Model)(initial), Work: work, Seed: random.Derive(r.config.Seed, forStudents, uint64(r.Stage))}})
	if err != nil {
		return err
	}
	const comparedRows = 4000
	rows := r.labelled(lesson, r.Labels)
	if r.config.Start != nil {
		rows = r.source(lesson) // the teacher may know less than the network that was given
	}
	rows = rows.Thin(comparedRows)
	distance := func(m *model.Model) float64 {
		predictions := rows.Predict(r.machine.Kernels, m)
		r.normalise(predictions)
		return divergence(rows.Output, rows.Against(predictions))
	}
	switch {
	case len(students) == 0 || distance((*model.Model)(students[0].Model)) >= distance(before):
	case lesson == withTest:
		r.Updated = students[0].Model
	default:
		r.Refitted = students[0].Model
	}
	r.Labels, r.Blend.Holdout = nil, nil
	return nil
}
