package problem

import (
	"context"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/diagnose"
	"github.com/netbreed/netbreed/engine/model"
)

// An Assessment is the scores of a finished network, and what to beware of in them.
type Assessment struct {
	// How good the network is, in plain words.
	Verdict string `json:"verdict,omitempty"`
	// The score on the rows that the network learnt from.
	Train *model.Score `json:"train,omitempty"`
	// The score on the validation rows; from before the refit, if the network was then trained on them too.
	Validation *model.Score `json:"validation,omitempty"`
	// The score on the test rows, which played no part in training or model selection.
	Test *model.Score `json:"test,omitempty"`
	// The score of always answering the mean or the commonest class: on the test
	// rows, or without any on the validation rows, or else on the training rows.
	Baseline *model.Score `json:"baseline,omitempty"`
	// The columns that the network reads, most important first.
	Importance []diagnose.Importance `json:"importance,omitempty"`
	// Reasons to distrust the scores. They do not repeat the problem's own warnings.
	Warnings []string `json:"-"`
}

// An Importance is the permutation importance of a column.
type Importance = diagnose.Importance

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
	e, scored := diagnose.Evidence{Model: mod, Columns: p.rawColumns(), Part: diagnose.Test, Score: a.Test}, p.Test
	if e.Score == nil {
		e.Part, e.Score, scored = diagnose.Validation, a.Validation, p.Validation
	}
	if e.Score == nil {
		e.Part, e.Score, scored = diagnose.Training, a.Train, learnt
	} else if len(scored) == 0 { // the score was cross-validated
		scored = learnt
	}
	err = m.For(ctx, 1, func(ctx context.Context, _ int) error {
		const scoredRows, learntRows = 1024, 2048
		e.Constant = p.meanTarget(learnt)
		if a.Baseline, err = p.scoreBaseline(e.Constant, learnt, scored); err != nil {
			return err
		}
		e.Baseline, e.Sample, e.Distinct = a.Baseline, p.Patterns(mod.Inputs, dataset.Sample(scored, scoredRows)), p.distinctShare(scored)
		e.Learnt = dataset.Sample(learnt, learntRows)
		e.Targets = p.targetsOf(e.Learnt).Targets
		report, err := e.Examine(ctx, m.Kernels)
		a.Verdict, a.Importance, a.Warnings = report.Verdict, report.Importance, report.Warnings
		return err
	})
	return a, err
}

// distinctShare returns the share of rows that are no duplicate of another of them, which shrinks the effective sample size.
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

// NoteLatest records that m, a finished network, was fine-tuned on every row
// after a was made: the verdict says so, and m's ranges cover the latest rows.
func (p *Problem) NoteLatest(a *Assessment, m *model.Model) {
	a.Verdict += " Once scored, it learnt from the test rows too, as they are the latest."
	m.Ranges = model.MeasureRanges(m.Inputs, p.table, slices.Concat(p.Train, p.Validation, p.Test))
}
