package model

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/metric"
)

// Scoring says how a table is scored, where that differs from how the model was made.
type Scoring struct {
	Targets  []string // the columns to score against
	Weight   string   // a column of row weights
	Positive string   // of two classes, the one that is looked for
	Metric   string   // as in the job's spec; it must suit the model, and does not change the score
}

// Evaluate scores m on the rows of t that have a target. Targets names the
// columns to score against, where they are not named like m's outputs. A class
// that m has never seen counts as an error.
func (m *Model) Evaluate(ctx context.Context, machine *compute.Machine, t *dataset.Table, targets ...string) (*Score, error) {
	return m.EvaluateWith(ctx, machine, t, Scoring{Targets: targets})
}

// EvaluateWith is [Model.Evaluate] with every choice.
func (m *Model) EvaluateWith(ctx context.Context, machine *compute.Machine, t *dataset.Table, s Scoring) (*Score, error) {
	if !m.Tabular() {
		return nil, errNoColumns
	}
	if len(s.Targets) > 0 && len(s.Targets) != len(m.Outputs) {
		return nil, fmt.Errorf("data.target names %d columns, but the network predicts %d", len(s.Targets), len(m.Outputs))
	}
	if err := m.checkMetric(s.Metric); err != nil {
		return nil, err
	}
	scored := *m
	scored.Outputs = slices.Clone(m.Outputs)
	if o := &scored.Outputs[0]; s.Positive != "" && s.Positive != o.Positive {
		if o.Positive = s.Positive; o.Threshold > 0 { // the same decision, seen from the other class
			o.Threshold = max(1-o.Threshold, Floor)
		}
		if err := o.Validate(); err != nil {
			return nil, fmt.Errorf("data.%w", err)
		}
	}
	outputs := slices.Clone(m.Outputs)
	for i, name := range s.Targets {
		outputs[i].Name = name
	}
	bound, err := dataset.NewTargets(outputs, t)
	if err != nil {
		return nil, err
	}
	rows := bound.Known()
	if s.Weight != "" {
		column, err := t.Column(s.Weight)
		if err != nil {
			return nil, fmt.Errorf("data.weight: %w", err)
		}
		if bound.Weights, rows, err = dataset.Weigh(column, rows); err != nil {
			return nil, err
		}
	}
	if t, err = t.Summarise(m.Inputs); err != nil {
		return nil, err
	}
	return scored.ScoreRows(ctx, machine, t, bound, rows)
}

func (m *Model) checkMetric(name string) (err error) {
	switch {
	case name == "":
	case m.Numeric():
		_, err = metric.Choose(name, "regression", metric.ForNumbers)
	default:
		_, err = metric.Choose(name, "classification", metric.ForClasses)
	}
	return err
}

// ScoreRows scores m on the given rows of t, against targets made for m's outputs.
// It encodes a few rows at a time.
func (m *Model) ScoreRows(ctx context.Context, machine *compute.Machine, t *dataset.Table, targets *dataset.Targets, rows []int32) (*Score, error) {
	return m.score(ctx, machine, len(rows), func(p *Predictor) (batcher, error) {
		return func(start, end int, want []float32) (inputs, weights []float32) {
			targets.Encode(rows[start:end], want)
			return p.encode(rows[start:end]), targets.WeightsOf(rows[start:end])
		}, p.encoder.Bind(t)
	})
}

// ScorePatterns scores m, which must not be tabular, on patterns.
func (m *Model) ScorePatterns(ctx context.Context, machine *compute.Machine, patterns dataset.Patterns) (*Score, error) {
	if m.Tabular() {
		return nil, errors.New("this network was made from a table; score it on a dataset with the same columns")
	}
	if patterns.Inputs != m.Network.Inputs() || patterns.Outputs != m.Network.Outputs() {
		return nil, fmt.Errorf("the patterns have %d inputs and %d targets, but the network has %d inputs and %d outputs",
			patterns.Inputs, patterns.Outputs, m.Network.Inputs(), m.Network.Outputs())
	}
	return m.score(ctx, machine, patterns.Len(), func(p *Predictor) (batcher, error) {
		return func(start, end int, want []float32) (inputs, weights []float32) {
			p.inputs = p.inputs[:0]
			for i := start; i < end; i++ {
				p.inputs = append(p.inputs, patterns.Input(i)...)
				copy(want[(i-start)*patterns.Outputs:], patterns.Target(i))
			}
			return p.inputs, nil
		}, nil
	})
}

// A batcher returns the network's inputs for rows start to end and any weights, and puts their targets in want.
type batcher func(start, end int, want []float32) (inputs, weights []float32)

// score tallies fixed blocks of rows in parallel, and merges them in order.
func (m *Model) score(ctx context.Context, machine *compute.Machine, rows int, open func(*Predictor) (batcher, error)) (*Score, error) {
	const block = 1 << 13
	if rows == 0 {
		return nil, errors.New("no row has a target to score against")
	}
	width := m.Network.Outputs()
	tallies := make([]*Tally, (rows+block-1)/block)
	err := machine.For(ctx, len(tallies), func(ctx context.Context, i int) error {
		p := NewPredictor(machine.Kernels, m)
		batch, err := open(p)
		if err != nil {
			return err
		}
		tallies[i] = NewTally(m.Outputs, width)
		tallies[i].Expect(rows)
		got, want := make([]float32, min(p.chunk, rows)*width), make([]float32, min(p.chunk, rows)*width)
		for start, last := i*block, min((i+1)*block, rows); start < last; start += p.chunk {
			if err := compute.Yield(ctx); err != nil {
				return err
			}
			end := min(start+p.chunk, last)
			size := (end - start) * width
			inputs, weights := batch(start, end, want)
			p.network.Predict(inputs, got[:size], nil)
			tallies[i].Add(got[:size], want[:size], weights)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, tally := range tallies[1:] {
		tallies[0].merge(tally)
	}
	return tallies[0].Score()
}
