package nn

import (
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
func (l *Layer) Clone() Layer {
	return Layer{
		Inputs:    l.Inputs,
		Weights:   slices.Clone(l.Weights),
		Biases:    slices.Clone(l.Biases),
		Functions: slices.Clone(l.Functions),
		Mask:      slices.Clone(l.Mask),
		Active:    slices.Clone(l.Active),
	}
}

// live counts the weights and biases that can affect l's outputs, given which
// of its inputs are active (nil: all).
func (l *Layer) live(activeInputs []bool) (weights, biases int) {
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
