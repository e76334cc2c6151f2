package breed

import (
	"context"

	"github.com/netbreed/netbreed/internal/indices"
)

// finish refits the leader on all rows, and prunes it rung by rung. The same is
// done on each fold, which tells each rung's error on rows that it has not seen.
// A table too large to search whole keeps its validation rows out instead.
func (r *Run) finish(ctx context.Context) error {
	left := r.workLeft(ctx)
	start, keep := r.refit(left)
	ladders, judged := r.ladders(r.lastLesson(start, keep))
	refitted, sizes := &ladders[0], r.rungSizes()
	work := min(r.ladderWork(), left-r.cost(start, len(r.learnable))) / float64(len(ladders))
	descend := func(ctx context.Context, i int) error {
		if i > 0 {
			return ladders[i].descend(ctx, r.Leader.Networks[i-1], sizes, work)
		}
		g, err := refitted.lesson.develop(ctx, start, keep)
		if err != nil {
			return fatal(err)
		}
		return refitted.descend(ctx, g.Scored(), sizes, work)
	}
	err := r.leaving(ctx, 0, func(ctx context.Context) error { return r.machine.For(ctx, len(ladders), descend) })
	if err != nil {
		return err
	}
	for _, l := range ladders {
		r.Spent.add(l.lesson.spent)
	}
	r.choose(*refitted, judged)
	if err := r.assemble(ctx, start, keep, *refitted); err != nil {
		return err
	}
	r.Stage = finished
	return nil
}

// ladders returns the ladder of the last lesson followed by those of the folds,
// and which of them are judged on rows that they have not learnt from.
func (r *Run) ladders(last *lesson) (all, judged []ladder) {
	all = []ladder{{lesson: last, folds: indices.UpTo(len(r.Leader.Networks))}}
	if r.holdsOut {
		return all, all
	}
	for fold := range r.Leader.Networks {
		all = append(all, ladder{lesson: r.lesson(r.Leader.Start, fold, forLadder), folds: []int{fold}})
	}
	return all, all[1:]
}

// refit returns the genome to train on all rows, and whether it keeps its weights.
// That is the leader's own training over again, or longer if it is still hungry.
// With too little time for that, it goes on from what the leader has learnt.
func (r *Run) refit(left float64) (g Genome, keep bool) {
	const shortestAfresh = 0.7
	length := r.refitLength(left)
	g, keep = r.Leader.Start, r.inherits(r.Leader.Start)
	if length < shortestAfresh || r.holdsOut {
		g, keep = r.Leader.Tried, true
	}
	if r.config.Training.Epochs == nil {
		g.Recipe.Epochs = max(1, int(length*float64(g.Recipe.Epochs)))
	}
	if r.holdsOut {
		g.Recipe = r.relax(g.Recipe, float64(len(r.folds[0].Train))/float64(len(r.learnable)))
	}
	return g, keep
}

// refitLength returns the refit's epochs as a multiple of the leader's, given the work left.
func (r *Run) refitLength(left float64) float64 {
	const (
		hungryOwn     = 2   // a hungry leader wants so many times its own epochs,
		hungryDefault = 4   // or so many times the default, if that is more
		claim         = 0.7 // the share of the work that a refit of plain length may take before the ladders
	)
	wanted := 1.0
	if r.Hungry {
		wanted = max(hungryOwn, hungryDefault*float64(*r.base.Training.Epochs)/float64(r.Leader.Start.Recipe.Epochs))
	}
	spare := (left - r.ladderWork()) / r.refitCost()
	claimed := min(claim*left/r.refitCost(), 1)
	return min(wanted, max(spare, claimed))
}

// lastLesson returns the lesson of g's recipe on all rows.
func (r *Run) lastLesson(g Genome, keep bool) *lesson {
	l := r.lesson(g, 0, forRefit)
	if !keep {
		l.view = r.view(g.Recipe.Encoding, allFolds)
	}
	if len(r.rows) == len(r.learnable) && !r.holdsOut {
		l.data = l.view.data()
	} else {
		l.data = r.encode(l.view, r.learnable)
	}
	return l
}
