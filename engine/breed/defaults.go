package breed

import (
	"slices"

	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/search"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/check"
)

// gradients reports whether members are trained at all.
func (c *Config) gradients() bool { return c.Training.Epochs == nil || *c.Training.Epochs > 0 }

// searches reports whether members are cross-validated teachers, with their
// hyperparameters bred. Otherwise breeding is itself the learning, on the training rows.
func (c *Config) searches(p *problem.Problem) bool { return p.Tabular() && c.gradients() }

// breedsActivation reports whether a hyperparameter chooses one function for all hidden nodes.
func (c *Config) breedsActivation() bool {
	return c.Network.Activation == nil && c.Function == nil && !c.mutatesFunctions()
}

// mutatesFunctions reports whether nodes may come to differ in their functions.
func (c *Config) mutatesFunctions() bool {
	return c.Mutation != nil || slices.Contains(c.Evolution.Mutation, string(nn.SetFunction))
}

// inheritFunction makes the hidden nodes' default function that of a network whose weights go on.
func (c *Config) inheritFunction(s nn.Stack) {
	if f := s[0].Functions[0]; len(s) > 1 && c.Network.Activation == nil && !c.mutatesFunctions() {
		c.Network.Activation = &f.Activation
		check.Default(&c.Network.Temperature, f.T())
	}
}

// adoptDefaults takes base's settings, but for those that are bred.
func (c *Config) adoptDefaults(p *problem.Problem, base fit.Config) {
	network, training := base.Network, base.Training
	network.Hidden = c.Network.Hidden
	if c.searches(p) || c.mutatesFunctions() {
		network.Activation = c.Network.Activation
	}
	if c.searches(p) {
		set := c.Training
		training.Encoding, training.Epochs, training.LearningRate = set.Encoding, set.Epochs, set.LearningRate
		training.WeightDecay, training.Dropout = set.WeightDecay, set.Dropout
		training.InputL1, training.InputNoise, training.BatchSize = set.InputL1, set.InputNoise, set.BatchSize
	}
	if c.Modular != nil {
		modular := *base.Modular
		modular.Experts = c.Modular.Experts
		if training.LearningRate == nil {
			modular.GateRate = c.Modular.GateRate // it then follows the bred rate
		}
		c.Modular = &modular
	}
	c.Network, c.Training = network, training
}

// defaultEvolution fills in the evolution section. An operator that is listed more often is drawn more often.
func (c *Config) defaultEvolution(p *problem.Problem, base fit.Config) {
	e := &c.Evolution
	sizePrice := 0.002
	crossover := Names{"layer", "node"}
	mutation := Names{"add_layer", "remove_layer", "add_node", "remove_node"}
	switch {
	case c.searches(p):
		check.Default(&e.Population, search.Population())
		if e.Generations == nil {
			e.Generations = new(min(c.search(p, base).DefaultGenerations(p), MaxGenerations))
		}
		check.Default(&e.Fitness, "size")
		sizePrice = 0.0007
		check.Default(&e.Elite, *e.Population/2)
		check.Default(&e.CrossoverRate, 0.4)
		check.Default(&e.MutationRate, 1)
		mutation = append(mutation, slices.Repeat(Names{"recipe"}, 8)...)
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
		crossover = append(crossover, "expert")
		mutation = append(mutation, "add_expert", "remove_expert")
	}
	if e.Crossover == nil {
		e.Crossover = crossover
	}
	if e.Mutation == nil {
		e.Mutation = mutation
	}
	if check.Default(&e.Fitness, "error") == "size" {
		check.Default(&e.SizePrice, sizePrice)
	}
	check.Default(&e.Patience, 0)
	check.Default(&e.Selection, "tournament")
	check.Default(&e.TournamentSize, 3)
	check.Default(&e.CrossoverRate, 0.6)
	check.Default(&e.MutationRate, 0.4)
	check.Default(&e.Elite, min(1, *e.Population-1))
}
