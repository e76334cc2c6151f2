package search

import (
	"context"
	"math"

	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/random"
)

// start trains the smallest shape on the labels, so that the run has an answer whenever it is stopped.
// That is the given network instead, if it is better.
func (r *Run) start(ctx context.Context) error {
	shapes, rows := studentShapes[len(studentShapes)-1:], r.source(withoutHoldout)
	first := r.newSeries(shapes, rows, r.stageWork(ctx, 1))[0]
	first.Rounds = 0
	students, err := r.train(ctx, []series{first})
	if len(students) > 0 {
		r.Interim = &students[0]
	}
	if given := r.givenStudent(); given != nil && (r.Interim == nil || given.Error < r.Interim.Error) {
		r.Interim = given
	}
	return err
}

// distil trains students of every size, and chooses among them.
func (r *Run) distil(ctx context.Context) error {
	rows := r.labelled(withoutHoldout, r.Labels)
	// A series may take half the work, so more than two slots gain nothing.
	all := r.newSeries(studentShapes, rows, r.stageWork(ctx, 2))
	warmStart := func(m *stored.Model, share float64) {
		all = append(all, series{Initial: m, Rounds: 1, Work: share * all[0].Work, Seed: random.Derive(r.config.Seed, forStudents, uint64(len(all)))})
		all[0].Work *= 1 - share
	}
	if given := r.given(); given != nil {
		warmStart((*stored.Model)(given), 0.5)
	}
	// A member that makes up much of the blend is most of the way to being its student.
	const leastWeight, mostShare = 0.25, 0.7
	if member := r.pooled(r.InterimSeed); member != nil && member.Weight >= leastWeight {
		warmStart(r.Interim.Model, min(member.Weight+leastWeight/2, mostShare))
	}
	students, err := r.train(ctx, all)
	if err != nil {
		return err
	}
	// Without a teacher, students may overfit where the first network or a member did not.
	if r.Interim != nil && (len(students) == 0 || r.Labels == nil) {
		students = append(students, r.score(r.Interim.Model, r.predictHoldout((*model.Model)(r.Interim.Model))))
	}
	maxError := math.Inf(1)
	if given := r.givenStudent(); given != nil {
		students, maxError = append(students, *given), given.Error
	}
	if len(students) == 0 {
		return genome.ErrTooBig
	}
	r.Students, r.Chosen, r.Interim, r.Labels = students, r.choose(students, maxError), nil, nil
	return nil
}
