package breed

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// resolveRanges settles the ranges of layers, nodes and experts. By default
// they hold the networks that the run goes on from.
func (c *Config) resolveRanges(p *problem.Problem) error {
	ancestors, err := c.ancestors(p)
	if err != nil {
		return err
	}
	if !c.searches(p) && c.Population != nil {
		c.inheritFunction(ancestors[0].Experts[0])
	}
	if err := c.resolveExperts(ancestors); err != nil {
		return err
	}
	if c.Network.Hidden != nil {
		return c.fixRanges(*c.Network.Hidden)
	}
	e := &c.Evolution
	layers, nodes := c.defaultRanges(p, ancestors)
	if e.Nodes != nil && layers.Max() > 0 {
		layers = Range{1, layers.Max()} // whoever gives widths wants a layer to have them
	}
	if e.Layers == nil {
		e.Layers = layers
	}
	if e.Nodes == nil {
		e.Nodes = nodes
	}
	return nil
}

func (c *Config) defaultRanges(p *problem.Problem, ancestors []*nn.Network) (layers, nodes Range) {
	const mostWeights = 2 << 20 // in the first layer
	layers, nodes = Range{1, 2}, Range{2, 8}
	switch {
	case c.searches(p):
		layers, nodes = Range{0, 3}, Range{1, min(max(mostWeights/p.InputWidth(""), 8), 512)}
	case c.Modular != nil && !p.Tabular() && len(ancestors) == 0:
		layers = Range{0, 1}
	}
	for _, n := range ancestors {
		for _, expert := range n.Experts {
			layers = layers.Cover(len(expert) - 1)
			for _, width := range expert.Hidden() {
				nodes = nodes.Cover(width)
			}
		}
	}
	return layers, nodes
}

func (c *Config) resolveExperts(ancestors []*nn.Network) error {
	e := &c.Evolution
	if c.Modular != nil && c.Modular.Experts != nil {
		fixed := Range{*c.Modular.Experts, *c.Modular.Experts}
		if e.Experts != nil && !slices.Equal(e.Experts, fixed) {
			return errors.New("modular.experts fixes what evolution.experts would breed; give one of them")
		}
		e.Experts = fixed
	}
	if e.Experts == nil {
		for _, n := range ancestors {
			if n.Gate != nil {
				e.Experts = e.Experts.Cover(len(n.Experts))
			}
		}
	}
	switch {
	case e.Experts == nil && c.Modular != nil:
		e.Experts = Range{2, 4}
	case e.Experts != nil && c.Modular == nil:
		c.Modular = &mixture.Options{}
	}
	if len(ancestors) > 0 && (ancestors[0].Gate == nil) != (c.Modular == nil) {
		return errors.New("the networks to go on from have no gate; leave out evolution.experts and modular")
	}
	return nil
}

// fixRanges makes the ranges those of one shape.
func (c *Config) fixRanges(hidden []int) error {
	e := &c.Evolution
	layers, nodes := Range{len(hidden), len(hidden)}, Range{1, 1}
	if len(hidden) > 0 {
		nodes = Range{slices.Min(hidden), slices.Max(hidden)}
	}
	if e.Layers.Excludes(len(hidden)) || slices.ContainsFunc(hidden, e.Nodes.Excludes) {
		return fmt.Errorf("network.hidden fixes the shape at %v, outside evolution.layers or evolution.nodes; give the shape or the ranges", hidden)
	}
	e.Layers, e.Nodes = layers, nodes
	return nil
}

// checkSizes refuses ranges that no network can meet.
func (c *Config) checkSizes(p *problem.Problem) error {
	e, s := c.Evolution, c.space()
	floor := s.Pruner().Floor(s.Experts.Min(), e.Layers.Min(), p.OutputWidth())
	remedy := "raise it, or lower the least of evolution.layers and evolution.nodes"
	switch {
	case *e.Elite > *e.Population:
		return fmt.Errorf("evolution.elite must be at most the population of %d; got %d", *e.Population, *e.Elite)
	case e.MaxParameters != nil && *e.MaxParameters < floor:
		return fmt.Errorf("evolution.max_parameters is %d, but the smallest network allowed needs %d; %s", *e.MaxParameters, floor, remedy)
	case e.MaxBytes != nil && *e.MaxBytes < fewestBytes(s, p):
		return fmt.Errorf("evolution.max_bytes is %d, but the smallest network allowed needs about %d; %s", *e.MaxBytes, fewestBytes(s, p), remedy)
	}
	if err := nn.ValidateSize(s.Largest(p.InputWidth(""), p.OutputWidth())); err != nil {
		return fmt.Errorf("evolution.layers and evolution.nodes allow too large a member: %w", err)
	}
	return nil
}
