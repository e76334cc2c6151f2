// Package problem holds the data of a job, split and ready to encode.
//
// [FromTable] decides which columns are inputs and which are targets, and
// divides the rows. A search then asks for inputs fitted under an encoding,
// for patterns to train on and for folds, and at the end to finish its network
// and for an [Assessment].
// Nothing changes a [Problem], so goroutines may share one.
package problem

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/internal/indices"
)

// Addresses of this package's random streams.
const (
	splitStream uint64 = 0x9b01 + iota
	foldStream
	pilotStream
)

// sampleRows bounds the rows that a choice is worked out from.
const sampleRows = 4096

// A Problem is what a network is to learn, and the rows it may learn it from.
type Problem struct {
	// Train, Validation and Test are rows of the table, in order. Patterns are all in Train.
	Train, Validation, Test []int32
	// Learnt are those of Train and Validation that a warm start is known to have been trained on, in order.
	Learnt []int32
	// Unvalidated says that the warm start was trained without validation rows, and so may overfit.
	Unvalidated bool
	// Outputs describe the targets, scaled by the training rows. Nil for patterns.
	Outputs []dataset.Output
	// Warnings say what was assumed or left out.
	Warnings []string

	table    *dataset.Table
	columns  []*dataset.Column // those that may be inputs
	inputs   []dataset.Input   // the same, fitted on Train
	excluded map[string]bool   // the names of those that the options rule out
	targets  *dataset.Targets
	splitter dataset.Splitter
	copies   []float32 // groups that stay whole in the test split alone
	patterns dataset.Patterns
	windowing

	series     [][]int32           // the rows of each, while p is being built with a window
	start      *WarmStart          // while p is being built
	past       map[string][]string // by column, the categories of the warm start's table
	userMetric metric.Metric
	weights    []float32
}

// FromPatterns returns the problem of fitting patterns exactly as they are.
func FromPatterns(patterns dataset.Patterns) *Problem {
	return &Problem{patterns: patterns, Train: indices.UpTo(int32(patterns.Len()))}
}

// FromTable returns the problem that o sets on t, and fills in o's defaults.
func FromTable(t *dataset.Table, o *Options, seed uint64) (*Problem, error) {
	return Continue(t, o, seed, nil)
}

// Continue is [FromTable] with a warm start, which may be nil. Its task and
// split carry over, and the test rows are ones that it was not trained on.
func Continue(t *dataset.Table, o *Options, seed uint64, start *WarmStart) (*Problem, error) {
	p := &Problem{table: &dataset.Table{Columns: slices.Clone(t.Columns), Rows: t.Rows}}
	if start != nil && start.Model.Tabular() {
		p.start = start
		start.inheritOptions(o, t)
	}
	targets, rows, err := p.resolveTargets(o)
	if err != nil {
		return nil, err
	}
	if err := p.resolveWindow(o); err != nil {
		return nil, err
	}
	inferred, split := o.infersSplit(), p.split
	if o.Window != nil {
		split = p.splitWindows
	}
	if err := split(o, targets[0], rows, random.New(seed, splitStream)); err != nil {
		return nil, err
	}
	if err := p.summarise(o); err != nil {
		return nil, err
	}
	if err := p.resolveInputs(o); err != nil {
		return nil, err
	}
	if err := p.resolveOutputs(o, targets); err != nil {
		return nil, err
	}
	if inferred && p.dropUselessClock(o) {
		if err := p.resolveInputs(o); err != nil {
			return nil, err
		}
	}
	if inferred && o.Window == nil && p.start == nil {
		p.suggestWindow(o)
	}
	p.warnOfConstantColumns()
	p.series = nil
	if p.start != nil {
		p.past = p.start.labels()
		p.start = nil // and with it the earlier table
	}
	return p, nil
}

// Adopt returns p with the classes or scaling of m, so that m can be scored
// or fine-tuned on it. It reports why, if m does not fit p.
func (p *Problem) Adopt(m *model.Model) (*Problem, error) {
	switch {
	case p.Tabular() && !m.Tabular():
		return nil, errors.New("the network takes patterns, but data is a table; give data.inputs and data.targets")
	case !p.Tabular() && m.Tabular():
		return nil, errors.New("the network was made from a table, but data is patterns; give a dataset with the same columns")
	case !p.Tabular() && (m.Network.Inputs() != p.patterns.Inputs || m.Network.Outputs() != p.patterns.Outputs):
		return nil, fmt.Errorf("the network has %d inputs and %d outputs, but the patterns have %d and %d",
			m.Network.Inputs(), m.Network.Outputs(), p.patterns.Inputs, p.patterns.Outputs)
	case !p.Tabular():
		return p, nil
	}
	if err := p.checkInputs(m.Inputs); err != nil {
		return nil, err
	}
	outputs, err := p.adoptOutputs(m)
	if err != nil {
		return nil, err
	}
	adopted := *p
	return &adopted, adopted.setOutputs(outputs)
}

// Tabular reports whether p comes from a table.
func (p *Problem) Tabular() bool { return p.table != nil }

// Timed reports whether the rows are split by time, with the latest held out.
func (p *Problem) Timed() bool { return p.splitter.Times != nil }

// TestsLatest reports whether the test rows are the latest. A network is then fine-tuned on them once it is scored.
func (p *Problem) TestsLatest() bool { return p.Timed() && len(p.Test) > 0 }

// Classes returns how many classes there are: 0 for numbers, labels and patterns.
func (p *Problem) Classes() int {
	if !p.Tabular() {
		return 0
	}
	return len(p.Outputs[0].Classes)
}

// Multilabel reports whether the targets are yes-or-no labels. The outputs are
// then independent sigmoids, with targets of 0 or 1.
func (p *Problem) Multilabel() bool { return p.Tabular() && len(p.Outputs[0].Labels) > 0 }

// OutputWidth returns how many outputs a network needs.
func (p *Problem) OutputWidth() int {
	if !p.Tabular() {
		return p.patterns.Outputs
	}
	return dataset.OutputWidth(p.Outputs)
}

// InputWidth returns about the most network inputs that e gives. It costs no fit.
func (p *Problem) InputWidth(e dataset.Encoding) int {
	width := p.patterns.Inputs + dataset.Width(p.inputs)
	for _, in := range p.inputs {
		if in.Type == dataset.Number {
			width += e.Bins()
		}
	}
	return width
}

// Memory returns about how many bytes p holds, its table included.
func (p *Problem) Memory() int64 {
	if !p.Tabular() {
		return 4 * int64(len(p.patterns.X)+len(p.patterns.Y))
	}
	const ownColumns = 3 // the split, the strata, and the classes
	return 4 * int64(p.table.Rows) * int64(len(p.table.Columns)+ownColumns)
}

// Table returns p's table, with a target of classes as a category. Nil for patterns.
func (p *Problem) Table() *dataset.Table { return p.table }

// Fit returns the inputs under e, fitted on those rows alone. Nil for patterns.
func (p *Problem) Fit(e dataset.Encoding, rows []int32) []dataset.Input {
	if !p.Tabular() {
		return nil
	}
	inputs := p.setWindows(dataset.Fit(p.columns, e, rows))
	if len(inputs) == 0 {
		return p.inputs // a network needs an input, even where nothing varies
	}
	if e == dataset.Cuts {
		rows = dataset.Sample(rows, min(dataset.CutRows, 5*dataset.CutRows/p.OutputWidth()))
		targets := make([]float32, len(rows)*p.OutputWidth())
		p.targets.Encode(rows, targets)
		dataset.AddCuts(inputs, p.table, rows, targets)
	}
	return inputs
}

// Patterns encodes rows: pattern i is rows[i]. The inputs must come from
// [Problem.Fit], or from a model that [Problem.Adopt] accepted.
func (p *Problem) Patterns(inputs []dataset.Input, rows []int32) dataset.Patterns {
	if !p.Tabular() {
		if p.patterns.Rows == nil && slices.Equal(rows, p.Train) {
			return p.patterns
		}
		return p.patterns.Subset(rows)
	}
	encoder := dataset.NewEncoder(inputs)
	if err := encoder.Bind(p.table); err != nil {
		panic(err)
	}
	patterns := dataset.Patterns{Inputs: dataset.Width(inputs), Outputs: p.OutputWidth()}
	patterns.X, patterns.Y = make([]float32, len(rows)*patterns.Inputs), make([]float32, len(rows)*patterns.Outputs)
	encoder.Encode(rows, patterns.X)
	p.targets.Encode(rows, patterns.Y)
	return patterns
}

// A Fold is one round of cross-validation, as positions in the rows that were divided.
type Fold = dataset.Fold

// Folds divides rows as the table was divided: stratified, in whole groups, or
// forward in time. It returns fewer than k folds, or none, if rows cannot fill them.
func (p *Problem) Folds(rows []int32, k int, seed uint64) []Fold {
	return p.splitter.Folds(random.New(seed, foldStream), rows, k)
}

// HeldOut returns the test rows, or else the validation rows, or else the training rows, and what they are called.
func (p *Problem) HeldOut() (rows []int32, noun string) {
	switch {
	case !p.Tabular():
		return p.Train, "patterns"
	case len(p.Test) > 0:
		return p.Test, "test rows"
	case len(p.Validation) > 0:
		return p.Validation, "validation rows"
	}
	return p.Train, "training rows"
}

// Score scores mod on rows, without encoding them all at once. With no rows, it is nil.
func (p *Problem) Score(ctx context.Context, m *compute.Machine, mod *model.Model, rows []int32) (*model.Score, error) {
	switch {
	case len(rows) == 0:
		return nil, nil
	case !p.Tabular():
		return mod.ScorePatterns(ctx, m, p.Patterns(nil, rows))
	}
	return mod.ScoreRows(ctx, m, p.table, p.targets, rows)
}

func (p *Problem) warnf(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// column finds the column that a field of the data section names.
func (p *Problem) column(field, name string) (*dataset.Column, error) {
	column, err := p.table.Column(name)
	if err != nil {
		return nil, fmt.Errorf("data.%s: %w", field, err)
	}
	return column, nil
}

// quoted lists the first few names, for a message.
func quoted(names []string) string {
	const most = 8
	if len(names) > most {
		return fmt.Sprint(quoted(names[:most]), " and ", len(names)-most, " more")
	}
	items := make([]string, len(names))
	for i, name := range names {
		items[i] = fmt.Sprintf("%.80q", name)
	}
	return strings.Join(items, ", ")
}
