package breed

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/check"
)

// gradients reports whether members are trained at all.
func (c *Config) gradients() bool { return c.Training.Epochs == nil || *c.Training.Epochs > 0 }

// validates reports whether members are judged on rows they did not learn from,
// with their recipes bred. Otherwise breeding is itself the learning, on the training rows.
func (c *Config) validates(p *problem.Problem) bool { return p.Tabular() && c.gradients() }

// breedsActivation reports whether the recipe chooses one function for all hidden nodes.
func (c *Config) breedsActivation() bool {
	return c.Network.Activation == nil && c.Function == nil && c.Start == nil && !c.mutatesFunctions()
}

// mutatesFunctions reports whether nodes may come to differ in their functions.
func (c *Config) mutatesFunctions() bool {
	return c.Mutation != nil || slices.Contains(c.Evolution.Mutation, string(nn.SetFunction))
}

// resolveRanges settles the ranges of layers, nodes and experts. By default
// they hold the networks that the run goes on from.
func (c *Config) resolveRanges(p *problem.Problem) error {
	e := &c.Evolution
	layers, nodes := Range{1, 2}, Range{2, 8}
	if c.validates(p) {
		const mostWeights = 2 << 20 // in the first layer
		layers, nodes = Range{0, 3}, Range{1, min(max(mostWeights/p.InputWidth(""), 8), 512)}
	}
	ancestors, err := c.ancestors(p)
	if err != nil {
		return err
	}
	var experts Range
	for _, n := range ancestors {
		for _, expert := range n.Experts {
			layers = layers.cover(len(expert) - 1)
			for _, width := range expert.Hidden() {
				nodes = nodes.cover(width)
			}
		}
		if n.Gate != nil {
			experts = experts.cover(len(n.Experts))
		}
	}
	if !c.validates(p) && c.Population != nil {
		c.inheritFunction(ancestors[0].Experts[0])
	}
	if err := c.resolveExperts(experts); err != nil {
		return err
	}
	if len(ancestors) > 0 && (ancestors[0].Gate == nil) != (c.Modular == nil) {
		return errors.New("the networks to go on from have no gate; leave out evolution.experts and modular")
	}
	switch {
	case c.Network.Hidden != nil:
		return c.fixRanges(*c.Network.Hidden)
	case c.Modular != nil && !p.Tabular() && len(ancestors) == 0:
		layers = Range{0, 1}
	}
	if e.Layers == nil {
		if e.Layers = layers; e.Nodes != nil && layers.Max() > 0 {
			e.Layers = Range{1, layers.Max()} // whoever gives widths wants a layer to have them
		}
	}
	if e.Nodes == nil {
		e.Nodes = nodes
	}
	return nil
}

// inheritFunction makes the hidden nodes' default function that of a network whose weights go on.
func (c *Config) inheritFunction(s nn.Stack) {
	if f := s[0].Functions[0]; len(s) > 1 && c.Network.Activation == nil && !c.mutatesFunctions() {
		c.Network.Activation = &f.Activation
		check.Default(&c.Network.Temperature, f.T())
	}
}

func (c *Config) resolveExperts(inherited Range) error {
	e := &c.Evolution
	if c.Modular != nil && c.Modular.Experts != nil {
		count := *c.Modular.Experts
		if e.Experts != nil && !slices.Equal(e.Experts, Range{count, count}) {
			return errors.New("modular.experts fixes what evolution.experts would breed; give one of them")
		}
		e.Experts = Range{count, count}
	}
	if e.Experts == nil {
		if e.Experts = inherited; inherited == nil && c.Modular != nil {
			e.Experts = Range{2, 4}
		}
	}
	if e.Experts != nil && c.Modular == nil {
		c.Modular = &mixture.Options{}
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
	if e.Layers != nil && e.Layers.clamp(len(hidden)) != len(hidden) ||
		e.Nodes != nil && slices.ContainsFunc(hidden, func(width int) bool { return e.Nodes.clamp(width) != width }) {
		return fmt.Errorf("network.hidden fixes the shape at %v, outside evolution.layers or evolution.nodes; give the shape or the ranges", hidden)
	}
	e.Layers, e.Nodes = layers, nodes
	return nil
}

// adoptDefaults takes base's settings, but for those that are bred.
func (c *Config) adoptDefaults(p *problem.Problem, base fit.Config) {
	network, training := base.Network, base.Training
	network.Hidden = c.Network.Hidden
	if c.validates(p) || c.mutatesFunctions() {
		network.Activation = c.Network.Activation
	}
	if set := c.Training; c.validates(p) {
		training.Encoding, training.Epochs, training.LearningRate = set.Encoding, set.Epochs, set.LearningRate
		training.WeightDecay, training.Dropout = set.WeightDecay, set.Dropout
		training.InputL1, training.InputNoise = set.InputL1, set.InputNoise
	}
	if c.Modular != nil {
		modular := *base.Modular
		if modular.Experts = c.Modular.Experts; training.LearningRate == nil {
			modular.GateRate = c.Modular.GateRate // it then follows the bred rate
		}
		c.Modular = &modular
	}
	c.Network, c.Training = network, training
}

func (c *Config) defaultEvolution(p *problem.Problem, base fit.Config) {
	e := &c.Evolution
	crossover := Names{"layer", "node"}
	mutation := Names{"add_layer", "remove_layer", "add_node", "remove_node"}
	switch {
	case c.validates(p):
		check.Default(&e.Population, len(temperaments(p)))
		check.Default(&e.Generations, c.effort(p, base, 1).generations)
		check.Default(&e.Fitness, "size")
		check.Default(&e.TournamentSize, 6)
		check.Default(&e.CrossoverRate, 0.4)
		check.Default(&e.MutationRate, 1)
		// A name that is listed more often is drawn more often.
		mutation = append(mutation, "recipe", "recipe", "recipe", "recipe", "recipe", "recipe", "recipe", "recipe")
	case c.gradients():
		check.Default(&e.Population, 20)
		check.Default(&e.Generations, 30)
		mutation = append(mutation, "weights", "set_weights", "add_connection", "remove_connection")
	default:
		check.Default(&e.Population, 100)
		check.Default(&e.Generations, 300)
		check.Default(&e.MutationRate, 0.8)
		mutation = append(mutation, "weights", "weights", "weights", "weights", "set_weights", "set_threshold")
	}
	if c.Modular != nil {
		crossover, mutation = append(crossover, "expert"), append(mutation, "add_expert", "remove_expert")
	}
	if e.Crossover == nil {
		e.Crossover = crossover
	}
	if e.Mutation == nil {
		e.Mutation = mutation
	}
	if check.Default(&e.Fitness, "error") == "size" {
		check.Default(&e.SizePrice, 0.002)
	}
	check.Default(&e.Patience, 0)
	check.Default(&e.Selection, "tournament")
	check.Default(&e.TournamentSize, 3)
	check.Default(&e.CrossoverRate, 0.6)
	check.Default(&e.MutationRate, 0.4)
	check.Default(&e.Elite, min(1, *e.Population-1))
}
