package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/search/tree"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

// genes returns the hyperparameters that c leaves to be bred.
func (c *Config) genes(pl *plan) (genes []genome.Gene) {
	add := func(bred bool, gene genome.Gene) {
		if bred {
			genes = append(genes, gene)
		}
	}
	type recipe = job.Hyperparameters
	t, rate := c.Fixed, c.rateFactor()
	add(c.BreedsActivation, genome.Choice(func(r *recipe) *string { return &r.Activation }, "silu", "relu", "tanh"))
	add(t.LearningRate == nil, genome.Ordinal(func(r *recipe) *float64 { return &r.LearningRate }, geometric(0.03*rate, 2, -3, 1)...))
	add(t.WeightDecay == nil, genome.Ordinal(func(r *recipe) *float64 { return &r.WeightDecay }, geometric(0.1/rate, 2.5, -4, 2)...))
	add(t.Dropout == nil, genome.Ordinal(func(r *recipe) *float64 { return &r.Dropout }, 0, 0.05, 0.1, 0.2, 0.3, 0.5))
	add(t.InputL1 == nil, genome.Ordinal(func(r *recipe) *float64 { return &r.InputL1 }, 0, 1e-4, 1e-3))
	add(t.InputNoise == nil, genome.Ordinal(func(r *recipe) *float64 { return &r.InputNoise }, 0, 0.1, 0.3))
	add(t.Epochs == nil, genome.Ordinal(func(r *recipe) *int { return &r.Epochs }, geometric(pl.epochs(1), 2, -2, 3)...))
	add(t.BatchSize == nil, genome.Ordinal(func(r *recipe) *int { return &r.BatchSize }, *c.Base.Training.BatchSize, 2**c.Base.Training.BatchSize))
	add(*c.Base.Training.Optimizer == train.Adam, genome.Choice(func(r *recipe) *bool { return &r.Shampoo }, false, true))
	add(true, genome.Ordinal(func(r *recipe) *float64 { return &r.ScaleRate }, 0, 3, 10, 30))
	add(true, genome.Ordinal(func(r *recipe) *float64 { return &r.EmbeddingRate }, 0.1, 0.2, 0.5, 1))
	add(true, genome.Ordinal(func(r *recipe) *float64 { return &r.EmbeddingDecay }, 0.05, 0.2, 1, 5))
	add(pl.columns >= wideColumns, genome.Ordinal(func(r *recipe) *float64 { return &r.InputShare }, 0.02, 0.06, 0.2, 0.5, 1))
	add(len(pl.levels) > 0, genome.Ordinal(func(r *recipe) *int { return &r.OneHot }, 0, 8, 32))
	add(pl.statistics > 0, genome.Choice(func(r *recipe) *bool { return &r.TargetStatistics }, false, true))
	numbers := t.Encoding == nil && pl.numbers > 0
	add(t.Encoding == nil, genome.Choice(func(r *recipe) *string { return &r.Encoding }, robust, standard, rank))
	add(numbers, genome.Ordinal(func(r *recipe) *int { return &r.Curves }, 0, 2, 4, 8))
	add(numbers, genome.Ordinal(func(r *recipe) *int { return &r.Knots }, 8, 16, 32, 64, 128))
	return genes
}

// geometric returns base times each power of factor from low to high, leaving out zeros.
func geometric[T int | float64](base T, factor float64, low, high int) (grid []T) {
	for i := low; i <= high; i++ {
		if value := T(fit.Round(float64(base) * math.Pow(factor, float64(i)))); value > 0 {
			grid = append(grid, value)
		}
	}
	return grid
}

// rateFactor carries the presets' learning rates, which are for Adam, over to the spec's optimizer.
func (c *Config) rateFactor() float64 {
	if t := c.Base.Training; *t.Optimizer != train.Adam {
		return *t.LearningRate / 0.03
	}
	return 1
}

// epochs returns those of a schedule of the given length.
func (pl *plan) epochs(length float64) int {
	return max(int(math.Round(length*pl.effort*usualEpochs(pl.foldRows()))), 1)
}

// recipe returns wanted as far as its hyperparameters are bred, and else what the spec fixes.
func (c *Config) recipe(pl *plan, wanted job.Hyperparameters) job.Hyperparameters {
	t := c.Base.Training
	r := job.Hyperparameters{
		Encoding: robust, Activation: string(c.Space.Functions[0].Activation), LearningRate: *t.LearningRate, WeightDecay: *t.WeightDecay,
		Dropout: *t.Dropout, InputL1: *t.InputL1, InputNoise: *t.InputNoise, InputShare: 1, BatchSize: *t.BatchSize, Epochs: *t.Epochs,
		EmbeddingRate: 1, EmbeddingDecay: 0.2, Knots: 16,
	}
	if t.Encoding != nil {
		r.Encoding = string(*t.Encoding)
	}
	for _, gene := range c.genes(pl) {
		gene.Copy(&r, wanted)
	}
	return r
}

// presetGenome returns a preset, as near as the spec allows.
func (c *Config) presetGenome(pl *plan, i int) genome.Genome {
	p := presets[i%len(presets)]
	p.Epochs, p.BatchSize = pl.epochs(p.length), p.batches**c.Base.Training.BatchSize
	p.LearningRate, p.WeightDecay = fit.Round(p.LearningRate*c.rateFactor()), fit.Round(p.WeightDecay/c.rateFactor())
	inputs, _ := pl.inputs(learning(p.Hyperparameters), p.TargetStatistics)
	p.InputShare = fit.Round(min(mostInputs/float64(inputs), 1))
	recipe, experts := c.recipe(pl, p.Hyperparameters), c.Space.Experts
	count := experts.Min() + i%(1+experts.Max()-experts.Min())
	return genome.Genome{Hyperparameters: recipe, Network: c.template(pl, count, c.Space.Nearest(p.layers, p.nodes/count), recipe.Activation)}
}

// template returns a network that stands for a shape.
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

// asTemplate returns n on one stand-in input, with the spec's outputs.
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
		g := genome.Genome{Network: c.asTemplate(old.Network), Hyperparameters: c.recipe(&r.plan, old.Hyperparameters)}
		c.Space.Confine(random.New(c.Seed, forAncestors, uint64(i)), &g)
		genomes = append(genomes, g)
	}
	if r.given() != nil {
		// It takes the place of the preset that adds least, and comes first, so that a run which is cut short has it.
		for member := range population - 1 {
			genomes = append(genomes, r.create(random.New(c.Seed, forAncestors, uint64(member)), member))
		}
		recipe := c.recipe(&r.plan, job.Hyperparameters{LearningRate: 0.003 * c.rateFactor(), Epochs: r.plan.epochs(1), EmbeddingRate: 1})
		recipe.Encoding = ownEncoding
		genomes = slices.Insert(genomes, 0, genome.Genome{Network: c.asTemplate(c.Start.Network), Hyperparameters: recipe})
	}
	return genomes
}

func learning(r job.Hyperparameters) dataset.Learning {
	return dataset.Learning{Curves: r.Curves, Knots: r.Knots, OneHot: r.OneHot, Width: max(r.Curves, embeddingWidth), LeastRows: leastLevelRows}
}

// treeSettings returns the i-th ensemble of trees. Past the presets, they are random variations on boosting.
func (c *Config) treeSettings(pl *plan, i int) tree.Settings {
	s := treePresets[0]
	if i < len(treePresets) {
		s = treePresets[i]
	} else {
		rng := random.New(c.Seed, forTrees, uint64(i))
		s.Depth, s.LeafRows, s.Thresholds = 3+rng.IntN(8), 1+rng.IntN(10), 2+rng.IntN(10)
		s.L2, s.RowShare, s.ColumnShare = math.Pow(30, rng.Float64())/3, 0.7+0.3*rng.Float64(), 0.2+0.6*rng.Float64()
	}
	const mostRate, cheapOutputs = 0.3, 8 // with more outputs than that, they take most of a tree's time
	length := pl.effort * min(cheapOutputs/float64(pl.outputs), 1)
	s.Trees, s.LearningRate = int(math.Ceil(float64(s.Trees)*length)), min(s.LearningRate/math.Pow(length, 0.7), mostRate)
	s.ColumnShare = min(s.ColumnShare, 3/math.Sqrt(float64(pl.columns+pl.statistics)))
	return s
}

// size returns about how large a member is once it reads the table.
func (pl *plan) size(g genome.Genome) cost.Size {
	inputs, levels := pl.inputs(learning(g.Hyperparameters), g.Hyperparameters.TargetStatistics)
	share := g.Hyperparameters.InputShare
	size := cost.SizeOf(g.Network, int(math.Ceil(share*float64(inputs))), int(share*float64(levels)))
	size.Shampoo = g.Hyperparameters.Shampoo
	return size
}

// memberCost estimates the work of a member's whole schedule on so many rows.
func (pl *plan) memberCost(g genome.Genome, rows int) float64 {
	batch := min(g.Hyperparameters.BatchSize, rows)
	return cost.Encoding(rows, pl.columns) + float64(pl.steps(g.Hyperparameters, rows))*pl.size(g).Step(batch)
}

// steps returns the length of a member's schedule on so many rows. On more rows
// than it was judged on, it takes more steps and fewer epochs.
func (pl *plan) steps(r job.Hyperparameters, rows int) int {
	presented := float64(r.Epochs) * math.Sqrt(float64(rows)*float64(min(pl.foldRows(), rows)))
	return int(math.Ceil(presented / float64(min(r.BatchSize, rows))))
}

// treeCost estimates the work of growing a whole ensemble of trees.
func (pl *plan) treeCost(s tree.Settings, rows, queries int) float64 {
	columns := pl.columns + pl.statistics
	return cost.Encoding(rows+queries, columns+pl.statistics) + cost.Visits(s.Visits(rows, queries, columns, pl.outputs), rows, columns)
}
