package problem

import (
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

// An Assessment is the scores of a finished network, and what to beware of in them.
type Assessment struct {
	// The score on the rows that the network learnt from.
	Train *model.Score `json:"train,omitempty"`
	// The score on the validation rows; from before the refit, if the network went on to learn from them.
	Validation *model.Score `json:"validation,omitempty"`
	// The score on the test rows, which steered nothing.
	Test *model.Score `json:"test,omitempty"`
	// The score of always answering the mean or the commonest class: on the test
	// rows, or without any on the validation rows, or else on the training rows.
	Baseline *model.Score `json:"baseline,omitempty"`
	// The columns that the network reads, most important first.
	Importance []Importance `json:"importance,omitempty"`
	// Reasons to distrust the scores. They do not repeat the problem's own warnings.
	Warnings []string `json:"-"`
}

// Assess scores a network that learnt from the training rows.
func (p *Problem) Assess(ctx context.Context, m *compute.Machine, mod *model.Model) (Assessment, error) {
	validation, err := p.Score(ctx, m, mod, p.Validation)
	if err != nil {
		return Assessment{}, err
	}
	return p.assess(ctx, m, mod, p.Train, validation)
}

// AssessRefit scores a network that learnt from the validation rows as well.
// Its validation score is the one given, from before it saw them, or nil.
func (p *Problem) AssessRefit(ctx context.Context, m *compute.Machine, mod *model.Model, validation *model.Score) (Assessment, error) {
	return p.assess(ctx, m, mod, slices.Concat(p.Train, p.Validation), validation)
}

func (p *Problem) assess(ctx context.Context, m *compute.Machine, mod *model.Model, learnt []int32, validation *model.Score) (a Assessment, err error) {
	a.Validation = validation
	if a.Train, err = p.Score(ctx, m, mod, learnt); err != nil || !p.Tabular() {
		return a, err
	}
	if a.Test, err = p.Score(ctx, m, mod, p.Test); err != nil {
		return a, err
	}
	judged, score := p.Test, a.Test
	if len(judged) == 0 {
		judged, score = p.Validation, a.Validation
	}
	if len(judged) == 0 {
		judged = p.Train
	}
	err = m.For(ctx, 1, func(ctx context.Context, _ int) error {
		const sampleRows = 1024
		guess := p.meanTarget(learnt)
		if a.Baseline, err = p.scoreGuess(guess, judged); err != nil {
			return err
		}
		probe := newProbe(m.Kernels, mod, p.Patterns(mod.Inputs, dataset.Sample(judged, sampleRows)))
		if a.Importance, err = probe.importance(ctx); err != nil {
			return err
		}
		warnings := []string{probe.chanceWarning(guess, score, a.Baseline), p.giveawayWarning(a.Importance), p.repeatWarning(learnt)}
		a.Warnings = slices.DeleteFunc(warnings, func(w string) bool { return w == "" })
		return nil
	})
	return a, err
}

// eachTarget calls visit with the encoded targets of each of rows.
func (p *Problem) eachTarget(rows []int32, visit func(target []float32)) {
	const chunk = 256
	width := p.OutputWidth()
	targets := make([]float32, chunk*width)
	for some := range slices.Chunk(rows, chunk) {
		p.targets.Encode(some, targets)
		for i := range some {
			visit(targets[i*width:][:width])
		}
	}
}

// meanTarget returns the best answer that ignores the inputs: the mean, or each class's share.
func (p *Problem) meanTarget(rows []int32) []float32 {
	sums := make([]float64, p.OutputWidth())
	p.eachTarget(rows, func(target []float32) {
		for j, y := range target {
			sums[j] += float64(y)
		}
	})
	mean := make([]float32, len(sums))
	for j, sum := range sums {
		mean[j] = float32(sum / float64(len(rows)))
	}
	return mean
}

func (p *Problem) scoreGuess(guess []float32, rows []int32) (*model.Score, error) {
	tally := model.NewTally(p.Outputs, len(guess))
	p.eachTarget(rows, func(target []float32) { tally.Add(guess, target) })
	return tally.Score()
}
