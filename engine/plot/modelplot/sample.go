package modelplot

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/internal/indices"
	"github.com/netbreed/netbreed/internal/spelling"
)

// mostValues bounds the memory of a sample and of a map.
const mostValues = 1 << 22

// A sample is some rows of the problem.
type sample struct {
	table   *dataset.Table // a column for each input, in order
	actual  []float64      // each row's class, or its value of the target shown
	weights []float32      // nil if all count alike
}

// sample returns up to limit of rows, and fewer if they are very wide.
func (pt *Plotter) sample(rows []int32, limit int) sample {
	rows = dataset.Sample(rows, min(limit, 1+mostValues/(pt.model.Network.Inputs()+pt.model.Network.Outputs())))
	patterns := pt.problem.Patterns(pt.model.Inputs, rows)
	s := sample{&dataset.Table{Rows: len(rows)}, make([]float64, len(rows)), indices.Pick(pt.problem.Weights(), 1, rows)}
	for j, name := range pt.inputs {
		column, values := dataset.Column{Name: name, Type: dataset.Number}, make([]float32, len(rows))
		if pt.model.Tabular() {
			whole, _ := pt.problem.Table().Column(name) // Adopt found it
			column = *whole
			for i, row := range rows {
				values[i] = whole.Values[row]
			}
		} else {
			for i := range rows {
				values[i] = patterns.Input(i)[j]
			}
		}
		column.Values = values
		s.table.Columns = append(s.table.Columns, column)
	}
	for i := range rows {
		s.actual[i] = pt.decide(widen(patterns.Target(i)))
		if pt.model.Numeric() {
			s.actual[i] = pt.model.Outputs[pt.target].Target(float32(s.actual[i]))
		}
	}
	return s
}

// predict answers for a table with a column for each input.
func (pt *Plotter) predict(ctx context.Context, t *dataset.Table) (*model.Prediction, error) {
	if pt.model.Tabular() {
		return pt.predictor.Predict(ctx, t)
	}
	rows := make([][]float32, t.Rows)
	for i := range rows {
		rows[i] = make([]float32, len(t.Columns))
		for j := range t.Columns {
			rows[i][j] = t.Columns[j].Values[i]
		}
	}
	return pt.predictor.PredictRaw(ctx, rows)
}

// lookUp returns the place among names of the one that an option gave, in any letter case.
func lookUp(option, name, role string, names []string) (int, error) {
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
	if i < 0 {
		return 0, fmt.Errorf("%s=%.80q is not %s of the network; %s", option, name, role, spelling.Hint(name, names))
	}
	return i, nil
}

func numbered(prefix string, first, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(prefix, first+i)
	}
	return names
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, v := range values {
		wide[i] = float64(v)
	}
	return wide
}
