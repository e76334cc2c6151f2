package breed

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
)

// newCycle puts together the algorithms that the config names or supplies.
func (r *Run) newCycle() *evolve.Cycle[Genome] {
	c, e := r.config, r.config.Evolution
	if c.Fitness == nil {
		if c.Fitness = (evolve.InverseError[Genome]{}); *e.Fitness == "size" {
			c.Fitness = r.pricedSize()
		}
	}
	if c.Selection == nil {
		c.Selection = selections(*e.TournamentSize)[*e.Selection]
	}
	if c.Crossover == nil {
		c.Crossover = crossover{named(e.Crossover, crossings()), r.space.genes}
	}
	if c.Mutation == nil {
		c.Mutation = mutation{named(e.Mutation, changes()), r.space}
	}
	mutate := func(rng *rand.Rand, g Genome) Genome { return r.admit(rng, c.Mutation.Mutate(rng, g)) }
	cycle := &evolve.Cycle[Genome]{
		Seed: c.Seed, Size: *e.Population, Elite: *e.Elite, CrossoverRate: *e.CrossoverRate, MutationRate: *e.MutationRate,
		Create: func(rng *rand.Rand, member int) Genome {
			if len(r.founders) > 0 {
				return mutate(rng, choose(rng, r.founders))
			}
			return r.admit(rng, r.draw(rng, member))
		},
		Evaluate:  r.evaluate,
		Fitness:   c.Fitness,
		Selection: c.Selection,
		Crossover: evolve.CrossoverFunc[Genome](func(rng *rand.Rand, a, b Genome) (Genome, Genome) {
			a, b = c.Crossover.Cross(rng, a, b)
			return r.admit(rng, a), r.admit(rng, b)
		}),
		Mutation: evolve.MutationFunc[Genome](mutate),
	}
	if r.config.Crossover == nil && r.config.Mutation == nil { // a caller's operators may keep state
		cycle.Parallel = r.machine.For
	}
	return cycle
}

// functions returns the functions that hidden nodes may have, the default first.
func (r *Run) functions() []nn.Function {
	c := r.config
	if c.Function != nil {
		return []nn.Function{*c.Function}
	}
	var functions []nn.Function
	switch {
	case c.Start == nil:
		functions = append(functions, nn.NewFunction(*r.base.Network.Activation, *r.base.Network.Temperature))
	case len(c.Start.Network.Experts[0]) > 1:
		functions = append(functions, c.Start.Network.Experts[0][0].Functions[0])
	}
	if c.Network.Activation == nil {
		for _, a := range []nn.Activation{nn.Tanh, nn.SiLU, nn.ReLU, nn.Sigmoid} {
			functions = append(functions, nn.Function{Activation: a})
		}
	}
	return functions
}

// recipe returns the default recipe, which is the only one where none is bred.
func (r *Run) recipe() job.Recipe {
	t := r.base.Training
	return job.Recipe{
		Encoding: string(r.config.encodings(r.problem)[0]), Activation: string(r.space.functions[0].Activation),
		LearningRate: *t.LearningRate, WeightDecay: *t.WeightDecay, Dropout: *t.Dropout,
		InputL1: *t.InputL1, InputNoise: *t.InputNoise, InputShare: 1, BatchSize: *t.BatchSize, Epochs: *t.Epochs,
	}
}

// draw returns a random member of the first generation.
func (r *Run) draw(rng *rand.Rand, member int) Genome {
	g := Genome{Recipe: r.recipe()}
	layers, nodes := r.space.layers, r.space.nodes
	if all := temperaments(r.problem); r.validates {
		t := all[member%len(all)]
		layers, nodes = t.layers, t.nodes
		wanted := t.recipe(g.Recipe, fit.Restraint(len(r.rows)))
		for _, gene := range r.space.genes {
			if gene.take(&g.Recipe, wanted); member >= len(all) && rng.IntN(3) == 0 {
				gene.mutate(rng, &g.Recipe)
			}
		}
	}
	shapes := make([][]int, r.space.experts.draw(rng))
	for i := range shapes {
		shapes[i] = r.space.drawHidden(rng, layers, nodes)
	}
	g.Network, g.Reads = r.build(rng, r.view(g.Recipe.Encoding, 0), shapes), g.Recipe.Encoding
	for _, expert := range g.Network.Experts {
		for _, layer := range expert[:len(expert)-1] {
			copy(layer.Functions, slices.Repeat([]nn.Function{r.space.function(&g)}, layer.Nodes()))
		}
	}
	return g
}

// build returns a random network with an expert of each shape.
func (r *Run) build(rng *rand.Rand, v *view, shapes [][]int) *nn.Network {
	n, shape := &nn.Network{}, r.base.Network
	for _, hidden := range shapes {
		shape.Hidden = &hidden
		n.Experts = append(n.Experts, shape.Build(rng, r.problem, v.width))
	}
	if r.config.Modular != nil {
		n.Gate = r.base.Modular.Gate(rng, len(shapes), v.inputs, v.data())
	}
	return n
}

// admit makes a new genome, which it may change in place, one that the run can try.
func (r *Run) admit(rng *rand.Rand, g Genome) Genome {
	g = Genome{Network: g.Network, Recipe: g.Recipe, Reads: g.Reads}
	r.space.confine(rng, &g)
	if r.validates {
		r.afford(rng, &g, r.effort.perFit)
	}
	return g
}

// afford cuts g's training, and then its width, until a fold costs at most so many nominal seconds.
func (r *Run) afford(rng *rand.Rand, g *Genome, seconds float64) {
	rows := r.count(r.folds[0].Train)
	fewest := g.Recipe.Epochs
	if r.config.Training.Epochs == nil {
		fewest = min(fewest, max(*r.base.Training.Epochs/4, 1))
	}
	for cost := r.cost(*g, rows); cost > seconds; cost = r.cost(*g, rows) {
		if g.Recipe.Epochs > fewest {
			g.Recipe.Epochs = max(fewest, int(float64(g.Recipe.Epochs)*seconds/cost))
		} else if widest(g.Network) <= 16 || !r.space.scale(rng, g, 0.8) {
			return
		}
	}
}

// relax returns recipe with what holds it back, where that is bred, scaled by factor.
func (r *Run) relax(recipe job.Recipe, factor float64) job.Recipe {
	t := r.config.Training
	for field, set := range map[*float64]*float64{
		&recipe.WeightDecay: t.WeightDecay, &recipe.Dropout: t.Dropout, &recipe.InputL1: t.InputL1, &recipe.InputNoise: t.InputNoise,
	} {
		if set == nil {
			*field = fit.Round(*field * factor)
		}
	}
	return recipe
}

func widest(n *nn.Network) (nodes int) {
	for _, expert := range n.Experts {
		nodes = slices.Max(append(expert.Hidden(), nodes))
	}
	return nodes
}

// cost returns the nominal seconds of developing g on so many rows.
func (r *Run) cost(g Genome, rows int) float64 {
	if g.Recipe.Epochs == 0 {
		return 0 // without reading each of a large population's networks from memory
	}
	b := networkBulk(g.Network, r.view(g.Recipe.Encoding, 0).width)
	cost := b.epoch(rows, g.Recipe.BatchSize) * float64(g.Recipe.Epochs)
	if most := r.mostParameters(); b.size > most {
		// Each halving is a third as long again, on a network that shrinks.
		cost *= 1 + min(math.Ceil(math.Log2(float64(b.size)/float64(most))), 3)/3
	}
	return cost
}

// mostParameters returns about how many parameters the caps allow.
func (r *Run) mostParameters() int {
	most, e := math.MaxInt, r.config.Evolution
	if e.MaxParameters != nil {
		most = *e.MaxParameters
	}
	if e.MaxBytes != nil {
		most = min(most, 1+*e.MaxBytes/5)
	}
	return most
}
