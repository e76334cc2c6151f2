package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// The colours of weights, which colour-blind readers can tell apart.
const (
	positiveColour = "#0072b2"
	negativeColour = "#d55e00"
)

// A diagram is the part of a network that a picture has room for.
type diagram struct {
	inputs      *tier
	bands       []band // one for a plain network; else experts, and the gate last
	moreExperts int    // those left out
	outputs     *tier  // the mixed outputs of a modular network, or nil
	edges       int
}

// A band is the layers of one expert, or the gate.
type band struct {
	name  string
	tiers []*tier
}

// A tier is the nodes shown of one layer, or of the inputs or outputs.
type tier struct {
	id      string
	caption string
	nodes   []node
	more    int // nodes left out
	from    *tier
	edges   []edge
}

// A node stands for values start to end of its layer: more than one for a column with several features.
type node struct {
	start, end int
	label      string
	function   string
	bias       float32
	inactive   bool
}

// An edge joins two nodes, by their places in their tiers.
type edge struct {
	from, to int
	weight   float32 // of the strongest connection between them
	strength float64 // its size beside the largest in the tier
}

// newDiagram shows at most maxNodes nodes of each layer, those with the most weight, and at most experts experts.
func newDiagram(m *model.Model, maxNodes, experts int) *diagram {
	network := m.Network
	shown := network.Experts[:min(len(network.Experts), experts)]
	d := &diagram{inputs: inputTier(m, maxNodes), moreExperts: len(network.Experts) - len(shown)}
	if network.Gate == nil {
		d.addBand("", shown[0], maxNodes, outputLabels(m))
		return d
	}
	for i, expert := range shown {
		d.addBand(fmt.Sprint("expert ", i), expert, maxNodes/2, nil)
	}
	d.addBand("gate", nn.Stack{*network.Gate}, len(shown), nil)
	d.outputs = &tier{id: "output", caption: count(network.Outputs(), "output")}
	for i, label := range outputLabels(m) {
		d.outputs.nodes = append(d.outputs.nodes, node{start: i, end: i + 1, label: label})
	}
	d.outputs.keepHeaviest(maxNodes)
	return d
}

func inputTier(m *model.Model, maxNodes int) *tier {
	inputs := cmp.Or(len(m.Inputs), m.Network.Inputs()) // each summary of a window has its own node
	t := &tier{id: "input", caption: count(inputs, "input")}
	var start int
	for i := range inputs {
		n := node{start: start, end: start + 1, label: fmt.Sprint("x", i+1)}
		if m.Tabular() {
			n.end, n.label = start+m.Inputs[i].Width(), printable(m.Inputs[i].Name)
		}
		t.nodes = append(t.nodes, n)
		start = n.end
	}
	var readers []*nn.Layer
	for _, expert := range m.Network.Experts {
		readers = append(readers, &expert[0])
	}
	t.keepHeaviest(maxNodes, readers...)
	return t
}

func outputLabels(m *model.Model) []string {
	labels := make([]string, m.Network.Outputs())
	for i := range labels {
		switch {
		case len(m.Classes()) > 0:
			labels[i] = printable(m.Classes()[i])
		case m.Tabular():
			labels[i] = printable(m.Outputs[i].Name)
		default:
			labels[i] = fmt.Sprint("y", i+1)
		}
	}
	return labels
}

func (d *diagram) addBand(name string, layers nn.Stack, maxNodes int, labels []string) {
	b, below := band{name: name}, d.inputs
	for i := range layers {
		l := &layers[i]
		t := &tier{id: fmt.Sprintf("stack%d_layer%d", len(d.bands), i), caption: caption(l), from: below}
		for j, f := range l.Functions {
			n := node{start: j, end: j + 1, function: string(f.Activation), bias: l.Biases[j], inactive: !l.IsActive(j)}
			if f.T() != 1 {
				n.function += fmt.Sprintf(" (T=%.3g)", f.T())
			}
			if i == len(layers)-1 && labels != nil {
				n.label = labels[j]
			}
			t.nodes = append(t.nodes, n)
		}
		if i < len(layers)-1 {
			t.keepHeaviest(maxNodes, &layers[i+1])
		} else {
			t.keepHeaviest(maxNodes)
		}
		t.connect(l)
		d.edges += len(t.edges)
		b.tiers = append(b.tiers, t)
		below = t
	}
	d.bands = append(d.bands, b)
}

func caption(l *nn.Layer) string {
	if len(runs(l)) > 1 {
		return fmt.Sprint(l.Nodes(), " mixed")
	}
	return fmt.Sprint(l.Nodes(), " ", l.Functions[0].Activation)
}

// keepHeaviest keeps, in their order, the nodes on which readers put the most weight.
func (t *tier) keepHeaviest(maxNodes int, readers ...*nn.Layer) {
	if len(t.nodes) <= maxNodes+1 { // "+1 more" would take a node's place
		return
	}
	weight := make(map[int]float64, len(t.nodes))
	for _, l := range readers {
		for reader := range l.Nodes() {
			for _, n := range t.nodes {
				for _, w := range l.Row(reader)[n.start:n.end] {
					weight[n.start] += float64(w) * float64(w)
				}
			}
		}
	}
	slices.SortStableFunc(t.nodes, func(a, b node) int { return cmp.Compare(weight[b.start], weight[a.start]) })
	t.nodes, t.more = t.nodes[:maxNodes], len(t.nodes)-maxNodes
	slices.SortFunc(t.nodes, func(a, b node) int { return cmp.Compare(a.start, b.start) })
}

// connect adds the live connections of l into t, weakest first so that the strong are drawn on top.
func (t *tier) connect(l *nn.Layer) {
	largest := math.SmallestNonzeroFloat64
	for to, reader := range t.nodes {
		for from, source := range t.from.nodes {
			e := edge{from: from, to: to, strength: -1}
			for input := source.start; input < source.end; input++ {
				if w := l.Row(reader.start)[input]; l.Connected(reader.start, input) && math.Abs(float64(w)) > e.strength {
					e.weight, e.strength = w, math.Abs(float64(w))
				}
			}
			if e.strength >= 0 && !reader.inactive && !source.inactive {
				t.edges = append(t.edges, e)
				largest = max(largest, e.strength)
			}
		}
	}
	for i := range t.edges {
		t.edges[i].strength /= largest
	}
	slices.SortStableFunc(t.edges, func(a, b edge) int { return cmp.Compare(a.strength, b.strength) })
}

// small reports whether there is room to write each weight and bias, and each line is a single weight.
func (d *diagram) small() bool {
	const mostEdges = 16
	return d.edges <= mostEdges && !slices.ContainsFunc(d.inputs.nodes, func(n node) bool { return n.end > n.start+1 })
}

func (e edge) colour() string {
	if e.weight < 0 {
		return negativeColour
	}
	return positiveColour
}

// printable replaces what a picture cannot show, or XML cannot hold.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsPrint(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// shortened cuts text to what fits beside a node.
func shortened(text string) string {
	const most = 26
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
