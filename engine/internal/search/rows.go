package search

import (
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/indices"
)

// rows is how a run divides the rows that it may learn from.
type rows struct {
	all    *problem.Sample // what the answer learns from before it is tested
	latest *problem.Sample // the same with the test rows, if they are the latest; else nil
	folds  []fold
	// validated is the validation rows of all folds, one fold after another.
	validated *problem.Sample
	metric    metric.Metric // that selects among predictions for those
}

// A fold is one round of cross-validation. The first one's validation rows are the holdout.
type fold struct{ train, validation *problem.Sample }

func (r *Run) divide() *rows {
	p := r.problem
	learnable := indices.Merge(p.Train, p.Validation)
	searched := p.Sample(dataset.Sample(learnable, r.plan.searchRows))
	folds := r.folds(searched.Rows)
	d := &rows{all: p.Sample(dataset.Sample(learnable, r.plan.refitRows)), metric: p.Metric()}
	if r.plan.shares[updating] > 0 {
		d.latest = p.Sample(dataset.Sample(indices.Merge(learnable, p.Test), r.plan.refitRows))
	}
	var validated []int32
	for _, f := range folds[:min(len(folds), r.plan.folds)] {
		d.folds = append(d.folds, fold{searched.Subset(f.Train), searched.Subset(f.Validation)})
		validated = append(validated, f.Validation...)
	}
	d.validated = searched.Subset(validated)
	if d.metric == nil {
		d.metric = lossOf(d.all)
	}
	return d
}

// folds divides rows for cross-validation, as positions in them.
func (r *Run) folds(rows []int32) []problem.Fold {
	p := r.problem
	var folds []problem.Fold
	if learnt, others := partition(rows, p.Learnt); len(learnt) > 0 && r.validatesStart() {
		// Rows that the given network has learnt would flatter it, so they only ever train.
		folds = p.Folds(indices.Pick(rows, 1, others), max(foldCount*len(others)/len(rows), 2), r.config.Seed)
		for i, f := range folds {
			folds[i] = problem.Fold{
				Train:      indices.Merge(learnt, indices.Pick(others, 1, f.Train)),
				Validation: indices.Pick(others, 1, f.Validation),
			}
		}
	} else if r.plan.folds == 1 && len(p.Validation) > 0 {
		validation, train := partition(rows, p.Validation)
		folds = []problem.Fold{{Train: train, Validation: validation}}
	} else {
		folds = p.Folds(rows, foldCount, r.config.Seed)
	}
	slices.Reverse(folds) // in time, the last fold has the most to learn from

	if len(folds) == 0 || len(folds[0].Validation) == 0 || len(folds[0].Train) == 0 { // too few rows to hold any out
		all := indices.UpTo(int32(len(rows)))
		return []problem.Fold{{Train: all, Validation: all}}
	}
	return folds
}

// partition returns the positions of the rows that are in a sorted set, and of the others.
func partition(rows, set []int32) (in, out []int32) {
	for i, row := range rows {
		if _, found := slices.BinarySearch(set, row); found {
			in = append(in, int32(i))
		} else {
			out = append(out, int32(i))
		}
	}
	return in, out
}

func (d *rows) holdout() *problem.Sample { return d.folds[0].validation }

// held reports whether the holdout is apart from the rows that students first learn from.
func (d *rows) held() bool { return !slices.Equal(d.folds[0].train.Rows, d.holdout().Rows) }
