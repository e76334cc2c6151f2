package export

import (
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
)

// A program is a computation laid out for a language like C or Go: constant
// tables, scratch buffers, and calls to a few routines that the language's template defines.
type program struct {
	Tables  []*table
	Buffers []*buffer
	Calls   []call
	Kinds   []dataset.FeatureKind // those in use; a feature's code is its kind's place here
	Sparse  []string              // the index types of the sparse layers

	fixed bool // whether layers compute in fixed point
}

// A buffer is an array of scratch values.
type buffer struct {
	Name  string
	Len   int
	Fixed bool
}

// A place is an argument that points into a table, a buffer, or the program's input or output.
type place struct {
	Name   string
	Offset int
}

// A call's arguments are places and counts.
type call struct {
	Routine string
	Args    []any
}

func compile(c *computation, precision Precision) *program {
	p := &program{fixed: precision == Int8}
	inputs, outputs := c.network.Inputs(), c.network.Outputs()
	x, out := place{Name: "in"}, place{Name: "out"}
	if c.features != nil {
		p.tabulateFeatures(c)
		x = p.buffer("features", inputs, false)
		p.call("encode", x, place{Name: "in"}, inputs)
	}
	if p.fixed {
		fixed := p.buffer("x", inputs, true)
		p.call("to_fixed", fixed, x, inputs)
		x = fixed
	}
	if gate := c.network.Gate; gate == nil {
		p.stack("layer", c.network.Experts[0], x, out)
	} else {
		gates, answer := p.buffer("gates", gate.Nodes(), false), p.buffer("answer", outputs, false)
		p.stack("gate", nn.Stack{*gate}, x, gates)
		p.call("zero", out, outputs)
		for i, expert := range c.network.Experts {
			p.stack(fmt.Sprintf("expert%d_layer", i), expert, x, answer)
			p.call("mix", out, answer, place{gates.Name, i}, outputs)
		}
	}
	if p.fixed && p.Uses("apply_sigmoid", "apply_tanh", "apply_silu") {
		p.table(sigmoidTable())
	}
	if c.normalise {
		p.call("normalise", out, outputs)
	}
	if c.means != nil {
		p.call("rescale", out, p.table(floatTable("deviations", c.deviations)), p.table(floatTable("means", c.means)), outputs)
	}
	return p
}

// Uses reports whether p calls any of the routines.
func (p *program) Uses(routines ...string) bool {
	return slices.ContainsFunc(p.Calls, func(c call) bool { return slices.Contains(routines, c.Routine) })
}

func (p *program) call(routine string, args ...any) { p.Calls = append(p.Calls, call{routine, args}) }

func (p *program) table(t *table) place {
	p.Tables = append(p.Tables, t)
	return place{Name: t.Name}
}

// buffer returns the buffer of that name, which it makes at least size long.
func (p *program) buffer(name string, size int, fixed bool) place {
	at := slices.IndexFunc(p.Buffers, func(b *buffer) bool { return b.Name == name })
	if at < 0 {
		at, p.Buffers = len(p.Buffers), append(p.Buffers, &buffer{Name: name, Fixed: fixed})
	}
	p.Buffers[at].Len = max(p.Buffers[at].Len, size)
	return place{Name: name}
}

// tabulateFeatures makes the tables that the encode routine reads from end to end.
func (p *program) tabulateFeatures(c *computation) {
	var kinds, sources []int32
	var figures []float32
	for _, f := range c.features {
		if !slices.Contains(p.Kinds, f.Kind) {
			p.Kinds = append(p.Kinds, f.Kind)
		}
		kinds, sources = append(kinds, int32(slices.Index(p.Kinds, f.Kind))), append(sources, int32(f.input))
		switch {
		case f.Kind.Scaled():
			figures = append(figures, f.Center, f.Scale)
		case f.Kind == dataset.Equals:
			figures = append(figures, float32(f.Index))
		case f.Kind == dataset.Curve:
			figures = append(append(append(figures, float32(len(f.Knots))), f.Knots...), f.Levels...)
		}
	}
	p.table(indexTable("feature_kinds", len(p.Kinds), kinds))
	p.table(indexTable("feature_inputs", len(c.fills)-1, sources))
	p.table(floatTable("fills", c.fills))
	if figures == nil {
		figures = []float32{0} // C has no empty arrays
	}
	p.table(floatTable("figures", figures))
}

// stack computes layers from x, and leaves floats in out.
func (p *program) stack(name string, layers nn.Stack, x, out place) {
	for i := range layers {
		l, y := &layers[i], out
		if p.fixed || i < len(layers)-1 {
			y = p.buffer([]string{"even", "odd"}[i%2], l.Nodes(), p.fixed)
		}
		p.layer(fmt.Sprint(name, i), l, x, y)
		for _, r := range runs(l) {
			if r.activation != nn.Linear && r.activation != nn.Softmax {
				p.call("apply_"+string(r.activation), place{y.Name, r.start}, r.nodes)
			}
		}
		x = y
	}
	last := layers[len(layers)-1]
	if p.fixed {
		p.call("to_float", out, x, last.Nodes())
	}
	if last.Functions[0].Activation == nn.Softmax {
		p.call("softmax", out, last.Nodes())
	}
}

// layer computes l's net inputs, from tables that are dense or sparse, whichever is smaller.
func (p *program) layer(name string, l *nn.Layer, x, y place) {
	weights, rest := floatTable(name+"_weights", l.Weights), []*table{floatTable(name+"_biases", l.Biases)}
	if p.fixed {
		weights, rest = quantise(l).tables(name)
	}
	routine := "dense"
	if values, links := sparse(weights, l.Inputs, name); values != nil {
		weights, rest, routine = values, append(rest, links), "sparse_"+links.Type
		if !slices.Contains(p.Sparse, links.Type) {
			p.Sparse = append(p.Sparse, links.Type)
		}
	}
	args := []any{y, x, p.table(weights)}
	for _, t := range rest {
		args = append(args, p.table(t))
	}
	if routine == "dense" {
		args = append(args, l.Inputs)
	}
	p.call(routine, append(args, l.Nodes())...)
}

// sparse returns the weights that are not zero, and for each node their count
// followed by their inputs. It returns nil if that would save nothing.
func sparse(dense *table, inputs int, name string) (values, links *table) {
	isLive := func(i int) bool {
		if dense.floats != nil {
			return dense.floats[i] != 0
		}
		return dense.integers[i] != 0
	}
	var live int
	for i := range dense.Len {
		if isLive(i) {
			live++
		}
	}
	nodes := dense.Len / inputs
	if max(live, 1)*dense.size+(max(live, 1)+nodes)*indexSize(inputs) >= dense.bytes() {
		return nil, nil
	}
	values = &table{Name: dense.Name, Type: dense.Type, size: dense.size}
	var indices []int32
	for node := range nodes {
		count := len(indices)
		indices = append(indices, 0)
		for input := range inputs {
			// The very first weight stands in where there is none, since C has no empty arrays.
			if i := node*inputs + input; isLive(i) || live == 0 && i == 0 {
				values.take(dense, i)
				indices = append(indices, int32(input))
				indices[count]++
			}
		}
	}
	return values, indexTable(name+"_links", inputs, indices)
}
