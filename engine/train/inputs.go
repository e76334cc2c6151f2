package train

import (
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// An inputStage turns a batch of rows into a network's inputs, and learns the
// curves, embeddings and scales on the way.
//
// While it trains, the network reads the computed features first, then the
// one-hot ones, then the learned ones, so that each kind is one block of rows.
type inputStage struct {
	*workspace
	lookupTables
	computed int

	parameters, gradient []float32 // the scales, then the tables
	scales               []float32 // nil if inputs are not scaled

	positions kernel.Matrix // [column][batch]
	values    kernel.Matrix // [batch][looked-up feature], and on the way back their gradient
	unscaled  kernel.Matrix // [input][batch]
	errors    kernel.Matrix // [input][batch], for the last inputs, as many as learn
}

func newInputStage(w *workspace, data dataset.Patterns, columns int, scaled bool) *inputStage {
	s := &inputStage{workspace: w, computed: data.Inputs}
	size := 0
	if data.Lookups != nil {
		size = s.plan(data.Lookups.Inputs)
		s.positions = w.arena.Matrix(data.Lookups.Columns, columns)
		s.values = w.arena.Matrix(columns, data.Width()-data.Inputs+kernel.Group) // a last group may overhang
	}
	scales, learning := 0, s.learning
	if scaled {
		scales, learning = kernel.Pad(data.Width()), data.Width()
		s.unscaled = w.arena.Matrix(data.Width(), columns)
	}
	s.parameters, s.gradient = w.arena.Floats(scales+size), w.arena.Floats(scales+size)
	s.errors = w.arena.Matrix(learning, columns)
	if scaled {
		s.scales = s.parameters[:scales]
		for i := range data.Width() {
			s.scales[i] = 1
		}
	}
	s.load(&w.arena, s.parameters[scales:], s.gradient[scales:])
	return s
}

// arrange puts n's inputs in the stage's order.
func (s *inputStage) arrange(n *nn.Network) {
	if s.order != nil {
		for _, l := range n.FirstLayers() {
			l.KeepInputs(s.order)
		}
	}
}

// restore undoes arrange, and folds the scales into n's weights.
func (s *inputStage) restore(n *nn.Network) {
	places := make([]int, len(s.order))
	for place, feature := range s.order {
		places[feature] = place
	}
	for _, l := range n.FirstLayers() {
		for i := 0; s.scales != nil && i < len(l.Weights); i++ {
			l.Weights[i] *= s.scales[i%l.Inputs]
		}
		if s.order != nil {
			l.KeepInputs(places)
		}
	}
}

// prepare begins a step.
func (s *inputStage) prepare() {
	clear(s.gradient)
	s.sumCurves(s.kernels)
}

// forward fills the pass's input with rows of data, and adds noise of the given deviation.
func (s *inputStage) forward(data *dataset.Patterns, rows []int32, noise float32, seed uint32) {
	k, input, n := s.kernels, *s.pass.Input(), len(rows)
	if s.scales != nil {
		input = s.unscaled
	}
	if s.computed > 0 {
		s.gather(input.Slice(0, s.computed), data.X, rows)
	}
	if data.Lookups != nil {
		k.Gather(s.positions, data.Lookups.Positions, rows)
		// Groups go from left to right, so each overwrites what the one before has beyond its features.
		for i := range s.groups {
			g := &s.groups[i]
			k.Lookup(from(s.values, 0, g.feature), g.table, s.positions.Row(g.column)[:n])
		}
		k.Transpose(input.Slice(s.computed, input.Rows), s.values, n, input.Rows-s.computed)
	}
	if noise > 0 {
		k.Noise(input.Data, noise, seed)
	}
	if s.scales != nil {
		k.ScaleRows(*s.pass.Input(), input, s.scales, n)
	}
}

// backward adds to the gradient that of the n rows of the pass's last Backward.
func (s *inputStage) backward(n int) {
	if s.errors.Rows == 0 {
		return
	}
	k := s.kernels
	s.pass.InputGradient(s.errors, n)
	if s.scales != nil {
		k.ScaleRowsGradient(s.errors, s.unscaled, s.scales, s.gradient, n)
	}
	if s.learning == 0 {
		return
	}
	first := len(s.order) - s.computed - s.learning
	k.Transpose(from(s.values, 0, first), s.errors.Slice(s.errors.Rows-s.learning, s.errors.Rows), s.learning, n)
	for i := range s.groups {
		if g := &s.groups[i]; g.feature >= first {
			k.LookupGradient(from(s.values, 0, g.feature), g.gradient, s.positions.Row(g.column)[:n])
		}
	}
}

// finish completes a step's gradient.
func (s *inputStage) finish() { s.finishGradient(s.kernels) }

// from returns m from a row and a column on.
func from(m kernel.Matrix, row, column int) kernel.Matrix {
	return kernel.Matrix{Data: m.Data[row*m.Stride+column:], Rows: m.Rows - row, Stride: m.Stride}
}
