package nn

import (
	"errors"
	"fmt"
	"slices"
)

// The limits on a network's size.
const (
	MaxHidden     = 64         // hidden layers of one expert
	MaxNodes      = 65_536     // nodes in one layer
	MaxExperts    = 64         // experts under one gate
	MaxParameters = 20_000_000 // weights and biases, live or not
)

// Size counts the weights and biases that n holds, live or not.
func (n *Network) Size() int {
	size := 0
	for l := range n.Layers() {
		size += len(l.Weights) + len(l.Biases)
	}
	return size
}

// SizeOf counts the weights and biases of a plain network of the given widths.
func SizeOf(inputs int, hidden []int, outputs int) (size int) {
	for _, width := range hidden {
		size, inputs = size+(inputs+1)*width, width
	}
	return size + (inputs+1)*outputs
}

// ValidateSize reports whether a network may hold size weights and biases.
func ValidateSize(size int) error {
	if size > MaxParameters {
		return fmt.Errorf("a network holds at most %d weights and biases, and this one needs %d; use fewer or narrower layers", MaxParameters, size)
	}
	return nil
}

// Validate reports the first thing wrong with n, under its name in the JSON form.
func (n *Network) Validate() error {
	switch {
	case len(n.Experts) == 0 || len(n.Experts) > MaxExperts:
		return fmt.Errorf("experts must list 1 to %d experts; got %d", MaxExperts, len(n.Experts))
	case n.Gate == nil && len(n.Experts) > 1:
		return errors.New("gate is missing; several experts need one")
	}
	if err := ValidateSize(n.Size()); err != nil {
		return err
	}
	if n.Gate == nil {
		return n.Experts[0].validate()
	}
	for i, expert := range n.Experts {
		if err := expert.validate(); err != nil {
			return fmt.Errorf("experts[%d].%w", i, err)
		}
		if expert.Inputs() != n.Inputs() || expert.Outputs() != n.Outputs() {
			return fmt.Errorf("experts[%d] must have the %d inputs and %d outputs of experts[0]; got %d and %d",
				i, n.Inputs(), n.Outputs(), expert.Inputs(), expert.Outputs())
		}
	}
	if err := n.validateGate(); err != nil {
		return fmt.Errorf("gate.%w", err)
	}
	return nil
}

func (n *Network) validateGate() error {
	if err := n.Gate.validate(); err != nil {
		return err
	}
	if n.Gate.Nodes() != len(n.Experts) || n.Gate.Inputs != n.Inputs() {
		return fmt.Errorf("weights must have a row for each of the %d experts and a column for each of the %d inputs; got %d by %d",
			len(n.Experts), n.Inputs(), n.Gate.Nodes(), n.Gate.Inputs)
	}
	if !n.Gate.Functions[0].isSoftmax() {
		return errors.New("activation must be softmax, or left out")
	}
	return nil
}

func (s Stack) validate() error {
	if len(s) == 0 || len(s) > MaxHidden+1 {
		return fmt.Errorf("layers must list an output layer after at most %d hidden ones; got %d layers", MaxHidden, len(s))
	}
	for i := range s {
		l := &s[i]
		if err := l.validate(); err != nil {
			return fmt.Errorf("layers[%d].%w", i, err)
		}
		if i > 0 && l.Inputs != s[i-1].Nodes() {
			return fmt.Errorf("layers[%d].weights must have rows of %d, one weight for each node below; got %d (weights are [node][input])",
				i, s[i-1].Nodes(), l.Inputs)
		}
		if i < len(s)-1 && l.Functions[0].isSoftmax() {
			return fmt.Errorf("layers[%d].activation cannot be softmax, which is for the output layer only", i)
		}
	}
	return nil
}

func (l *Layer) validate() error {
	nodes := l.Nodes()
	switch {
	case nodes < 1 || nodes > MaxNodes:
		return fmt.Errorf("weights must have a row for each of 1 to %d nodes; got %d", MaxNodes, nodes)
	case l.Inputs < 1 || len(l.Weights) != nodes*l.Inputs:
		return fmt.Errorf("weights must hold %d rows of one weight for each input; got %d weights for %d inputs", nodes, len(l.Weights), l.Inputs)
	case len(l.Functions) != nodes:
		return fmt.Errorf("activations must have an entry for each of the %d nodes; got %d", nodes, len(l.Functions))
	case l.Mask != nil && len(l.Mask) != len(l.Weights):
		return fmt.Errorf("mask must have an entry for each of the %d weights; got %d", len(l.Weights), len(l.Mask))
	case l.Active != nil && len(l.Active) != nodes:
		return fmt.Errorf("active must have an entry for each of the %d nodes; got %d", nodes, len(l.Active))
	case l.Functions[0].isSoftmax() && slices.Contains(l.Active, false):
		return errors.New("active cannot switch off a softmax node, whose outputs sum to 1")
	}
	for node := range nodes {
		if err := l.validateNode(node); err != nil {
			return err
		}
	}
	return nil
}

func (l *Layer) validateNode(node int) error {
	if err := l.Functions[node].validate(); err != nil {
		return err
	}
	if l.Functions[node].isSoftmax() != l.Functions[0].isSoftmax() {
		return errors.New("activations must be softmax for every node or for none")
	}
	if !finite(l.Biases[node]) {
		return fmt.Errorf("biases[%d] must be finite; got %g", node, l.Biases[node])
	}
	for input, w := range l.Row(node) {
		if !finite(w) {
			return fmt.Errorf("weights[%d][%d] must be finite; got %g", node, input, w)
		}
		if w != 0 && !l.Connected(node, input) {
			return fmt.Errorf("weights[%d][%d] must be 0, since mask removes that connection; got %g", node, input, w)
		}
	}
	return nil
}
