package prune

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/internal/indices"
)

// Model returns a copy of a tabular model with at most the given number of
// parameters, or as few as MinNodes allows. The categories of its embeddings and
// the knots of its curves compete with the connections, on the evidence of some rows of t.
func (p Pruner) Model(m *model.Model, t *dataset.Table, rows []int32, parameters int) (*model.Model, error) {
	const spreadValues, countedRows = 1 << 19, 20_000
	var err error
	if p.Spread, err = dataset.Deviations(m.Inputs, t, dataset.Sample(rows, min(max(spreadValues/m.Network.Inputs(), 256), 2048))); err != nil {
		return nil, err
	}
	data, err := dataset.Index(m.Inputs, t, dataset.Sample(rows, countedRows))
	if err != nil {
		return nil, err
	}
	stage := newInputStage(m.Inputs, data.Lookups)
	network, threshold := p.to(m.Network, parameters, stage)
	return (&model.Model{Network: network, Inputs: stage.cut(m.Inputs, threshold), Outputs: m.Outputs}).Trim(), nil
}

// An inputStage is the learned features of a model. Nil has none.
type inputStage struct {
	tables []table
	of     []*table // by feature; nil if it is not learned
}

// A table is the learned features of one input, which share their levels: categories, or knots.
type table struct {
	input    int
	knots    []float32
	features []int       // among all the model's
	values   [][]float32 // [feature][level]
	shares   []float64   // of the rows, at each category or from each knot to the next
	saliency []float32   // of each level, for one feature
	sorted   []float32
}

func newInputStage(inputs []dataset.Input, lookups *dataset.Lookups) *inputStage {
	s := &inputStage{of: make([]*table, dataset.Width(inputs))}
	if lookups == nil {
		return s
	}
	first, counts, rows := 0, lookups.Counts(), float64(len(lookups.Positions)/lookups.Columns)
	for i, in := range inputs {
		t := table{input: i, knots: in.Knots()}
		for place, f := range in.Features {
			if in.LooksUp(f) && f.Parameters() > 0 {
				t.features, t.values = append(t.features, first+place), append(t.values, f.Levels)
			}
		}
		if t.features != nil {
			for _, count := range counts[i] {
				t.shares = append(t.shares, (float64(count)+0.5)/rows) // a level that the rows miss still occurs
			}
			s.tables = append(s.tables, t)
		}
		first += in.Width()
	}
	for i := range s.tables {
		for _, feature := range s.tables[i].features {
			s.of[feature] = &s.tables[i]
		}
	}
	return s
}

// rate gives each level the saliency of a connection whose loss would change the first layer's net inputs as much.
func (s *inputStage) rate(graphs []graph) {
	if s == nil {
		return
	}
	for i := range s.tables {
		t := &s.tables[i]
		gains := make([]float64, len(t.features))
		for j, feature := range t.features {
			for _, g := range graphs {
				gains[j] += g.gains[feature] / float64(len(gains))
			}
		}
		t.saliency = make([]float32, len(t.values[0]))
		if t.knots == nil {
			t.rateCategories(gains)
		} else {
			t.rateKnots(gains)
		}
		t.sorted = slices.Sorted(slices.Values(t.saliency))
	}
}

// rateCategories goes by the change when a category becomes unknown. The most
// salient one stays, as do common ones, or an unknown category would come to stand for them.
func (t *table) rateCategories(gains []float64) {
	const common = 0.15 // of the rows
	for level := range t.saliency {
		if t.shares[level] >= common {
			t.saliency[level] = float32(math.Inf(1))
		}
		for j, values := range t.values {
			t.saliency[level] += float32(t.shares[level] * gains[j] * float64(values[level]*values[level]))
		}
	}
	t.saliency[slices.Index(t.saliency, slices.Max(t.saliency))] = float32(math.Inf(1))
}

// rateKnots removes knots one by one, always that which lies nearest to the chord
// between its neighbours (Visvalingam and Whyatt, 1993). The ends stay.
func (t *table) rateKnots(gains []float64) {
	left, shares := indices.UpTo(len(t.knots)), slices.Clone(t.shares)
	change := func(i int) (sum float64) {
		a, b, c := left[i-1], left[i], left[i+1]
		along := (t.knots[b] - t.knots[a]) / (t.knots[c] - t.knots[a])
		for j, values := range t.values {
			off := float64(values[b] - values[a] - along*(values[c]-values[a]))
			sum += gains[j] * off * off
		}
		return sum * (shares[a] + shares[b]) / 3 // the mean square of a triangle
	}
	for highest := 0.0; len(left) > 2; {
		least, at := math.Inf(1), 1
		for i := 1; i < len(left)-1; i++ {
			if c := change(i); c < least {
				least, at = c, i
			}
		}
		highest = max(highest, least)
		t.saliency[left[at]] = float32(highest)
		shares[left[at-1]] += shares[left[at]]
		left = slices.Delete(left, at, at+1)
	}
	t.saliency[0], t.saliency[len(t.knots)-1] = float32(math.Inf(1)), float32(math.Inf(1))
}

// levels returns how many levels of a feature survive a threshold.
func (s *inputStage) levels(feature int, threshold float32) int {
	if s == nil || s.of[feature] == nil {
		return 0
	}
	below, _ := slices.BinarySearch(s.of[feature].sorted, threshold)
	return len(s.of[feature].sorted) - below
}

// worthKeeping marks the inputs whose connections' saliency, beyond the threshold, pays for their levels.
func (s *inputStage) worthKeeping(graphs []graph, threshold float32) []bool {
	surplus := make([]float32, graphs[0].stack.Inputs())
	for _, g := range graphs {
		for node := range g.stack[0].Nodes() {
			for input, saliency := range g.row(0, node) {
				surplus[input] += max(saliency-threshold, 0)
			}
		}
	}
	usable := make([]bool, len(surplus))
	for input := range usable {
		usable[input] = surplus[input] >= threshold*float32(s.levels(input, threshold))
	}
	return usable
}

// parameters counts the surviving levels of the features that are read.
func (s *inputStage) parameters(read []bool, threshold float32) (count int) {
	for _, feature := range indices.Where(read) {
		count += s.levels(feature, threshold)
	}
	return count
}

// cut returns inputs without the levels below a threshold.
func (s *inputStage) cut(inputs []dataset.Input, threshold float32) []dataset.Input {
	inputs = slices.Clone(inputs)
	for _, t := range s.tables {
		kept := make([]bool, len(t.saliency))
		for level, saliency := range t.saliency {
			kept[level] = saliency >= threshold
		}
		inputs[t.input] = inputs[t.input].KeepLevels(indices.Where(kept))
	}
	return inputs
}
