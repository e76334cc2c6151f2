package export

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// A computation is all that an export has to do, in order. Masks, inactive
// nodes and temperatures are folded into its weights, so no format meets them.
type computation struct {
	window   *window   // nil if each row is read alone, and is the inputs itself
	reading  reading   // of the inputs
	fills    []float32 // for each input, what replaces NaN; nil for patterns
	features []feature // nil for patterns
	network  *nn.Network
	integer  *units // nil unless all is in integers
	// Outputs are made to sum to 1, or multiplied by deviations and added to means, or neither.
	normalise         bool
	deviations, means []float32
	// Then an output with a unit above 0 becomes unit·sinh(output), and one
	// of the opposite sign to its own becomes 0. Each is nil if all are 0.
	units, signs []float32
}

// A reading is what has to be done to some numbers before they are used.
type reading struct {
	marks []float32 // for each, a number that counts as NaN, or 0 for none; nil if all are 0
	// offsets is nil if all are 0. A number has its own taken off, unless it
	// is nearer to 0: then the caller has done that, with more digits than float32 has.
	// Each is the sum of two floats: one alone would be as coarse as the number.
	offsets, offsetRests []float32
}

func (r *reading) add(mark float32, offset float64) {
	r.marks, r.offsets = append(r.marks, mark), append(r.offsets, float32(offset))
	r.offsetRests = append(r.offsetRests, float32(offset-float64(float32(offset))))
}

func (r *reading) compact() { r.marks, r.offsets = unlessZero(r.marks), unlessZero(r.offsets) }

// A feature is a network input, and the input that it comes from.
type feature struct {
	dataset.Feature
	input int
}

// checkKnown reports the first part of m that the exports have no code for.
func checkKnown(m *model.Model) error {
	kinds := []dataset.FeatureKind{dataset.Linear, dataset.Smooth, dataset.Ramp, dataset.Wave, dataset.Curve, dataset.Equals, dataset.Embedding, dataset.IsMissing}
	activations := []nn.Activation{nn.Sigmoid, nn.Tanh, nn.ReLU, nn.SiLU, nn.Linear, nn.Step, nn.Softmax}
	for _, in := range m.Inputs {
		if in.Summarised() && !slices.Contains(summaries(), in.Window.Summary) {
			return unknown(in.Window.Summary)
		}
		for _, f := range in.Features {
			if !slices.Contains(kinds, f.Kind) {
				return unknown(f.Kind)
			}
		}
	}
	for l := range m.Network.Layers() {
		for _, f := range l.Functions {
			if f.Custom != nil {
				return errors.New("a network with a custom node function cannot be exported")
			}
			if !slices.Contains(activations, f.Activation) {
				return unknown(f.Activation)
			}
		}
	}
	return nil
}

func unknown(part any) error {
	return fmt.Errorf("the network uses %q, which the exports cannot compute", part)
}

func describe(m *model.Model) *computation {
	c := &computation{window: describeWindow(m.Inputs), network: m.Network.Clone(), normalise: m.Normalises()}
	for i, in := range m.Inputs {
		fill := in.Fill
		if in.Type == dataset.Category {
			fill = -1
		}
		c.fills = append(c.fills, fill)
		c.reading.add(in.Format.Mark, in.Offset)
		for _, f := range in.Features {
			c.features = append(c.features, feature{f, i})
		}
	}
	c.reading.compact()
	if m.Numeric() {
		for _, o := range m.Outputs {
			c.deviations = append(c.deviations, o.Deviation)
			c.means = append(c.means, float32(o.Mean))
			c.units = append(c.units, o.Unit*cmp.Or(o.Smearing, 1))
			c.signs = append(c.signs, float32(o.Sign))
		}
		c.units, c.signs = unlessZero(c.units), unlessZero(c.signs)
	}
	for _, expert := range c.network.Experts {
		for i := range len(expert) - 1 {
			ignoreInactive(&expert[i], &expert[i+1])
		}
	}
	for l := range c.network.Layers() {
		simplify(l)
	}
	return c
}

func unlessZero(values []float32) []float32 {
	if slices.ContainsFunc(values, func(v float32) bool { return v != 0 }) {
		return values
	}
	return nil
}

func ignoreInactive(l, above *nn.Layer) {
	for node, active := range l.Active {
		for reader := 0; !active && reader < above.Nodes(); reader++ {
			above.Row(reader)[node] = 0
		}
	}
}

// simplify leaves l with weights, biases and activations alone.
func simplify(l *nn.Layer) {
	for node, f := range l.Functions {
		row, bias := l.Row(node), &l.Biases[node]
		switch {
		case !l.IsActive(node):
			clear(row)
			*bias, f.Activation = 0, nn.Linear
		case f.T() != 1:
			divide := func(w float32) float32 { return min(max(w/f.T(), -math.MaxFloat32), math.MaxFloat32) }
			for i, w := range row {
				row[i] = divide(w)
			}
			*bias = divide(*bias)
		}
		l.Functions[node] = nn.Function{Activation: f.Activation}
	}
	l.Mask, l.Active = nil, nil
}

// A run is neighbouring nodes with one activation.
type run struct {
	activation   nn.Activation
	start, nodes int
}

func runs(l *nn.Layer) []run {
	var all []run
	for start := 0; start < l.Nodes(); {
		activation := l.Functions[start].Activation
		nodes := slices.IndexFunc(l.Functions[start:], func(f nn.Function) bool { return f.Activation != activation })
		if nodes < 0 {
			nodes = l.Nodes() - start
		}
		all = append(all, run{activation, start, nodes})
		start += nodes
	}
	return all
}
