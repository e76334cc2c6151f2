package export

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// measuredRows returns the most rows on which the loss is measured: fewer for a huge network.
func measuredRows(m *model.Model) int {
	const rows, values, multiplications = 2000, 1 << 22, 1 << 32
	return max(min(rows, values/(m.RawInputs()+m.Network.Outputs()), multiplications/m.Network.Size()), 1)
}

// quantisationError says how far m's answers move when its weights are rounded to int8.
func quantisationError(m *model.Model, sample *dataset.Table) ([]string, error) {
	if sample != nil {
		sample, _ = sample.Summarise(m.Inputs) // or nil, if it lacks the columns
	}
	m = withoutWindow(m)
	ctx, machine, coarse := context.Background(), compute.New(kernel.Best(), 1), rounded(m)
	predict := func(p *model.Predictor) (*model.Prediction, error) { return p.PredictRaw(ctx, syntheticRows(m)) }
	rows := "made-up rows, spread like the inputs"
	hasRows := m.Tabular() && sample != nil && sample.Rows > 0 && dataset.NewEncoder(m.Inputs).Bind(sample) == nil
	if hasRows {
		sample, rows = subsample(sample, measuredRows(m)), "rows of the table"
		predict = func(p *model.Predictor) (*model.Prediction, error) { return p.Predict(ctx, sample) }
	}
	before, errBefore := predict(model.NewPredictor(machine.Kernels, m))
	after, errAfter := predict(model.NewPredictor(machine.Kernels, coarse))
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return nil, fmt.Errorf("precision=int8 cannot hold this network: %w", err)
	}
	lines := append([]string{fmt.Sprintf("Loss from rounding the weights, measured on %d %s:", before.Rows, rows), ""}, compare(m, before, after)...)
	if !hasRows {
		return lines, nil
	}
	// A sample without the target has no error to state.
	exact, errBefore := m.Evaluate(ctx, machine, sample)
	if rough, errAfter := coarse.Evaluate(ctx, machine, sample); cmp.Or(errBefore, errAfter) == nil {
		measure := "RMSE"
		if exact.RMSE == nil {
			measure = "error rate"
		}
		lines = append(lines, fmt.Sprintf("\tthe %s is %.4g, against %.4g in float",
			measure, *cmp.Or(rough.RMSE, rough.ErrorRate), *cmp.Or(exact.RMSE, exact.ErrorRate)))
	}
	return lines, nil
}

// withoutWindow returns m with its summaries as plain columns, so that rows may be picked or made up one by one.
func withoutWindow(m *model.Model) *model.Model {
	plain := *m
	plain.Inputs = slices.Clone(m.Inputs)
	for i := range plain.Inputs {
		plain.Inputs[i].Window = dataset.Window{}
	}
	return &plain
}

// rounded returns m with the weights that its int8 export stands for.
func rounded(m *model.Model) *model.Model {
	c := describe(m)
	round := func(l *nn.Layer, depth int) { quantise(l, c.weightBytes(l, depth)).restore(l) }
	for _, expert := range c.network.Experts {
		for depth := range expert {
			round(&expert[depth], depth)
		}
	}
	if gate := c.network.Gate; gate != nil {
		round(gate, 0)
	}
	return &model.Model{Network: c.network, Inputs: m.Inputs, Outputs: m.Outputs}
}

func compare(m *model.Model, before, after *model.Prediction) []string {
	var sum, most float64
	for i, v := range before.Values {
		change := math.Abs(after.Values[i] - v)
		sum, most = sum+change, max(most, change)
	}
	lines := []string{fmt.Sprintf("\toutputs move by %.2g on average, and by %.2g at most", sum/float64(len(before.Values)), most)}
	if len(m.Classes()) == 0 {
		return lines
	}
	var changed int
	for i := range before.Rows {
		if before.Label(i) != after.Label(i) {
			changed++
		}
	}
	return append(lines, fmt.Sprintf("\tthe class changes in %s (%.2f%%)", count(changed, "row"), 100*float64(changed)/float64(before.Rows)))
}

// subsample returns at most so many rows of t, evenly spaced.
func subsample(t *dataset.Table, rows int) *dataset.Table {
	if t.Rows <= rows {
		return t
	}
	sampled := &dataset.Table{Columns: slices.Clone(t.Columns), Rows: rows}
	for j, column := range t.Columns {
		values := make([]float32, min(len(column.Values), rows))
		for i := range values {
			values[i] = column.Values[i*t.Rows/rows]
		}
		sampled.Columns[j].Values = values
	}
	return sampled
}

// syntheticRows returns raw rows that lie where m's encoding expects them; patterns lie within ±1.
func syntheticRows(m *model.Model) [][]float32 {
	rng, width := random.New(0), m.RawInputs()
	rows := make([][]float32, measuredRows(m))
	for i := range rows {
		rows[i] = make([]float32, width)
		for j := range rows[i] {
			if m.Tabular() {
				rows[i][j] = syntheticCell(rng, m.Inputs[j])
			} else {
				rows[i][j] = 2*rng.Float32() - 1
			}
		}
	}
	return rows
}

func syntheticCell(rng *rand.Rand, in dataset.Input) float32 {
	switch f := in.Features[0]; {
	case len(in.Categories) > 0:
		return float32(rng.IntN(len(in.Categories)))
	case f.Kind.Scaled():
		return f.Center + float32(rng.NormFloat64())/f.Scale
	case f.Kind == dataset.Curve:
		return f.Knots[rng.IntN(len(f.Knots))]
	}
	return in.Fill
}
