package nn_test

import (
	"context"
	"encoding/json"
	"flag"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

var elementwise = []nn.Activation{nn.Sigmoid, nn.Tanh, nn.ReLU, nn.SiLU, nn.Linear, nn.Step}

// drawNetwork draws a plain or modular network with mixed functions, masks and inactive nodes.
func drawNetwork(t *rapid.T, rng *rand.Rand) *nn.Network {
	width := rapid.IntRange(1, 4)
	inputs, outputs := width.Draw(t, "inputs"), width.Draw(t, "outputs")
	n := new(nn.Network)
	for range rapid.IntRange(1, 3).Draw(t, "experts") {
		var stack nn.Stack
		below := inputs
		for _, nodes := range append(rapid.SliceOfN(width, 0, 3).Draw(t, "hidden"), outputs) {
			l := nn.NewLayer(rng, below, nodes, nn.Function{}, 1)
			for node := range nodes {
				l.SetFunction(node, nn.NewFunction(elementwise[rng.IntN(len(elementwise))], float32(1+rng.IntN(2))))
				l.SetConnection(node, rng.IntN(below), rng.IntN(3) > 0)
				l.SetActive(node, rng.IntN(6) > 0)
			}
			stack, below = append(stack, l), nodes
		}
		n.Experts = append(n.Experts, stack)
	}
	if len(n.Experts) > 1 {
		n.Gate = new(nn.NewLayer(rng, inputs, len(n.Experts), nn.Function{Activation: nn.Softmax}, 1))
	}
	return n
}

// drawEdit draws an edit whose fields suit its operation, with indexes that may be just out of range.
func drawEdit(t *rapid.T, n *nn.Network) nn.Edit {
	expert := rapid.IntRange(0, len(n.Experts)-1).Draw(t, "expert")
	layer := rapid.IntRange(0, len(n.Experts[expert])-1).Draw(t, "layer")
	l := n.Experts[expert][layer]
	node, input := new(rapid.IntRange(0, l.Nodes()).Draw(t, "node")), new(rapid.IntRange(0, l.Inputs).Draw(t, "input"))
	number := rapid.Float32Range(-2, 2)
	function := rapid.SampledFrom(append(elementwise, nn.Softmax)).Draw(t, "function")
	e := rapid.SampledFrom([]nn.Edit{
		{Op: nn.AddLayer},
		{Op: nn.AddLayer, Nodes: input, Function: function},
		{Op: nn.RemoveLayer},
		{Op: nn.AddNode, Node: node, Function: function},
		{Op: nn.AddNode, Node: node, Split: true},
		{Op: nn.RemoveNode, Node: node, Mean: 0.5},
		{Op: nn.AddConnection, Node: node, Input: input},
		{Op: nn.RemoveConnection, Node: node, Input: input},
		{Op: nn.SetWeights, Node: node, Weights: rapid.SliceOfN(number, l.Inputs, l.Inputs).Draw(t, "weights")},
		{Op: nn.SetFunction, Node: node, Function: function},
		{Op: nn.SetConnectivity, Node: node, Mask: rapid.SliceOfN(rapid.Bool(), l.Inputs, l.Inputs+1).Draw(t, "mask")},
		{Op: nn.SetThreshold, Node: node, Threshold: new(number.Draw(t, "threshold"))},
		{Op: nn.Activate, Node: node},
		{Op: nn.Deactivate, Node: node},
	}).Draw(t, "edit")
	e.Expert, e.Layer = &expert, &layer
	return e
}

func exact(e nn.Edit, n *nn.Network) bool {
	switch e.Op {
	case nn.AddLayer:
		return e.Nodes == nil
	case nn.RemoveLayer:
		return !slices.ContainsFunc(n.Experts[*e.Expert][*e.Layer].Functions, func(f nn.Function) bool { return f.Activation != nn.Linear })
	}
	return e.Op == nn.AddNode || e.Op == nn.AddConnection
}

// lastNets returns the net inputs of a stack's output nodes, in float64.
func lastNets(s nn.Stack, x []float64) (nets []float64) {
	for _, l := range s {
		y := make([]float64, l.Nodes())
		nets = make([]float64, l.Nodes())
		for node, f := range l.Functions {
			z := float64(l.Biases[node])
			for i, w := range l.Row(node) {
				z += float64(w) * x[i]
			}
			nets[node] = z
			if l.IsActive(node) {
				y[node] = map[nn.Activation]float64{
					nn.Sigmoid: 1 / (1 + math.Exp(-z/float64(f.T()))), nn.Tanh: math.Tanh(z), nn.ReLU: max(z, 0),
					nn.SiLU: z / (1 + math.Exp(-z)), nn.Linear: z, nn.Step: math.Ceil(min(max(z, 0), 1)),
				}[f.Activation]
			}
		}
		x = y
	}
	return nets
}

func TestAnyEditsGiveAValidNetworkThatSurvivesStorage(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		rng := random.New(rapid.Uint64().Draw(t, "seed"))
		n := drawNetwork(t, rng)
		x := make([]float64, n.Inputs())
		for i := range x {
			x[i] = rng.NormFloat64()
		}
		for range 30 {
			edit, before := drawEdit(t, n), n.Clone()
			edited, err := n.Apply(context.Background(), rng, edit)
			if !reflect.DeepEqual(n, before) {
				t.Fatal("Apply changed its receiver")
			}
			if err != nil {
				continue
			}
			if edited.Inputs() != n.Inputs() || edited.Outputs() != n.Outputs() {
				t.Fatalf("%s changed the inputs or outputs", edit.Op)
			}
			want, got := lastNets(n.Experts[*edit.Expert], x), lastNets(edited.Experts[*edit.Expert], x)
			if exact(edit, n) && !slices.EqualFunc(want, got, func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) {
				t.Fatalf("%s changed the outputs from %v to %v", edit.Op, want, got)
			}
			n = edited
		}
		checkRoundTrips(t, n)
	})
}

// checkRoundTrips checks that both stored forms give back every part of n.
func checkRoundTrips(t interface{ Fatalf(string, ...any) }, n *nn.Network) {
	var fromJSON, fromBinary nn.Network
	text, _ := json.Marshal(n)
	if err := json.Unmarshal(text, &fromJSON); err != nil {
		t.Fatalf("reading %s: %v", text, err)
	}
	want := n.Clone()
	for l := range want.Layers() {
		if !slices.Contains(l.Mask, false) {
			l.Mask = nil
		}
		if !slices.Contains(l.Active, false) {
			l.Active = nil
		}
	}
	if !reflect.DeepEqual(&fromJSON, want) {
		t.Fatalf("%s read back as %+v", text, fromJSON)
	}
	data, _ := n.MarshalBinary()
	if err := fromBinary.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(&fromBinary, n) {
		t.Fatalf("the binary form of %s read back as %+v, %v", text, fromBinary, err)
	}
}
