package genome

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
)

// A crossing exchanges parts of two networks in place. They may differ in shape.
type crossing func(rng *rand.Rand, a, b *nn.Network)

func crossings() map[string]crossing {
	return map[string]crossing{
		"layer":  eachExpert(crossLayers),
		"node":   eachExpert(crossNodes),
		"expert": crossExperts,
	}
}

// Crossovers returns the names of the crossovers.
func Crossovers() []string { return slices.Sorted(maps.Keys(crossings())) }

// Crossover returns the operator that draws one of the named crossovers for each
// pair of parents, and exchanges each of their hyperparameters with even odds.
func (s *Space) Crossover(names []string) evolve.Crossover[Genome] {
	return crossover{named(names, crossings()), s.Genes}
}

type crossover struct {
	crossings []crossing
	genes     []Gene
}

func (c crossover) Cross(rng *rand.Rand, a, b Genome) (Genome, Genome) {
	a, b = a.Clone(), b.Clone()
	choose(rng, c.crossings)(rng, a.Network, b.Network)
	if len(c.genes) > 0 {
		a.Hyperparameters, b.Hyperparameters = crossGenes(rng, c.genes, a.Hyperparameters, b.Hyperparameters)
	}
	return a, b
}

func crossGenes(rng *rand.Rand, genes []Gene, a, b job.Hyperparameters) (job.Hyperparameters, job.Hyperparameters) {
	for _, gene := range genes {
		if rng.IntN(2) == 0 {
			was := a
			gene.Copy(&a, b)
			gene.Copy(&b, was)
		}
	}
	return a, b
}

func eachExpert(cross func(rng *rand.Rand, a, b *nn.Stack)) crossing {
	return func(rng *rand.Rand, a, b *nn.Network) {
		for i := range min(len(a.Experts), len(b.Experts)) {
			cross(rng, &a.Experts[i], &b.Experts[i])
		}
	}
}

// crossLayers cuts each stack above a hidden layer, and exchanges the tops.
func crossLayers(rng *rand.Rand, a, b *nn.Stack) {
	if len(*a) == 1 || len(*b) == 1 {
		crossNodes(rng, a, b)
		return
	}
	i, j := 1+rng.IntN(len(*a)-1), 1+rng.IntN(len(*b)-1)
	*a, *b = graft((*a)[:i], (*b)[j:]), graft((*b)[:j], (*a)[i:])
}

// graft sets top on bottom. Nodes that top never read get weights of 0.
func graft(bottom, top nn.Stack) nn.Stack {
	s := slices.Concat(bottom, top)
	joint, width := &s[len(bottom)], bottom.Outputs()
	read := joint.Inputs
	inputs := make([]int, width)
	for i := range min(read, width) {
		inputs[i] = i
	}
	joint.KeepInputs(inputs)
	for node := range joint.Nodes() {
		clear(joint.Row(node)[min(read, width):])
	}
	return s
}

// crossNodes exchanges each node, with even odds, for the one in the same place
// of the other stack (Montana and Davis, 1989). Output layers always pair up.
func crossNodes(rng *rand.Rand, a, b *nn.Stack) {
	layers := min(len(*a), len(*b))
	for layer := range layers {
		x, y := &(*a)[layer], &(*b)[layer]
		if layer == layers-1 {
			x, y = &(*a)[len(*a)-1], &(*b)[len(*b)-1]
		}
		for node := range min(x.Nodes(), y.Nodes()) {
			if rng.IntN(2) == 0 {
				swapNode(x, y, node)
			}
		}
	}
}

// crossExperts exchanges each expert, with even odds, together with its gate node.
func crossExperts(rng *rand.Rand, a, b *nn.Network) {
	if a.Gate == nil || b.Gate == nil {
		return
	}
	for i := range min(len(a.Experts), len(b.Experts)) {
		if rng.IntN(2) == 0 {
			a.Experts[i], b.Experts[i] = b.Experts[i], a.Experts[i]
			swapNode(a.Gate, b.Gate, i)
		}
	}
}

// swapNode exchanges a node's function and bias, and its connections from the inputs that both layers have.
func swapNode(a, b *nn.Layer, node int) {
	a.Biases[node], b.Biases[node] = b.Biases[node], a.Biases[node]
	a.Functions[node], b.Functions[node] = b.Functions[node], a.Functions[node]
	x, y := a.Row(node), b.Row(node)
	for input := range min(len(x), len(y)) {
		fromA, fromB := x[input], y[input]
		if inA, inB := a.Connected(node, input), b.Connected(node, input); inA != inB {
			a.SetConnection(node, input, inB)
			b.SetConnection(node, input, inA)
		}
		x[input], y[input] = fromB, fromA
	}
}

func choose[T any](rng *rand.Rand, options []T) T { return options[rng.IntN(len(options))] }
