package breed

import (
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
)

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
	if r.validates {
		layers, nodes = r.deal(rng, member, &g.Recipe)
	}
	shapes := make([][]int, r.space.experts.draw(rng))
	for i := range shapes {
		shapes[i] = r.space.drawHidden(rng, layers, nodes)
	}
	g.Network = r.build(rng, r.view(g.Recipe.Encoding, 0), shapes)
	g.Reads = g.Recipe.Encoding
	for _, expert := range g.Network.Experts {
		for layer := range len(expert) - 1 {
			setFunctions(&expert[layer], r.space.function(&g))
		}
	}
	return g
}

// deal gives recipe the genes of the member's temperament, and returns the shapes
// that suit it. Once each temperament has been dealt, a third of the genes mutate.
func (r *Run) deal(rng *rand.Rand, member int, recipe *job.Recipe) (layers, nodes Range) {
	all := temperaments(r.problem)
	t := all[member%len(all)]
	wanted := t.recipe(*recipe, fit.Restraint(len(r.rows)))
	for _, gene := range r.space.genes {
		gene.take(recipe, wanted)
		if member >= len(all) && rng.IntN(3) == 0 {
			gene.mutate(rng, recipe)
		}
	}
	return t.layers, t.nodes
}

func setFunctions(l *nn.Layer, f nn.Function) {
	for node := range l.Functions {
		l.Functions[node] = f
	}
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

// redraw returns a network of n's shape, functions and connections, with random weights that read v.
func (r *Run) redraw(rng *rand.Rand, v *view, n *nn.Network) *nn.Network {
	shapes := make([][]int, len(n.Experts))
	for i, expert := range n.Experts {
		shapes[i] = expert.Hidden()
	}
	fresh := r.build(rng, v, shapes)
	for i, expert := range n.Experts {
		for at, old := range expert {
			layer := &fresh.Experts[i][at]
			layer.Functions, layer.Active = old.Functions, old.Active
			if old.Mask == nil || old.Inputs != layer.Inputs {
				continue
			}
			for node := range old.Nodes() {
				layer.SetConnectivity(node, old.Mask[node*old.Inputs:][:old.Inputs])
			}
		}
	}
	return fresh
}

// admit makes a new genome, which it may change in place, one that the run can try.
func (r *Run) admit(rng *rand.Rand, g Genome) Genome {
	g = Genome{Network: g.Network, Recipe: g.Recipe, Reads: g.Reads} // without what a trial left
	r.space.confine(rng, &g)
	if r.validates {
		r.afford(rng, &g)
	}
	return g
}
