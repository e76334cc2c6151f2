package problem

import (
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/diagnose"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/model"
)

// An Assessment is the scores of a finished network, and what to beware of in them.
type Assessment struct {
	// How good the network is, in plain words.
	Verdict string `json:"verdict,omitempty"`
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
	Importance []diagnose.Importance `json:"importance,omitempty"`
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
	if a.Train, err = p.Score(ctx, m, mod, learnt); err != nil {
		return a, err
	}
	if !p.Tabular() {
		a.Verdict = diagnose.PatternVerdict(a.Train)
		return a, nil
	}
	if a.Test, err = p.Score(ctx, m, mod, p.Test); err != nil {
		return a, err
	}
	e, judged := diagnose.Evidence{Model: mod, Columns: p.recorded(), Part: diagnose.Test, Score: a.Test}, p.Test
	if e.Score == nil {
		e.Part, e.Score, judged = diagnose.Validation, a.Validation, p.Validation
	}
	if e.Score == nil {
		e.Part, e.Score, judged = diagnose.Training, a.Train, learnt
	} else if len(judged) == 0 { // the score was cross-validated
		judged = learnt
	}
	err = m.For(ctx, 1, func(ctx context.Context, _ int) error {
		const judgedRows, learntRows = 1024, 2048
		e.Guess = p.meanTarget(learnt)
		if a.Baseline, err = p.scoreGuess(e.Guess, learnt, judged); err != nil {
			return err
		}
		e.Baseline, e.Sample, e.Distinct = a.Baseline, p.Patterns(mod.Inputs, dataset.Sample(judged, judgedRows)), p.distinctShare(judged)
		e.Learnt = dataset.Sample(learnt, learntRows)
		e.Targets = p.targetsOf(e.Learnt).Targets
		report, err := e.Examine(ctx, m.Kernels)
		a.Verdict, a.Importance, a.Warnings = report.Verdict, report.Importance, report.Warnings
		return err
	})
	return a, err
}

// distinctShare returns the share of rows that are no copy of another of them. Copies add no evidence.
func (p *Problem) distinctShare(rows []int32) float64 {
	if p.copies == nil {
		return 1
	}
	sets, distinct := map[float32]bool{}, 0
	for _, row := range rows {
		if set := p.copies[row]; !sets[set] {
			if distinct++; set >= 0 {
				sets[set] = true
			}
		}
	}
	return float64(distinct) / float64(len(rows))
}

// targetsOf returns the encoded targets of rows, with no predictions.
func (p *Problem) targetsOf(rows []int32) metric.Sample {
	s := metric.Sample{Width: p.OutputWidth(), Targets: make([]float32, len(rows)*p.OutputWidth()), Weights: p.targets.WeightsOf(rows)}
	p.targets.Encode(rows, s.Targets)
	return s
}

// guessed returns the targets of rows, with the same prediction for each.
func (p *Problem) guessed(guess []float32, rows []int32) metric.Sample {
	s := p.targetsOf(rows)
	s.Predictions = slices.Repeat(guess, len(rows))
	return s
}

const guessChunk = 256

// meanTarget returns the best outputs that ignore the inputs: the mean, or each class's share.
func (p *Problem) meanTarget(rows []int32) []float32 {
	sums := make([]float64, p.OutputWidth())
	var total float64
	for some := range slices.Chunk(rows, guessChunk) {
		s := p.targetsOf(some)
		total += s.TotalWeight()
		for i, y := range s.Targets {
			sums[i%s.Width] += s.Weight(i/s.Width) * float64(y)
		}
	}
	mean := make([]float32, len(sums))
	for j, sum := range sums {
		mean[j] = float32(sum / total)
	}
	return mean
}

// scoreGuess scores a constant on the judged rows. Smeared, one on a logarithmic scale is the plain mean.
func (p *Problem) scoreGuess(guess []float32, learnt, judged []int32) (*model.Score, error) {
	outputs := slices.Clone(p.Outputs)
	if outputs[0].Threshold = 0; p.logarithmic() {
		outputs = smeared(outputs, p.guessed(guess, learnt))
	}
	tally := model.NewTally(outputs, len(guess))
	tally.Expect(len(judged))
	for some := range slices.Chunk(judged, guessChunk) {
		s := p.guessed(guess, some)
		tally.AddWeighted(s.Predictions, s.Targets, s.Weights)
	}
	return tally.Score()
}
