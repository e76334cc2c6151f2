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
	Tables      []*table
	Buffers     []*buffer
	Calls       []call
	Kinds       []dataset.FeatureKind // those in use; a feature's code is its kind's place here
	Activations []nn.Activation       // those that have a routine
	Products    []product             // the routines for layers
	Window      *window               // nil if each row is read alone
	Fixed       bool                  // whether layers compute in fixed point
	Integer     bool                  // whether all else does too
}

// A product is a routine that computes net inputs, from tables of certain types.
type product struct {
	Name, Weights string
	Links         string // "" if it is dense
}

// A buffer is an array of scratch values.
type buffer struct {
	Name  string
	Len   int
	Fixed bool
}

// A place is an argument that points into a table, a buffer, or the program's input or output.
type place struct {
	name     string
	offset   int
	constant bool // a table
}

func (p place) at(offset int) place { return place{name: p.name, offset: offset} }

// A call's arguments are places and counts.
type call struct {
	Routine string
	Args    []any
}

func compile(c *computation, precision Precision) *program {
	p := &program{Fixed: precision == Int8 || precision == Integer, Integer: precision == Integer}
	inputs, outputs := c.network.Inputs(), c.network.Outputs()
	x, out := place{name: "in"}, place{name: "out"}
	if c.features != nil {
		values := p.slide(c, x)
		p.tabulateFeatures(c)
		x = p.buffer("features", inputs, p.Integer)
		p.call("encode", x, values, inputs)
	}
	if p.Fixed && !p.Integer {
		fixed := p.buffer("x", inputs, true)
		p.call("to_fixed", fixed, x, inputs)
		x = fixed
	}
	if gate := c.network.Gate; gate == nil {
		p.stack(c, "layer", c.network.Experts[0], x, out)
	} else {
		gates, answer := p.buffer("gates", gate.Nodes(), p.Integer), p.buffer("answer", outputs, p.Integer)
		p.stack(c, "gate", nn.Stack{*gate}, x, gates)
		p.call("zero", out, outputs)
		for i, expert := range c.network.Experts {
			p.stack(c, fmt.Sprintf("expert%d_layer", i), expert, x, answer)
			p.call("mix", out, answer, gates.at(i), outputs)
		}
	}
	if p.Fixed && p.Sigmoids() {
		p.table(sigmoidTable())
	}
	if c.normalise {
		p.call("normalise", out, outputs)
	}
	if p.Integer {
		p.decodeIntegers(c, out)
		return p
	}
	if c.means != nil {
		p.call("rescale", out, p.table(floatTable("deviations", c.deviations)), p.table(floatTable("means", c.means)), outputs)
	}
	if c.units != nil {
		p.call("expand", out, p.table(floatTable("units", c.units)), outputs)
	}
	if c.signs != nil {
		p.call("keep_sign", out, p.table(floatTable("signs", c.signs)), outputs)
	}
	return p
}

func (p *program) bytes() int {
	var size int
	for _, t := range p.Tables {
		size += t.bytes()
	}
	return size
}

// Uses reports whether p calls any of the routines.
func (p *program) Uses(routines ...string) bool {
	return slices.ContainsFunc(p.Calls, func(c call) bool { return slices.Contains(routines, c.Routine) })
}

// Has reports whether p has the table of that name.
func (p *program) Has(name string) bool { return p.find(name) != nil }

func (p *program) find(name string) *table {
	if at := slices.IndexFunc(p.Tables, func(t *table) bool { return t.Name == name }); at >= 0 {
		return p.Tables[at]
	}
	return nil
}

// Scales reports whether p has features with a centre and a scale.
func (p *program) Scales() bool { return slices.ContainsFunc(p.Kinds, dataset.FeatureKind.Scaled) }

// Encodes reports whether p has features of any of the kinds.
func (p *program) Encodes(kinds ...dataset.FeatureKind) bool {
	return slices.ContainsFunc(p.Kinds, func(k dataset.FeatureKind) bool { return slices.Contains(kinds, k) })
}

// Clamps reports whether p holds any value within limits.
func (p *program) Clamps() bool {
	return p.Fixed || p.Encodes(dataset.Curve) || p.Scales()
}

// Sigmoids reports whether p has a node function that is built on the sigmoid.
func (p *program) Sigmoids() bool { return p.Uses("apply_sigmoid", "apply_tanh", "apply_silu") }

func (p *program) call(routine string, args ...any) { p.Calls = append(p.Calls, call{routine, args}) }

func (p *program) table(t *table) place {
	p.Tables = append(p.Tables, t)
	return place{name: t.Name, constant: true}
}

// buffer returns the buffer of that name, which it makes at least size long.
func (p *program) buffer(name string, size int, fixed bool) place {
	at := slices.IndexFunc(p.Buffers, func(b *buffer) bool { return b.Name == name })
	if at < 0 {
		at = len(p.Buffers)
		p.Buffers = append(p.Buffers, &buffer{Name: name, Fixed: fixed})
	}
	p.Buffers[at].Len = max(p.Buffers[at].Len, size)
	return place{name: name}
}

// tabulateFeatures makes the tables that the encode routine reads from end to end.
func (p *program) tabulateFeatures(c *computation) {
	var kinds, sources []int32
	for _, f := range c.features {
		p.Kinds = include(p.Kinds, f.Kind)
		kinds = append(kinds, int32(slices.Index(p.Kinds, f.Kind)))
		sources = append(sources, int32(f.input))
	}
	p.table(indexTable("feature_kinds", len(p.Kinds), kinds))
	p.table(indexTable("feature_inputs", len(c.fills)-1, sources))
	if p.Integer {
		p.tabulateIntegerInputs(c)
		return
	}
	p.table(floatTable("fills", c.fills))
	p.tabulateReading("", c.reading)
	p.table(floatTable("figures", figuresOf(c, floatFigures)))
}

func (p *program) tabulateReading(prefix string, r reading) {
	if r.marks != nil {
		p.table(floatTable(prefix+"marks", r.marks))
	}
	if r.offsets != nil {
		p.table(floatTable(prefix+"offsets", r.offsets))
		p.table(floatTable(prefix+"offset_rests", r.offsetRests))
	}
}

// figuresOf lists the figures of every feature. A curve may share the knots of the one before.
func figuresOf[T any](c *computation, of func(f feature, knotsShared bool) []T) (figures []T) {
	var last feature // the latest curve
	for _, f := range c.features {
		isCurve := f.Kind == dataset.Curve
		figures = append(figures, of(f, isCurve && f.input == last.input && slices.Equal(f.Knots, last.Knots))...)
		if isCurve {
			last = f
		}
	}
	if figures == nil {
		return make([]T, 1) // C has no empty arrays
	}
	return figures
}

func floatFigures(f feature, knotsShared bool) []float32 {
	switch {
	case f.Kind.Scaled():
		return []float32{f.Center, f.Scale}
	case f.Kind == dataset.Equals:
		return []float32{float32(f.Index)}
	case f.Kind == dataset.IsMissing:
		return nil
	case knotsShared:
		return append([]float32{0}, f.Levels...)
	}
	return slices.Concat([]float32{float32(len(f.Levels))}, f.Knots, f.Levels)
}

// stack computes layers from x, and leaves the outputs in out.
func (p *program) stack(c *computation, name string, layers nn.Stack, x, out place) {
	for i := range layers {
		l, y := &layers[i], out
		if p.Fixed && !p.Integer || i < len(layers)-1 {
			y = p.buffer([]string{"even", "odd"}[i%2], l.Nodes(), p.Fixed)
		}
		p.layer(fmt.Sprint(name, i), l, c.weightBytes(l, i), x, y)
		for _, r := range runs(l) {
			if r.activation != nn.Linear && r.activation != nn.Softmax {
				p.Activations = include(p.Activations, r.activation)
				p.call("apply_"+string(r.activation), y.at(r.start), r.nodes)
			}
		}
		x = y
	}
	last := layers[len(layers)-1]
	if p.Fixed && !p.Integer {
		p.call("to_float", out, x, last.Nodes())
	}
	if last.Functions[0].Activation == nn.Softmax {
		p.call("softmax", out, last.Nodes())
	}
}

// layer computes l's net inputs, from tables that are dense or sparse, whichever is smaller.
func (p *program) layer(name string, l *nn.Layer, weightBytes int, x, y place) {
	weights, rest := floatTable(name+"_weights", l.Weights), []*table{floatTable(name+"_biases", l.Biases)}
	if p.Fixed {
		weights, rest = quantise(l, weightBytes).tables(name)
	}
	routine := product{Name: "dense", Weights: weights.Type}
	if values, links := sparse(weights, l.Inputs, name); values != nil {
		weights = values
		rest = append(rest, links)
		routine.Name, routine.Links = "sparse_"+links.Type, links.Type
	}
	if p.Fixed && weightBytes > 1 {
		routine.Name += "_wide"
	}
	p.Products = include(p.Products, routine)
	args := []any{y, x, p.table(weights)}
	for _, t := range rest {
		args = append(args, p.table(t))
	}
	if routine.Links == "" {
		args = append(args, l.Inputs)
	}
	p.call(routine.Name, append(args, l.Nodes())...)
}

func include[T comparable](set []T, member T) []T {
	if slices.Contains(set, member) {
		return set
	}
	return append(set, member)
}
