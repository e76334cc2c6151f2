package nn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Format is the version of the stored forms that this package writes, and the
// newest that it reads.
const Format = 1

var errCustom = errors.New("a network with a custom node function cannot be stored")

// A Document is a network as JSON holds it: either layers, or experts and a gate.
type Document struct {
	// The version of this format.
	Format int `json:"format,omitempty" example:"1"`
	// The network's size. Ignored on import.
	Structure *Structure `json:"structure,omitempty"`
	// The layers of a plain network, from the first hidden one to the outputs.
	Layers LayerDocuments `json:"layers,omitempty"`
	// The gate of a modular network: one softmax node for each expert.
	Gate *LayerDocument `json:"gate,omitempty"`
	// The experts of a modular network.
	Experts ExpertDocuments `json:"experts,omitempty"`
}

// An ExpertDocument is one expert of a modular network.
type ExpertDocument struct {
	// Its layers, from the first hidden one to the outputs.
	Layers LayerDocuments `json:"layers"`
}

// A LayerDocument is one layer.
type LayerDocument struct {
	// The function of every node.
	Activation Activation `json:"activation,omitempty"`
	// The function of each node, where they differ.
	Activations []Activation `json:"activations,omitempty"`
	// T in the sigmoid 1/(1+exp(-net/T)). Default 1.
	Temperature *float32 `json:"temperature,omitempty"`
	// The temperature of each node, where they differ; 1 for a node that is no sigmoid.
	Temperatures Vector `json:"temperatures,omitempty"`
	// The weights, as [node][input].
	Weights []Vector `json:"weights"`
	// The bias of each node: minus its threshold.
	Biases Vector `json:"biases"`
	// Which connections exist, as [node][input]. Default: all.
	Mask [][]bool `json:"mask,omitempty"`
	// Which nodes are switched on. Default: all.
	Active []bool `json:"active,omitempty"`
}

// Document returns n's JSON form, which shares n's memory.
func (n *Network) Document() (Document, error) {
	if n.hasCustom() {
		return Document{}, errCustom
	}
	d := Document{Format: Format, Structure: new(n.Structure())}
	if n.Gate == nil {
		d.Layers = n.Experts[0].document()
		return d, nil
	}
	d.Gate = new(n.Gate.document())
	d.Gate.Activation = ""
	for _, expert := range n.Experts {
		d.Experts = append(d.Experts, ExpertDocument{expert.document()})
	}
	return d, nil
}

func (n *Network) hasCustom() bool {
	for l := range n.Layers() {
		if slices.ContainsFunc(l.Functions, func(f Function) bool { return f.Custom != nil }) {
			return true
		}
	}
	return false
}

func (s Stack) document() LayerDocuments {
	layers := make(LayerDocuments, len(s))
	for i := range s {
		layers[i] = s[i].document()
	}
	return layers
}

func (l *Layer) document() LayerDocument {
	d := LayerDocument{Biases: l.Biases}
	for node, f := range l.Functions {
		d.Weights = append(d.Weights, l.Row(node))
		d.Activations = append(d.Activations, f.Activation)
		d.Temperatures = append(d.Temperatures, f.T())
	}
	if allEqual(d.Activations) {
		d.Activation, d.Activations = d.Activations[0], nil
	}
	if allEqual(d.Temperatures) {
		if t := d.Temperatures[0]; t != 1 {
			d.Temperature = &t
		}
		d.Temperatures = nil
	}
	if slices.Contains(l.Mask, false) {
		d.Mask = slices.Collect(slices.Chunk(l.Mask, l.Inputs))
	}
	if slices.Contains(l.Active, false) {
		d.Active = l.Active
	}
	return d
}

func allEqual[T comparable](values []T) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return v != values[0] })
}

// Network returns the network that d describes, or what is wrong with d.
func (d *Document) Network() (*Network, error) {
	if err := validateFormat(d.Format); err != nil {
		return nil, err
	}
	modular := d.Experts != nil || d.Gate != nil
	if modular == (d.Layers != nil) || modular && d.Gate == nil {
		return nil, errors.New("a network needs either layers, or both experts and gate")
	}
	n := new(Network)
	if modular {
		gate, err := d.Gate.layer(Softmax)
		if err != nil {
			return nil, fmt.Errorf("gate.%w", err)
		}
		n.Gate = &gate
		for i, expert := range d.Experts {
			stack, err := expert.Layers.stack()
			if err != nil {
				return nil, fmt.Errorf("experts[%d].%w", i, err)
			}
			n.Experts = append(n.Experts, stack)
		}
	} else {
		stack, err := d.Layers.stack()
		if err != nil {
			return nil, err
		}
		n.Experts = []Stack{stack}
	}
	if err := n.Validate(); err != nil {
		return nil, err
	}
	return n, nil
}

func validateFormat(format int) error {
	if format < 0 || format > Format {
		return fmt.Errorf("format must be %d; got %d, which needs a newer version of Netbreed", Format, format)
	}
	return nil
}

func (layers LayerDocuments) stack() (Stack, error) {
	stack := make(Stack, len(layers))
	for i := range layers {
		var err error
		if stack[i], err = layers[i].layer(""); err != nil {
			return nil, fmt.Errorf("layers[%d].%w", i, err)
		}
	}
	return stack, nil
}

// layer flattens d. It checks only what flattening would hide from [Network.Validate].
func (d *LayerDocument) layer(implied Activation) (l Layer, err error) {
	nodes := len(d.Weights)
	if nodes == 0 || nodes > MaxNodes {
		return l, fmt.Errorf("weights must have a row for each of 1 to %d nodes; got %d", MaxNodes, nodes)
	}
	if len(d.Biases) != nodes {
		return l, fmt.Errorf("biases must have an entry for each of the %d rows of weights; got %d (weights are [node][input])", nodes, len(d.Biases))
	}
	l = Layer{Inputs: len(d.Weights[0]), Biases: slices.Clone(d.Biases), Active: slices.Clone(d.Active)}
	if l.Weights, err = flatten("weights", d.Weights, l.Inputs); err != nil {
		return l, err
	}
	if d.Mask != nil {
		if l.Mask, err = flatten("mask", d.Mask, l.Inputs); err != nil {
			return l, err
		}
	}
	l.Functions, err = d.functions(implied)
	return l, err
}

func flatten[Row ~[]T, T any](name string, rows []Row, inputs int) ([]T, error) {
	for i, row := range rows {
		if len(row) != inputs {
			return nil, fmt.Errorf("%s[%d] must have an entry for each of the %d inputs, as weights[0] has; got %d", name, i, inputs, len(row))
		}
	}
	flat := make([]T, 0, len(rows)*inputs)
	for _, row := range rows {
		flat = append(flat, row...)
	}
	return flat, nil
}

// functions returns each node's function. Per-node entries override the layer's.
func (d *LayerDocument) functions(implied Activation) ([]Function, error) {
	nodes := len(d.Weights)
	switch {
	case d.Activations != nil && len(d.Activations) != nodes:
		return nil, fmt.Errorf("activations must have an entry for each of the %d nodes; got %d", nodes, len(d.Activations))
	case d.Temperatures != nil && len(d.Temperatures) != nodes:
		return nil, fmt.Errorf("temperatures must have an entry for each of the %d nodes; got %d", nodes, len(d.Temperatures))
	}
	functions := make([]Function, nodes)
	anySigmoid := slices.Contains(d.Activations, Sigmoid)
	for node := range functions {
		f := Function{Activation: cmp.Or(d.Activation, implied), Temperature: 1}
		if d.Activations != nil {
			f.Activation = d.Activations[node]
		}
		// In a mixed layer, the layer's temperature is meant for its sigmoids.
		if d.Temperature != nil && (f.Activation == Sigmoid || !anySigmoid) {
			f.Temperature = *d.Temperature
		}
		if d.Temperatures != nil {
			f.Temperature = d.Temperatures[node]
		}
		var err error
		if functions[node], err = written(f.Activation, f.Temperature); err != nil {
			return nil, err
		}
	}
	return functions, nil
}

// written checks a function as a user wrote it, where a temperature of 0 is not 1.
func written(a Activation, temperature float32) (Function, error) {
	if err := ValidateTemperature(temperature); err != nil {
		return Function{}, fmt.Errorf("temperature %w", err)
	}
	return NewFunction(a, temperature), Function{Activation: a, Temperature: temperature}.validate()
}
