package breed

import (
	"context"
)

// finish refits the leader on all rows, and prunes it rung by rung. The same is
// done on each fold, which tells each rung's error on rows that it has not seen.
// A table too large to search whole keeps its validation rows out instead.
func (r *Run) finish(ctx context.Context) error {
	left := r.workLeft(ctx)
	start, keep := r.refit(left)
	sizes, ladders := r.rungSizes(), []ladder{{lesson: r.lastLesson(start, keep), folds: upTo(len(r.Leader.Networks))}}
	judged := ladders
	if !r.holdsOut {
		for fold := range r.Leader.Networks {
			ladders = append(ladders, ladder{lesson: r.lesson(r.Leader.Start, fold, forLadder), folds: []int{fold}})
		}
		judged = ladders[1:]
	}
	work := min(r.ladderWork(), left-r.cost(start, len(r.learnable))) / float64(len(ladders))
	climb := func(ctx context.Context, i int) error {
		if i > 0 {
			return ladders[i].descend(ctx, r.Leader.Networks[i-1], sizes, work)
		}
		refitted, err := ladders[0].lesson.develop(ctx, start, keep)
		if failed(err) {
			return nil
		} else if err != nil {
			return err
		}
		return ladders[0].descend(ctx, refitted.Scored(), sizes, work)
	}
	if err := r.leaving(ctx, 0, func(ctx context.Context) error { return r.machine.For(ctx, len(ladders), climb) }); err != nil {
		return err
	}
	for _, l := range ladders {
		r.Spent.add(l.lesson.spent)
	}
	r.Stage = finished
	r.choose(ladders[0], judged)
	return nil
}

// refit returns the genome to train on all rows, and whether it keeps its weights.
// That is the leader's own training over again, or longer if it is still hungry.
// With too little time for that, it goes on from what the leader has learnt.
func (r *Run) refit(left float64) (g Genome, keep bool) {
	g, most := r.Leader.Start, 1.0
	if r.Hungry {
		most = max(2, 4*float64(*r.base.Training.Epochs)/float64(g.Recipe.Epochs))
	}
	length := min(most, max((left-r.ladderWork())/r.refitCost(), min(0.7*left/r.refitCost(), 1)))
	if keep = r.inherits(g); length < 0.7 || r.holdsOut {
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
