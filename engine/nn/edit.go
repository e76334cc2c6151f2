package nn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// MaxEdits is the most edits that one call of [Network.Apply] takes.
const MaxEdits = 10_000

// An Op names a structural operation.
type Op string

// The structural operations.
const (
	AddLayer         Op = "add_layer"
	RemoveLayer      Op = "remove_layer"
	AddNode          Op = "add_node"
	RemoveNode       Op = "remove_node"
	AddConnection    Op = "add_connection"
	RemoveConnection Op = "remove_connection"
	SetWeights       Op = "set_weights"
	SetFunction      Op = "set_function"
	SetConnectivity  Op = "set_connectivity"
	SetThreshold     Op = "set_threshold"
	Activate         Op = "activate"
	Deactivate       Op = "deactivate"
)

// An Edit is one structural operation. Indexes count from 0.
type Edit struct {
	// The operation.
	Op Op `json:"op"`
	// The expert to edit, in a modular network.
	Expert *int `json:"expert,omitempty"`
	// Edit the gate of a modular network, in place of an expert's layer.
	Gate bool `json:"gate,omitempty"`
	// The layer; the output layer is the last. For add_layer, the place that the new layer takes.
	Layer *int `json:"layer,omitempty"`
	// The node. Without it, set_function sets the whole layer. add_node puts its node last unless this gives its place.
	Node *int `json:"node,omitempty"`
	// For add_connection and remove_connection: the input, or node of the layer below.
	Input *int `json:"input,omitempty"`
	// For add_layer: its width. Default: that of the layer below.
	Nodes *int `json:"nodes,omitempty"`
	// For add_node: make a twin of node and share its outgoing weights between the two.
	Split bool `json:"split,omitempty"`
	// For set_function; for add_layer (default linear); for add_node (default: its neighbour's).
	Function Activation `json:"function,omitempty"`
	// The temperature of a sigmoid function. Default 1.
	Temperature *float32 `json:"temperature,omitempty"`
	// For remove_node: the node's mean output, which the biases above take over. Default 0.
	Mean float32 `json:"mean,omitempty"`
	// For add_connection: its weight. Default 0.
	Weight float32 `json:"weight,omitempty"`
	// For set_weights: the node's weight for each input.
	Weights Vector `json:"weights,omitempty"`
	// For set_connectivity: whether the node reads each input.
	Mask []bool `json:"mask,omitempty"`
	// For set_threshold: minus the node's new bias.
	Threshold *float32 `json:"threshold,omitempty"`
}

// Apply returns a copy of n with the edits made in order, or the reason that
// one of them cannot be made. Edits that need random weights draw them from rng.
func (n *Network) Apply(ctx context.Context, rng *rand.Rand, edits ...Edit) (*Network, error) {
	if len(edits) > MaxEdits {
		return nil, fmt.Errorf("edits must list at most %d edits; got %d, so send them in parts", MaxEdits, len(edits))
	}
	edited := n.Clone()
	for i, edit := range edits {
		if err := ctx.Err(); err != nil { // one edit may copy a whole layer
			return nil, err
		}
		if err := edit.apply(rng, edited); err != nil {
			return nil, fmt.Errorf("edits[%d].%w", i, err)
		}
	}
	if err := edited.Validate(); err != nil {
		return nil, fmt.Errorf("after these edits, %w", err)
	}
	return edited, nil
}

func (e Edit) apply(rng *rand.Rand, n *Network) error {
	operations := operations()
	op, known := operations[e.Op]
	if !known {
		return fmt.Errorf("op must be one of %v; got %q", slices.Sorted(maps.Keys(operations)), e.Op)
	}
	if err := e.checkFields(op); err != nil {
		return err
	}
	s := &site{Edit: e, rng: rng, network: n}
	if err := s.locate(); err != nil {
		return err
	}
	return op.apply(s)
}

// checkFields reports a field that op needs and lacks, or is given and would ignore.
func (e Edit) checkFields(op operation) error {
	needs, takes := strings.Fields(op.needs), strings.Fields(op.takes)
	for _, field := range []struct {
		name string
		set  bool
	}{
		{"gate", e.Gate}, {"node", e.Node != nil}, {"input", e.Input != nil}, {"nodes", e.Nodes != nil},
		{"split", e.Split}, {"function", e.Function != ""}, {"temperature", e.Temperature != nil},
		{"mean", e.Mean != 0}, {"weight", e.Weight != 0}, {"weights", e.Weights != nil},
		{"mask", e.Mask != nil}, {"threshold", e.Threshold != nil},
	} {
		switch needed := slices.Contains(needs, field.name); {
		case needed && !field.set:
			return fmt.Errorf("%s is missing; %s needs it", field.name, e.Op)
		case field.set && !needed && !slices.Contains(takes, field.name):
			return fmt.Errorf("%s does not apply to %s; leave it out", field.name, e.Op)
		}
	}
	return nil
}

// A site is an edit together with the place that it names.
type site struct {
	Edit
	rng     *rand.Rand
	network *Network
	stack   *Stack // nil in the gate
	layer   *Layer
}

// locate finds the edit's layer, and checks its indexes.
func (s *site) locate() error {
	if s.Gate {
		if s.network.Gate == nil || s.Expert != nil || s.Layer != nil {
			return errors.New("gate is for modular networks, in place of expert and layer")
		}
		s.layer = s.network.Gate
	} else if err := s.locateInExpert(); err != nil {
		return err
	}
	places := s.layer.Nodes()
	if s.Op == AddNode && !s.Split {
		places++
	}
	if err := checkIndex("node", s.Node, places); err != nil {
		return err
	}
	return checkIndex("input", s.Input, s.layer.Inputs)
}

func (s *site) locateInExpert() error {
	if s.Expert == nil {
		if s.network.Gate != nil {
			return errors.New("expert is missing; a modular network needs it, or gate")
		}
		s.Expert = new(0)
	}
	if err := checkIndex("expert", s.Expert, len(s.network.Experts)); err != nil {
		return err
	}
	s.stack = &s.network.Experts[*s.Expert]
	if s.Layer == nil {
		return fmt.Errorf("layer is missing; %s needs it", s.Op)
	}
	if err := checkIndex("layer", s.Layer, len(*s.stack)); err != nil {
		return err
	}
	s.layer = &(*s.stack)[*s.Layer]
	return nil
}

func checkIndex(name string, index *int, n int) error {
	if index != nil && (*index < 0 || *index >= n) {
		return fmt.Errorf("%s must be from 0 to %d; got %d", name, n-1, *index)
	}
	return nil
}
