package nn

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A Layer is a row of nodes that all read the layer below.
type Layer struct {
	Inputs    int
	Weights   []float32  // [node][input]
	Biases    []float32  // per node; a threshold is minus the bias
	Functions []Function // per node
	Mask      []bool     // [node][input]; nil if all are connected. Masked weights are 0.
	Active    []bool     // per node; nil if all are. An inactive node outputs 0 and does not learn.
}

// NewLayer returns a fully connected layer whose weights and biases are
// uniform in ±spread. With spread 0, rng may be nil.
func NewLayer(rng *rand.Rand, inputs, nodes int, f Function, spread float32) Layer {
	return Layer{
		Inputs:    inputs,
		Weights:   uniform(rng, nodes*inputs, spread),
		Biases:    uniform(rng, nodes, spread),
		Functions: slices.Repeat([]Function{f}, nodes),
	}
}

// Spread returns the range of random weights that gives a node's net input
// about the variance of one of its inputs.
func Spread(inputs int) float32 { return float32(math.Sqrt(3 / float64(inputs))) }

func uniform(rng *rand.Rand, n int, spread float32) []float32 {
	values := make([]float32, n)
	if spread != 0 {
		for i := range values {
			values[i] = spread * (2*rng.Float32() - 1)
		}
	}
	return values
}

// Nodes returns the layer's width.
func (l *Layer) Nodes() int { return len(l.Biases) }

// Row returns the weights into node. It shares the layer's memory.
func (l *Layer) Row(node int) []float32 { return l.Weights[node*l.Inputs:][:l.Inputs:l.Inputs] }

// Threshold returns the net input at which node turns on: minus its bias.
func (l *Layer) Threshold(node int) float32 { return -l.Biases[node] }

// Connected reports whether node reads input.
func (l *Layer) Connected(node, input int) bool { return l.Mask == nil || l.Mask[node*l.Inputs+input] }

// IsActive reports whether node is switched on.
func (l *Layer) IsActive(node int) bool { return l.Active == nil || l.Active[node] }

// Clone returns a copy that shares no memory with l.
func (l *Layer) Clone() Layer { return Stack{*l}.Clone()[0] }

// live counts the weights and biases that can affect l's outputs, given which
// of its inputs are active (nil: all).
func (l *Layer) live(activeInputs []bool) (weights, biases int) {
	if l.Mask == nil && l.Active == nil && activeInputs == nil {
		return len(l.Weights), l.Nodes()
	}
	for node := range l.Nodes() {
		if !l.IsActive(node) {
			continue
		}
		biases++
		if l.Mask == nil && activeInputs == nil {
			weights += l.Inputs
			continue
		}
		for input := range l.Inputs {
			if l.Connected(node, input) && (activeInputs == nil || activeInputs[input]) {
				weights++
			}
		}
	}
	return weights, biases
}

// SetConnection adds or removes the connection from input to node. One that is
// added starts at weight 0, which leaves the outputs unchanged; one that is
// removed stays at 0 through training.
func (l *Layer) SetConnection(node, input int, connected bool) {
	if l.Connected(node, input) == connected {
		return
	}
	l.Mask = orAll(l.Mask, len(l.Weights))
	l.Mask[node*l.Inputs+input] = connected
	l.Row(node)[input] = 0
}

// SetConnectivity replaces node's connections. Those it keeps keep their weights.
func (l *Layer) SetConnectivity(node int, mask []bool) {
	for input, connected := range mask {
		l.SetConnection(node, input, connected)
	}
}

// SetWeights replaces the weights of node's connections.
func (l *Layer) SetWeights(node int, weights []float32) {
	for input, w := range weights {
		if l.Connected(node, input) {
			l.Row(node)[input] = w
		}
	}
}

// SetFunction replaces node's function. Its weights stay.
func (l *Layer) SetFunction(node int, f Function) { l.Functions[node] = f }

// SetFunctions gives every node the function f.
func (l *Layer) SetFunctions(f Function) {
	for node := range l.Functions {
		l.Functions[node] = f
	}
}

// SetThreshold sets node's bias to minus threshold.
func (l *Layer) SetThreshold(node int, threshold float32) { l.Biases[node] = 0 - threshold }

// SetActive switches node on or off. Its weights stay, so switching it on again restores it.
func (l *Layer) SetActive(node int, active bool) {
	if l.IsActive(node) != active {
		l.Active = orAll(l.Active, l.Nodes())
		l.Active[node] = active
	}
}

// orAll spells out flags where nil stands for n that are all true.
func orAll(flags []bool, n int) []bool {
	if flags == nil {
		return slices.Repeat([]bool{true}, n)
	}
	return flags
}
