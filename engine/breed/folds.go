package breed

import (
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/indices"
)

// divide chooses the rows that members are compared on, and their folds.
func (r *Run) divide() {
	p := r.problem
	r.learnable, r.rows, r.folds = p.Train, p.Train, []problem.Fold{{}}
	if !r.validates {
		return
	}
	r.learnable = slices.Concat(p.Train, p.Validation)
	most := r.effort.folds
	if r.config.Start != nil {
		most = 1 // only then can its weights go on
	}
	if most == 1 && len(p.Validation) > 0 {
		r.keepSplit()
		return
	}
	r.rows = dataset.Sample(slices.Sorted(slices.Values(r.learnable)), searchRows(p))
	if folds := p.Folds(r.rows, r.effort.parts, r.config.Seed); len(folds) > 0 {
		slices.Reverse(folds) // in time, the last fold has the most to learn from
		r.folds = folds[:min(len(folds), most)]
	}
}

// keepSplit makes a sample of the problem's training and validation rows the only fold.
func (r *Run) keepSplit() {
	p := r.problem
	validation := dataset.Sample(p.Validation, searchRows(p)/4)
	train := dataset.Sample(p.Train, searchRows(p)-len(validation))
	r.holdsOut = len(train) < len(p.Train)/2
	if r.holdsOut {
		r.learnable = p.Train
	}
	r.rows = slices.Concat(train, validation)
	positions := indices.UpTo(int32(len(r.rows)))
	r.folds = []problem.Fold{{Train: positions[:len(train)], Validation: positions[len(train):]}}
}

// fittedRows returns the problem's rows that the encoding of a fold, or of allFolds, is fitted on.
func (r *Run) fittedRows(fold int) []int32 {
	if len(r.folds) == 1 {
		fold = 0
	}
	if fold == allFolds || r.folds[fold].Train == nil {
		return r.learnable
	}
	rows := make([]int32, len(r.folds[fold].Train))
	for i, position := range r.folds[fold].Train {
		rows[i] = r.rows[position]
	}
	return rows
}

// count returns how many of the search's rows some positions stand for.
func (r *Run) count(positions []int32) int {
	if positions == nil {
		return len(r.rows)
	}
	return len(positions)
}

// meanError turns the squared errors of the first folds into a score's error.
func (r *Run) meanError(folds []float64) float64 {
	var sum, rows float64
	for i, squares := range folds {
		sum += squares
		rows += float64(r.count(r.folds[i].Validation))
	}
	if !r.problem.Tabular() {
		return sum
	}
	return sum / rows
}
