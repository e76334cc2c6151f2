// Package nn holds feed-forward networks: their weights and node functions,
// the passes through them, the edits that reshape them, and their stored forms.
//
// A [Network] is one [Stack] of layers, or several experts whose outputs a
// gate mixes. It is plain data, without scratch space, so any number of
// goroutines may read one at once.
package nn

import (
	"iter"
	"slices"
)

// A Stack is the layers of one network or expert, from the first hidden layer
// to the output layer.
type Stack []Layer

// Inputs returns how many values s reads.
func (s Stack) Inputs() int { return s[0].Inputs }

// Outputs returns how many values s gives.
func (s Stack) Outputs() int { return s[len(s)-1].Nodes() }

// Hidden returns the widths of the hidden layers. It is never nil.
func (s Stack) Hidden() []int {
	widths := make([]int, len(s)-1)
	for i := range widths {
		widths[i] = s[i].Nodes()
	}
	return widths
}

// Parameters counts the live weights and biases: those that are not masked and
// lead neither into nor out of an inactive node.
func (s Stack) Parameters() int {
	weights, biases := s.live()
	return weights + biases
}

func (s Stack) live() (weights, biases int) {
	var activeInputs []bool
	for i := range s {
		w, b := s[i].live(activeInputs)
		weights, biases, activeInputs = weights+w, biases+b, s[i].Active
	}
	return weights, biases
}

// Clone returns a copy that shares no memory with s.
func (s Stack) Clone() Stack {
	// Layers that lie together cost a population fewer allocations and cache misses.
	var values, nodes int
	for i := range s {
		values, nodes = values+len(s[i].Weights)+s[i].Nodes(), nodes+s[i].Nodes()
	}
	clone, floats, functions := make(Stack, len(s)), make([]float32, 0, values), make([]Function, 0, nodes)
	for i := range s {
		from, to := &s[i], &clone[i]
		to.Inputs, to.Weights, to.Biases = from.Inputs, copyTo(&floats, from.Weights), copyTo(&floats, from.Biases)
		to.Functions, to.Mask, to.Active = copyTo(&functions, from.Functions), slices.Clone(from.Mask), slices.Clone(from.Active)
	}
	return clone
}

// copyTo appends values to block, and returns the copy with no room to grow into what follows it.
func copyTo[T any](block *[]T, values []T) []T {
	*block = append(*block, values...)
	return slices.Clip((*block)[len(*block)-len(values):])
}

// A Network is a plain network, with one expert and no gate, or a modular one,
// whose output is the sum of its experts' outputs weighted by the gate's.
type Network struct {
	Experts []Stack
	Gate    *Layer // one softmax node per expert, reading the network's inputs
}

// Plain returns the network that consists of layers alone.
func Plain(layers ...Layer) *Network { return &Network{Experts: []Stack{layers}} }

// Inputs returns how many values n reads.
func (n *Network) Inputs() int { return n.Experts[0].Inputs() }

// Outputs returns how many values n gives.
func (n *Network) Outputs() int { return n.Experts[0].Outputs() }

// Parameters counts the live weights and biases of the experts and the gate.
func (n *Network) Parameters() int {
	weights, biases := n.live()
	return weights + biases
}

func (n *Network) live() (weights, biases int) {
	if n.Gate != nil {
		weights, biases = n.Gate.live(nil)
	}
	for _, expert := range n.Experts {
		w, b := expert.live()
		weights, biases = weights+w, biases+b
	}
	return weights, biases
}

// Layers yields every layer, expert by expert, and the gate last.
func (n *Network) Layers() iter.Seq[*Layer] {
	return func(yield func(*Layer) bool) {
		for _, expert := range n.Experts {
			for i := range expert {
				if !yield(&expert[i]) {
					return
				}
			}
		}
		if n.Gate != nil {
			yield(n.Gate)
		}
	}
}

// FirstLayers returns the layers that read n's inputs: each expert's first, and the gate.
func (n *Network) FirstLayers() []*Layer {
	var firsts []*Layer
	for _, expert := range n.Experts {
		firsts = append(firsts, &expert[0])
	}
	if n.Gate != nil {
		firsts = append(firsts, n.Gate)
	}
	return firsts
}

// Clone returns a copy that shares no memory with n.
func (n *Network) Clone() *Network {
	block := new(struct { // a plain network and its list of one are a single allocation
		Network
		experts [1]Stack
	})
	clone := &block.Network
	clone.Experts = block.experts[:0]
	for _, expert := range n.Experts {
		clone.Experts = append(clone.Experts, expert.Clone())
	}
	if n.Gate != nil {
		clone.Gate = new(n.Gate.Clone())
	}
	return clone
}

// A Structure is a network's size.
type Structure struct {
	// How many values it reads, after encoding.
	Inputs int `json:"inputs"`
	// The widths of its hidden layers; of the first expert, if it has several.
	Hidden []int `json:"hidden"`
	// How many values it gives.
	Outputs int `json:"outputs"`
	// How many experts it has, if it is modular.
	Experts int `json:"experts,omitempty"`
	// Its live weights: not masked, and between active nodes.
	Connections int `json:"connections"`
	// Its live weights and biases, and the levels of its learned curves and embeddings.
	Parameters int `json:"parameters"`
}

// Structure returns n's size.
func (n *Network) Structure() Structure {
	weights, biases := n.live()
	s := Structure{
		Inputs:      n.Inputs(),
		Hidden:      n.Experts[0].Hidden(),
		Outputs:     n.Outputs(),
		Connections: weights,
		Parameters:  weights + biases,
	}
	if n.Gate != nil {
		s.Experts = len(n.Experts)
	}
	return s
}
