package nn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/internal/indices"
)

// An operation is what an [Op] does, and the fields of an [Edit] that it reads
// besides expert and layer.
type operation struct {
	needs, takes string
	apply        func(*site) error
}

func operations() map[Op]operation {
	return map[Op]operation{
		AddLayer:         {"", "nodes function temperature", (*site).addLayer},
		RemoveLayer:      {"", "", (*site).removeLayer},
		AddNode:          {"", "node split function temperature", (*site).addNode},
		RemoveNode:       {"node", "mean", (*site).removeNode},
		AddConnection:    {"node input", "gate weight", (*site).addConnection},
		RemoveConnection: {"node input", "gate", (*site).removeConnection},
		SetWeights:       {"node weights", "gate", (*site).setWeights},
		SetFunction:      {"function", "node temperature", (*site).setFunction},
		SetConnectivity:  {"node mask", "gate", (*site).setConnectivity},
		SetThreshold:     {"node threshold", "gate", (*site).setThreshold},
		Activate:         {"node", "", (*site).setActive},
		Deactivate:       {"node", "", (*site).setActive},
	}
}

func (s *site) addLayer() error {
	inputs, nodes := s.layer.Inputs, s.layer.Inputs
	if s.Nodes != nil {
		nodes = *s.Nodes
	}
	switch {
	case nodes < 1 || nodes > MaxNodes:
		return fmt.Errorf("nodes must be from 1 to %d; got %d", MaxNodes, nodes)
	case len(*s.stack) > MaxHidden:
		return fmt.Errorf("op would pass the limit of %d hidden layers; remove one first", MaxHidden)
	}
	f, err := s.function(Function{Activation: Linear})
	if err != nil {
		return err
	}
	if err := s.checkGrowth(nodes*(inputs+1) + (nodes-inputs)*s.layer.Nodes()); err != nil {
		return err
	}
	s.stack.AddLayer(s.rng, *s.Layer, nodes, f)
	return nil
}

func (s *site) removeLayer() error {
	above, err := s.above()
	if err != nil {
		return err
	}
	inputs, nodes := s.layer.Inputs, s.layer.Nodes()
	if err := s.checkGrowth((inputs-nodes)*above.Nodes() - nodes*(inputs+1)); err != nil {
		return err
	}
	s.stack.RemoveLayer(*s.Layer)
	return nil
}

func (s *site) addNode() error {
	above, err := s.above()
	if err != nil {
		return err
	}
	if err := s.checkGrowth(s.layer.Inputs + 1 + above.Nodes()); err != nil {
		return err
	}
	if s.Split {
		if s.Node == nil || s.Function != "" || s.Temperature != nil {
			return errors.New("split needs node, the one to split, and no function or temperature")
		}
		s.stack.SplitNode(*s.Layer, *s.Node)
		return nil
	}
	last := s.layer.Nodes()
	f, err := s.function(s.layer.Functions[last-1])
	if err != nil {
		return err
	}
	s.stack.AddNodes(s.rng, *s.Layer, 1, f)
	if s.Node != nil {
		s.stack.KeepNodes(*s.Layer, slices.Insert(indices.UpTo(last), *s.Node, last))
	}
	return nil
}

func (s *site) removeNode() error {
	if _, err := s.above(); err != nil {
		return err
	}
	if s.layer.Nodes() == 1 {
		return errors.New("node is the only one of its layer; use remove_layer")
	}
	s.stack.RemoveNode(*s.Layer, *s.Node, s.Mean)
	return nil
}

func (s *site) addConnection() error {
	if s.layer.Connected(*s.Node, *s.Input) {
		return fmt.Errorf("input %d is already connected to node %d; set_weights changes its weight", *s.Input, *s.Node)
	}
	s.layer.SetConnection(*s.Node, *s.Input, true)
	s.layer.Row(*s.Node)[*s.Input] = s.Weight
	return nil
}

func (s *site) removeConnection() error {
	if !s.layer.Connected(*s.Node, *s.Input) {
		return fmt.Errorf("input %d is not connected to node %d, so there is nothing to remove", *s.Input, *s.Node)
	}
	s.layer.SetConnection(*s.Node, *s.Input, false)
	return nil
}

func (s *site) setWeights() error {
	if len(s.Weights) != s.layer.Inputs {
		return fmt.Errorf("weights must have an entry for each of the %d inputs; got %d", s.layer.Inputs, len(s.Weights))
	}
	for input, w := range s.Weights {
		if w != 0 && !s.layer.Connected(*s.Node, input) {
			return fmt.Errorf("weights[%d] must be 0, since that connection is removed; add_connection restores it", input)
		}
	}
	s.layer.SetWeights(*s.Node, s.Weights)
	return nil
}

func (s *site) setFunction() error {
	f, err := s.function(Function{})
	if err != nil {
		return err
	}
	for node := range s.layer.Nodes() {
		if s.Node == nil || *s.Node == node {
			s.layer.SetFunction(node, f)
		}
	}
	return nil
}

func (s *site) setConnectivity() error {
	if len(s.Mask) != s.layer.Inputs {
		return fmt.Errorf("mask must have an entry for each of the %d inputs; got %d", s.layer.Inputs, len(s.Mask))
	}
	s.layer.SetConnectivity(*s.Node, s.Mask)
	return nil
}

func (s *site) setThreshold() error {
	s.layer.SetThreshold(*s.Node, *s.Threshold)
	return nil
}

func (s *site) setActive() error {
	s.layer.SetActive(*s.Node, s.Op == Activate)
	return nil
}

// above returns the layer that reads the edit's, which must therefore be hidden.
func (s *site) above() (*Layer, error) {
	if *s.Layer == len(*s.stack)-1 {
		return nil, fmt.Errorf("layer %d is the output layer, whose width is fixed; %s needs a hidden one, which add_layer makes", *s.Layer, s.Op)
	}
	return &(*s.stack)[*s.Layer+1], nil
}

// function returns the function that the edit gives, or else fallback.
func (s *site) function(fallback Function) (Function, error) {
	if s.Function == "" {
		if s.Temperature != nil {
			return Function{}, errors.New(`temperature needs "function":"sigmoid" beside it`)
		}
		return fallback, nil
	}
	if err := s.Function.Validate(); err != nil {
		return Function{}, fmt.Errorf("function %w", err)
	}
	if s.Temperature == nil {
		return written(s.Function, 1)
	}
	return written(s.Function, *s.Temperature)
}

// checkGrowth refuses an edit before it allocates more than a network may hold.
func (s *site) checkGrowth(parameters int) error {
	if err := ValidateSize(s.network.Size() + parameters); err != nil {
		return fmt.Errorf("op cannot be made: %w", err)
	}
	return nil
}
