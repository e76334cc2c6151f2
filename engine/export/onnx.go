package export

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// The versions are old enough for any runtime since 2021.
const (
	onnxIR    = 7
	onnxOpset = 13
)

func writeONNX(w io.Writer, m *model.Model) error {
	var g graph
	c := describe(m)
	g.node("output", "Identity", attribute{}, g.compute(c, g.slide(c.window, "input", m.RawInputs())))
	body := g.body.text(2, "netbreed").nested(11, matrixInfo("input", m.RawInputs())).nested(12, matrixInfo("output", m.Network.Outputs()))
	about := "Both input and output are float32, shaped [rows, n]. In each row:"
	if c.window != nil {
		about = "The rows of input are one series, oldest first. To go on with it, send the last rows again.\n" + about
	}
	doc := usage(m, "input", "output", about)
	file := message{}.number(1, onnxIR).text(2, "Netbreed").text(6, strings.Join(doc, "\n")).
		nested(7, body).nested(8, message{}.number(2, onnxOpset))
	if m.Tabular() {
		for _, entry := range []struct {
			key   string
			value any
		}{{"inputs", m.Inputs}, {"outputs", m.Outputs}} {
			value, err := json.Marshal(entry.value)
			if err != nil {
				return err
			}
			file = file.nested(14, message{}.text(1, entry.key).nested(2, value))
		}
	}
	_, err := w.Write(file)
	return err
}

func (g *graph) compute(c *computation, x string) string {
	if c.features != nil {
		x = g.encode(c, x)
	}
	var answers []string
	for _, expert := range c.network.Experts {
		y := x
		for i := range expert {
			y = g.layer(&expert[i], y)
		}
		answers = append(answers, y)
	}
	y := answers[0]
	if c.network.Gate != nil {
		gates := g.layer(c.network.Gate, x)
		for i, answer := range answers {
			answers[i] = g.op("Mul", answer, g.columns(gates, i))
		}
		y = g.op("Sum", answers...)
	}
	if c.normalise {
		y = g.op("Max", y, g.scalar(model.Floor))
		y = g.op("Div", y, g.op("ReduceSum", y, g.indices(1)))
	}
	if c.means != nil {
		y = g.op("Add", g.op("Mul", y, g.vector("deviations", c.deviations)), g.vector("means", c.means))
	}
	if c.units != nil {
		units := g.vector("units", c.units)
		y = g.op("Where", g.op("Greater", units, g.scalar(0)), g.op("Mul", g.op("Sinh", y), units), y)
	}
	if c.signs != nil {
		y = g.op("Where", g.op("Less", g.op("Mul", y, g.vector("signs", c.signs)), g.scalar(0)), g.scalar(0), y)
	}
	return y
}

// encode computes like features together, and then puts them all in order.
func (g *graph) encode(c *computation, raw string) string {
	type group struct {
		kind  dataset.FeatureKind
		knots int
	}
	missing := g.missing(c.reading, raw)
	filled := g.lessOffsets(c.reading, g.op("Where", missing, g.vector("fills", c.fills), raw))
	var groups []group
	for _, f := range c.features {
		groups = include(groups, group{f.Kind, len(f.Knots)})
	}
	var blocks []string
	order, placed := make([]int, len(c.features)), 0
	for _, like := range groups {
		var features []feature
		var inputs []int
		for i, f := range c.features {
			if (group{f.Kind, len(f.Knots)}) == like {
				features = append(features, f)
				inputs = append(inputs, f.input)
				order[i], placed = placed, placed+1
			}
		}
		if like.kind == dataset.IsMissing {
			blocks = append(blocks, g.indicator(g.columns(missing, inputs...)))
		} else {
			blocks = append(blocks, g.features(features, g.columns(filled, inputs...)))
		}
	}
	return g.columns(g.opWith("Concat", attribute{"axis", 1}, blocks...), order...)
}

func (g *graph) missing(r reading, x string) string {
	if r.marks == nil {
		return g.op("IsNaN", x)
	}
	return g.op("Or", g.op("IsNaN", x), g.op("And", g.op("Equal", x, g.vector("marks", r.marks)), g.op("Not", g.op("Equal", x, g.scalar(0)))))
}

func (g *graph) lessOffsets(r reading, x string) string {
	if r.offsets == nil {
		return x
	}
	past := g.op("Sub", g.op("Sub", x, g.vector("offsets", r.offsets)), g.vector("offset_rests", r.offsetRests))
	return g.op("Where", g.op("Less", g.op("Abs", past), g.op("Abs", x)), past, x)
}

// features computes features of one kind, each from its own column of x.
func (g *graph) features(features []feature, x string) string {
	var centers, scales, indices []float32
	for _, f := range features {
		centers = append(centers, f.Center)
		scales = append(scales, f.Scale)
		indices = append(indices, float32(f.Index))
	}
	kind := features[0].Kind
	switch kind {
	case dataset.Equals:
		return g.indicator(g.op("Equal", x, g.vector("categories", indices)))
	case dataset.Curve:
		return g.curves(features, x)
	case dataset.Embedding:
		return g.embeddings(features, x)
	}
	z := g.clip(g.op("Mul", g.op("Sub", x, g.vector("centers", centers)), g.vector("scales", scales)), -kind.Limit(), kind.Limit())
	switch kind {
	case dataset.Smooth:
		bend := g.op("Div", g.op("Mul", z, z), g.scalar(dataset.SmoothLimit*dataset.SmoothLimit))
		return g.op("Div", z, g.op("Sqrt", g.op("Add", bend, g.scalar(1))))
	case dataset.Wave:
		return g.op("Sin", g.op("Mul", g.op("Sub", z, g.op("Floor", z)), g.scalar(2*math.Pi)))
	}
	return z
}

// embeddings looks each category up in one table of all their levels, which starts with a 0 for unknown ones.
func (g *graph) embeddings(features []feature, x string) string {
	table := []float32{0}
	var counts []float32
	var starts []int
	for _, f := range features {
		counts, starts, table = append(counts, float32(len(f.Levels))), append(starts, len(table)), append(table, f.Levels...)
	}
	inRange := g.op("And", g.op("GreaterOrEqual", x, g.scalar(0)), g.op("Less", x, g.vector("counts", counts)))
	known := g.op("And", inRange, g.op("Equal", x, g.op("Floor", x)))
	places := g.op("Add", g.opWith("Cast", attribute{"to", onnxInt64}, g.op("Where", known, x, g.scalar(0))), g.indices(starts...))
	return g.op("Gather", g.vector("levels", table), g.op("Where", known, places, g.indices(0)))
}

// curves adds to each curve's first level the part of each piece's rise that x has passed.
func (g *graph) curves(features []feature, x string) string {
	var firsts, starts, lengths, rises []float32
	pieces := len(features[0].Knots) - 1
	for _, f := range features {
		firsts = append(firsts, f.Levels[0])
		starts = append(starts, f.Knots[:pieces]...)
		for i := range pieces {
			lengths = append(lengths, f.Knots[i+1]-f.Knots[i])
			rises = append(rises, f.Levels[i+1]-f.Levels[i])
		}
	}
	perPiece := func(kind string, values []float32) string { return g.floats(kind, values, len(features), pieces) }
	past := g.op("Sub", g.op("Unsqueeze", x, g.indices(2)), perPiece("knots", starts))
	risen := g.op("Mul", g.clip(g.op("Div", past, perPiece("lengths", lengths)), 0, 1), perPiece("rises", rises))
	return g.op("Add", g.opWith("ReduceSum", attribute{"keepdims", 0}, risen, g.indices(2)), g.vector("levels", firsts))
}

func (g *graph) layer(l *nn.Layer, x string) string {
	net := g.opWith("Gemm", attribute{"transB", 1}, x, g.floats("weights", l.Weights, l.Nodes(), l.Inputs), g.vector("biases", l.Biases))
	done := []nn.Function{l.Functions[0]}
	y := g.activate(done[0].Activation, net)
	for _, f := range l.Functions {
		if slices.Contains(done, f) {
			continue
		}
		chosen := make(message, l.Nodes())
		for node := range chosen {
			if l.Functions[node] == f {
				chosen[node] = 1
			}
		}
		y = g.op("Where", g.tensor("nodes", onnxBool, chosen, l.Nodes()), g.activate(f.Activation, net), y)
		done = append(done, f)
	}
	return y
}

func (g *graph) activate(a nn.Activation, net string) string {
	switch a {
	case nn.Sigmoid: // ONNX Runtime's own Sigmoid loses the digits of values near 0
		return g.op("Reciprocal", g.op("Add", g.op("Exp", g.op("Neg", net)), g.scalar(1)))
	case nn.Tanh:
		return g.op("Tanh", net)
	case nn.ReLU:
		return g.op("Relu", net)
	case nn.SiLU:
		return g.op("Mul", net, g.op("Sigmoid", net))
	case nn.Step:
		return g.indicator(g.op("Greater", net, g.scalar(0)))
	case nn.Softmax:
		return g.op("Softmax", net)
	}
	return net
}
