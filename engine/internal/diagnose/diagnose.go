// Package diagnose says how far a trained network and its score can be trusted:
// permutation importance, target leakage, significance against the baseline, and a verdict in plain words.
package diagnose

import (
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Part is the rows that a network is judged on.
type Part string

// The parts, from the best evidence to the worst.
const (
	Test       Part = "test"
	Validation Part = "validation"
	Training   Part = "training"
)

// Evidence is what is known of a network that was made from a table.
type Evidence struct {
	Model *model.Model

	Part            Part
	Score, Baseline *model.Score     // on those rows: the network's, and that of Constant
	Constant        []float32        // the best outputs that ignore the inputs
	Sample          dataset.Patterns // of those rows
	Distinct        float64          // the share of them that are no copy of another

	Columns []*dataset.Column // those that the network was allowed to read
	Learnt  []int32           // a sample of the rows that it learnt from
	Targets []float32         // theirs, encoded
}

// A Report is what the evidence shows.
type Report struct {
	Verdict    string
	Importance []Importance // most important first
	Warnings   []string
}

// Examine runs every check.
func (e *Evidence) Examine(ctx context.Context, k *kernel.Set) (r Report, err error) {
	predictor := nn.NewPredictor(k, e.Model.Network)
	if r.Importance, err = permutationImportance(ctx, predictor, e.Model, e.Sample); err != nil {
		return r, err
	}
	chance := e.withinChance(predictor)
	r.Verdict = e.verdict(chance)
	r.Warnings = slices.DeleteFunc([]string{e.chanceWarning(chance), e.missedWarning(), e.leakWarning(r.Importance)}, func(w string) bool { return w == "" })
	return r, nil
}
