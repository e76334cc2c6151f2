package search

import (
	"context"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/random"
)

// replicas is how many cores the last fine-tuning can use. It is fixed, since the result depends on it.
const replicas = 2

// refit fine-tunes the answer on the present transfer set. It stays as it was unless that
// brings it nearer to the teacher or, when going on from a network, to the real targets.
func (r *Run) refit(ctx context.Context) error {
	set, before, work := r.Stage.transferSet(), r.Best(), r.stageWork(ctx, 1)
	if r.Labels == nil {
		const epochs, batch = 8, 64 // few, since nothing would stop it from overfitting the real targets
		rows := r.source(set).Len()
		work = min(work, cost.Encoding(rows, len(before.Inputs))+epochs*cost.Of(before).Epoch(rows, batch))
	}
	initial := r.source(set).Extend(before, r.source(set-1))
	if gate := initial.Network.Gate; gate != nil && gate.Inputs > before.Network.Gate.Inputs {
		r.config.Base.Modular.Restrict(gate, initial.Inputs)
	}
	students, err := r.train(ctx, []series{{Initial: (*stored.Model)(initial), Work: work, Replicas: replicas, Seed: random.Derive(r.config.Seed, forStudents, uint64(r.Stage))}})
	if err != nil {
		return err
	}
	const comparedRows = 4000
	rows := r.labelled(set, r.Labels)
	if r.given() != nil {
		rows = r.source(set) // the teacher may know less than the network that was given
	}
	rows = rows.Subsample(comparedRows)
	distance := func(m *model.Model) float64 { return divergence(rows.Output, rows.Against(r.predict(rows, m))) }
	switch {
	case len(students) == 0 || distance((*model.Model)(students[0].Model)) >= distance(before):
	case set == withTest:
		r.Updated = students[0].Model
	default:
		r.Refitted = students[0].Model
	}
	r.Labels, r.Blend.Holdout = nil, nil
	r.cached.drop()
	return nil
}
