package modelplot

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/plot"
	"github.com/netbreed/netbreed/internal/indices"
)

// A slice is a plane or a line through the space of inputs. Those that are not
// on its axes keep typical values.
type slice struct {
	*Plotter
	sample sample
	x, y   axis // y is zero on a line
}

func (pt *Plotter) slice() (*slice, error) {
	s := &slice{Plotter: pt, sample: pt.sample(pt.problem.Train, plot.MaxMarks)}
	columns, err := s.axisColumns()
	if err != nil {
		return nil, err
	}
	// The map of a large network is coarser, so that it takes no longer.
	// Encoding an input takes about as long as 200 products.
	const finest, coarsest, mostProducts, productsPerInput = 161, 25, 1e9, 200
	network := pt.model.Network
	nodes := min(mostProducts/(network.Parameters()+productsPerInput*network.Inputs()), mostValues/max(network.Outputs(), len(network.Experts)))
	steps := max(coarsest, min(int(math.Sqrt(float64(nodes))), finest))
	s.x = newAxis(s.sample.table, columns[0], steps)
	if len(columns) > 1 {
		s.y = newAxis(s.sample.table, columns[1], steps)
	}
	return s, nil
}

// axisColumns returns the inputs for the axes: those named, or else the most
// important, or else numbers ahead of categories, which make a duller map.
func (s *slice) axisColumns() ([]int, error) {
	rank := make(map[string]int)
	for _, c := range s.sample.table.Columns {
		if c.Type == dataset.Category {
			rank[c.Name] = 1
		}
	}
	for i, important := range s.options.Importance {
		rank[important.Column] = i - len(s.options.Importance)
	}
	spare := indices.UpTo(len(s.inputs))
	slices.SortStableFunc(spare, func(a, b int) int { return cmp.Compare(rank[s.inputs[a]], rank[s.inputs[b]]) })

	columns := []int{-1, -1}
	for k, name := range []string{s.options.X, s.options.Y} {
		if name == "" {
			continue
		}
		j, err := lookUp("xy"[k:k+1], name, "an input", s.inputs)
		if err != nil {
			return nil, err
		}
		if j == columns[0] {
			return nil, fmt.Errorf("x and y both name %.80q; name two inputs, or leave one out", name)
		}
		columns[k], spare = j, slices.DeleteFunc(spare, func(other int) bool { return other == j })
	}
	for k := range columns {
		if columns[k] < 0 && len(spare) > 0 {
			columns[k], spare = spare[0], spare[1:]
		}
	}
	return slices.DeleteFunc(columns, func(j int) bool { return j < 0 }), nil
}

// evaluate returns a grid, row by row, of each of the values that read takes from a prediction.
func (s *slice) evaluate(ctx context.Context, read func(predictions *model.Prediction, i int) []float64) ([][]float64, error) {
	line := &dataset.Table{Rows: len(s.x.cells), Columns: slices.Clone(s.sample.table.Columns)}
	for j, c := range line.Columns {
		line.Columns[j].Values = slices.Repeat([]float32{typical(&c)}, line.Rows)
	}
	line.Columns[s.x.column].Values = s.x.cells
	var grids [][]float64
	for row := range max(len(s.y.cells), 1) {
		if len(s.y.cells) > 0 {
			line.Columns[s.y.column].Values = slices.Repeat(s.y.cells[row:row+1], line.Rows)
		}
		predictions, err := s.predict(ctx, line)
		if err != nil {
			return nil, err
		}
		for i := range line.Rows {
			values := read(predictions, i)
			if grids == nil {
				grids = make([][]float64, len(values))
			}
			for k, v := range values {
				grids[k] = append(grids[k], v)
			}
		}
	}
	return grids, nil
}

// points places the sample's rows on the axes, each with its value.
func (s *slice) points(values []float64) []plot.Point {
	points := make([]plot.Point, len(values))
	for i, v := range values {
		points[i] = plot.Point{X: s.x.rows[i], Z: v}
		if s.y.rows != nil {
			points[i].Y = s.y.rows[i]
		}
	}
	return points
}

func (s *slice) regions(title, share string, names []string, shares [][]float64, owners []float64) plot.Regions {
	y := s.y.Axis
	y.Label = cmp.Or(y.Label, share)
	return plot.Regions{Title: title, Note: s.note(), X: s.x.Axis, Y: y, Names: names, Shares: shares, Rows: s.points(owners)}
}

func (s *slice) note() string {
	note := "Points are the patterns"
	if s.model.Tabular() {
		note = "Points are training rows"
	}
	if len(s.inputs) > 2 {
		note += "; other inputs are typical"
	}
	return note
}
