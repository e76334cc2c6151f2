package breed

import (
	"math"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/nn"
)

// Work is planned in nominal seconds: what it takes on one current core with
// AVX-512. They follow from sizes alone, so a plan repeats exactly.

// A bulk is what the cost of training a network depends on.
type bulk struct {
	size  int // weights and biases, live or not
	nodes int // inputs included
}

func stackBulk(inputs int, hidden []int, outputs int) bulk {
	b := bulk{nodes: inputs + outputs}
	for _, width := range hidden {
		b.size += (inputs + 1) * width
		b.nodes += width
		inputs = width
	}
	b.size += (inputs + 1) * outputs
	return b
}

// networkBulk returns n's bulk if it were to read so many inputs.
func networkBulk(n *nn.Network, inputs int) (b bulk) {
	for _, expert := range n.Experts {
		one := stackBulk(inputs, expert.Hidden(), expert.Outputs())
		b.size += one.size
		b.nodes += one.nodes
	}
	return b
}

// epoch returns the nominal seconds of one pass over so many rows.
func (b bulk) epoch(rows, batch int) float64 {
	const (
		weightAndRow  = 2.3e-11
		nodeAndRow    = 3.0e-10
		weightAndStep = 1.0e-10
		step          = 4.0e-7
	)
	size := float64(b.size)
	steps := math.Ceil(float64(rows) / float64(batch))
	return float64(rows)*(size*weightAndRow+float64(b.nodes)*nodeAndRow) + steps*(size*weightAndStep+step)
}

// cost returns the nominal seconds of developing g on so many rows.
func (r *Run) cost(g Genome, rows int) float64 {
	if g.Recipe.Epochs == 0 {
		return 0 // without reading each of a large population's networks from memory
	}
	b := networkBulk(g.Network, r.view(g.Recipe.Encoding, 0).width)
	cost := b.epoch(rows, g.Recipe.BatchSize) * float64(g.Recipe.Epochs)
	if most := r.mostParameters(); b.size > most {
		// Each halving is a third as long again, and past the third too small to count.
		cost *= 1 + min(halvings(b.size, most), 3)/3
	}
	return cost
}

// halvings returns how often a size must be halved to be at most the target.
func halvings(size, target int) float64 {
	return math.Ceil(math.Log2(float64(size) / float64(target)))
}

// foldCost returns the nominal seconds of developing g on the first fold.
func (r *Run) foldCost(g Genome) float64 { return r.cost(g, r.count(r.folds[0].Train)) }

// afford cuts g's training, and then its width, until a fold costs no more than a member may spend.
func (r *Run) afford(rng *rand.Rand, g *Genome) {
	const (
		deepestCut = 4 // the default epochs, over the fewest that are left
		narrowest  = 16
		narrowing  = 0.8
	)
	allowed, fewest := r.effort.perFit, g.Recipe.Epochs
	if r.config.Training.Epochs == nil {
		fewest = min(fewest, max(*r.base.Training.Epochs/deepestCut, 1))
	}
	for cost := r.foldCost(*g); cost > allowed; cost = r.foldCost(*g) {
		if g.Recipe.Epochs > fewest {
			g.Recipe.Epochs = max(fewest, int(float64(g.Recipe.Epochs)*allowed/cost))
		} else if widest(g.Network) <= narrowest || !r.space.scale(rng, g, narrowing) {
			return
		}
	}
}

// widest returns the width of n's widest hidden layer, or 0 if it has none.
func widest(n *nn.Network) (nodes int) {
	for _, expert := range n.Experts {
		for _, width := range expert.Hidden() {
			nodes = max(nodes, width)
		}
	}
	return nodes
}

// mostParameters returns about how many parameters the caps allow.
func (r *Run) mostParameters() int {
	const parameterBytes = 5 // a float, and its index in a pruned layer
	most, e := math.MaxInt, r.config.Evolution
	if e.MaxParameters != nil {
		most = *e.MaxParameters
	}
	if e.MaxBytes != nil {
		most = min(most, 1+*e.MaxBytes/parameterBytes)
	}
	return most
}
