package search

import (
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// presetGenome returns a preset, as near as the spec allows.
func (c *Config) presetGenome(pl *plan, i int) genome.Genome {
	p := presets[i%len(presets)]
	p.Epochs, p.BatchSize = pl.epochs(p.length), p.batches**c.Base.Training.BatchSize
	p.LearningRate, p.WeightDecay = fit.Round(p.LearningRate*c.rateFactor()), fit.Round(p.WeightDecay/c.rateFactor())
	inputs, _ := pl.inputs(learning(p.Hyperparameters), p.TargetStatistics)
	p.InputShare = fit.Round(min(mostInputs/float64(inputs), 1))
	h, experts := c.hyperparameters(pl, p.Hyperparameters), c.Space.Experts
	count := experts.Min() + i%(1+experts.Max()-experts.Min())
	return genome.Genome{Hyperparameters: h, Network: c.template(pl, count, c.Space.Nearest(p.layers, p.nodes/count), h.Activation)}
}

// template returns a network of that shape with one input and no weights, as a genome holds it.
func (c *Config) template(pl *plan, experts int, hidden []int, activation string) *nn.Network {
	n := &nn.Network{}
	for range experts {
		var stack nn.Stack
		inputs := 1
		for _, width := range hidden {
			stack, inputs = append(stack, nn.NewLayer(nil, inputs, width, c.Space.Function(activation), 0)), width
		}
		n.Experts = append(n.Experts, append(stack, nn.NewLayer(nil, inputs, pl.outputs, c.outputFunction(), 0)))
	}
	if c.Base.Modular != nil {
		n.Gate = new(nn.NewLayer(nil, 1, experts, nn.Function{Activation: nn.Softmax}, 0))
	}
	return n
}

func (c *Config) outputFunction() nn.Function {
	if c.Start != nil {
		expert := c.Start.Network.Experts[0]
		return expert[len(expert)-1].Functions[0]
	}
	return nn.NewFunction(*c.Base.Network.Output, *c.Base.Network.Temperature)
}

// asTemplate returns n cut down to one input, with the spec's output function.
func (c *Config) asTemplate(n *nn.Network) *nn.Network {
	n = n.Clone()
	for _, l := range n.FirstLayers() {
		l.KeepInputs([]int{0})
	}
	for _, expert := range n.Experts {
		expert[len(expert)-1].SetFunctions(c.outputFunction())
	}
	return n
}

// create returns a member of the first generation. Once each preset is in, the rest are random variations on them.
func (r *Run) create(rng *rand.Rand, member int) genome.Genome {
	g := r.config.presetGenome(&r.plan, member)
	for _, gene := range r.config.Space.Genes {
		if member >= len(presets) && rng.IntN(3) == 0 {
			gene.Mutate(rng, &g.Hyperparameters)
		}
	}
	r.config.Space.Confine(rng, &g)
	return g
}

// initialGenomes returns the members of the first generation that come from an earlier job.
func (r *Run) initialGenomes(population int) (genomes []genome.Genome) {
	c := &r.config
	for i, old := range c.Ancestors[:min(len(c.Ancestors), population)] {
		g := genome.Genome{Network: c.asTemplate(old.Network), Hyperparameters: c.hyperparameters(&r.plan, old.Hyperparameters)}
		c.Space.Confine(random.New(c.Seed, forAncestors, uint64(i)), &g)
		genomes = append(genomes, g)
	}
	if r.given() != nil {
		// It takes the place of the preset that adds least, and comes first, so that a run which is cut short has it.
		for member := range population - 1 {
			genomes = append(genomes, r.create(random.New(c.Seed, forAncestors, uint64(member)), member))
		}
		h := c.hyperparameters(&r.plan, job.Hyperparameters{LearningRate: 0.003 * c.rateFactor(), Epochs: r.plan.epochs(1), EmbeddingRate: 1})
		h.Encoding = ownEncoding
		genomes = slices.Insert(genomes, 0, genome.Genome{Network: c.asTemplate(c.Start.Network), Hyperparameters: h})
	}
	return genomes
}
