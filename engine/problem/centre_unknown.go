package problem

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// placeUnknowns gives an unknown category about the mean prediction, and changes none for known ones.
//
// An unknown category sets its column's features to zero. Centring puts that origin at the mean of
// the known ones, but no training row lies there, so a nonlinear network may predict anything for it.
func (p *Problem) placeUnknowns(k *kernel.Set, m *model.Model) {
	const mostRows, fewestRows, mostWork = 256, 32, 1 << 26 // the work is in multiplications
	rows := min(mostWork/(m.Network.Size()*len(m.Inputs)), mostRows)
	if rows < fewestRows {
		return
	}
	m.Inputs = slices.Clone(m.Inputs)
	var s *originSearch
	start := 0
	for i, column := range model.ColumnsOf(m.Inputs, p.table) {
		in := &m.Inputs[i]
		if oneHot := p.featureShares(in, column) != nil; oneHot || p.embedsEveryRow(in, column) {
			if s == nil {
				s = newOriginSearch(k, m.Network.Clone(), p.Patterns(m.Inputs, dataset.Sample(p.Train, rows)))
			}
			if origin := s.best(start, in.Width()); oneHot {
				for _, l := range m.Network.FirstLayers() {
					centre(l, start, origin)
				}
			} else {
				shiftEmbedding(m.Network, in, start, origin)
			}
		}
		start += in.Width()
	}
}

// embedsEveryRow reports whether in is an embedding that no row learnt from reads at its origin.
func (p *Problem) embedsEveryRow(in *dataset.Input, column *dataset.Column) bool {
	if column.Holds != dataset.Category || slices.ContainsFunc(in.Features, func(f dataset.Feature) bool { return f.Kind != dataset.Embedding }) {
		return false
	}
	known := make(map[string]bool, len(in.Categories))
	for _, label := range in.Categories {
		known[label] = true
	}
	return column.Missing == 0 && !slices.ContainsFunc(frequent(column, slices.Concat(p.Train, p.Validation), 1), func(label string) bool { return !known[label] })
}

// shiftEmbedding measures the levels of in, whose features begin at start, from origin.
func shiftEmbedding(n *nn.Network, in *dataset.Input, start int, origin []float64) {
	in.Features = slices.Clone(in.Features)
	for i, shift := range origin {
		f := &in.Features[i]
		f.Levels = slices.Clone(f.Levels)
		for level := range f.Levels {
			f.Levels[level] -= float32(shift)
		}
		for _, l := range n.FirstLayers() {
			for node := range l.Biases {
				l.Biases[node] += float32(shift) * l.Row(node)[start+i]
			}
		}
	}
}

// An originSearch tries other values for a column's features, on some rows.
type originSearch struct {
	predictor *nn.Predictor
	rows      dataset.Patterns
	outputs   []float32 // for the rows as they are
}

func newOriginSearch(k *kernel.Set, n *nn.Network, rows dataset.Patterns) *originSearch {
	s := &originSearch{nn.NewPredictor(k, n), rows, make([]float32, len(rows.Y))}
	s.predictor.Predict(rows.X, s.outputs, nil)
	return s
}

// best returns values for so many features from start on, which leave the mean outputs about
// as they are. They lie on the way from zero to the features of the row that loses most at zero.
func (s *originSearch) best(start, width int) []float64 {
	const near, steps = 0.05, 20 // the tolerance, in deviations or probability, and the points of the line search
	best := make([]float64, width)
	losses, mean := s.try(start, best)
	lowest, furthest := dot(mean, mean), 0
	for row := range losses {
		if dot(losses[row], mean) > dot(losses[furthest], mean) {
			furthest = row
		}
	}
	for step := 1; step < steps && math.Sqrt(lowest) > near; step++ {
		origin := make([]float64, width)
		for i := range origin {
			origin[i] = float64(s.rows.X[furthest*s.rows.Inputs+start+i]) * float64(step) / steps
		}
		if _, mean = s.try(start, origin); dot(mean, mean) < lowest {
			best, lowest = origin, dot(mean, mean)
		}
	}
	return best
}

// try returns what the outputs of each row lose if its features from start on are values, and the mean of that.
func (s *originSearch) try(start int, values []float64) (losses [][]float64, mean []float64) {
	x, outputs, width := slices.Clone(s.rows.X), make([]float32, len(s.outputs)), s.rows.Outputs
	for row := range slices.Chunk(x, s.rows.Inputs) {
		for i, v := range values {
			row[start+i] = float32(v)
		}
	}
	s.predictor.Predict(x, outputs, nil)
	all, mean := make([]float64, len(outputs)), make([]float64, width)
	for i := range all {
		all[i] = float64(s.outputs[i] - outputs[i])
		mean[i%width] += all[i] / float64(s.rows.Len())
	}
	return slices.Collect(slices.Chunk(all, width)), mean
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}
