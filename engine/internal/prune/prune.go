// Package prune shrinks a trained network by removing its weakest connections,
// and with them the nodes and inputs that they leave cut off.
//
// Pruning is best done in rounds that about halve the network, with some
// training after each (Han, Pool, Tran and Dally, 2015).
package prune

import (
	"math"
	"slices"
	"sort"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

// A Pruner knows what pruning must respect.
type Pruner struct {
	// Spread is the standard deviation of each input. Nil counts them all alike.
	Spread []float32
	// MinNodes gives the fewest nodes that a hidden layer may keep. Nil means 1.
	MinNodes func(layer int) int
}

// To returns a copy of n with at most the given number of parameters, or as few
// as MinNodes allows. Inputs that lose all their connections stay.
func (p Pruner) To(n *nn.Network, parameters int) *nn.Network {
	n, _ = p.to(n, parameters, nil)
	return n
}

// to also counts the levels of the input stage, and returns the saliency that survives.
func (p Pruner) to(n *nn.Network, parameters int, stage *inputStage) (*nn.Network, float32) {
	n = n.Clone()
	var graphs []graph
	for _, expert := range n.Experts {
		graphs = append(graphs, p.rate(expert, parameters))
	}
	if n.Gate != nil {
		gate := nn.Stack{*n.Gate}
		graphs = append(graphs, p.rate(gate, parameters))
		n.Gate = &gate[0]
	}
	stage.rate(graphs)

	// Search for the lowest threshold that few enough pass. Floats that are not negative are ordered as their bits are.
	const coarse = 10 // low bits that the search leaves out
	threshold := func(i int) float32 { return math.Float32frombits(uint32(i+1) << coarse) }
	lowest := sort.Search(int(math.Float32bits(2)>>coarse), func(i int) bool {
		kept, read, usable := 0, make([]bool, n.Inputs()), stage.worthKeeping(graphs, threshold(i))
		for _, g := range graphs {
			kept += g.survivors(threshold(i), usable, read)
		}
		return kept+stage.parameters(read, threshold(i)) <= parameters
	})
	usable := stage.worthKeeping(graphs, threshold(lowest))
	for _, g := range graphs {
		g.cut(threshold(lowest), usable)
	}
	return n, threshold(lowest)
}

// Floor returns the most parameters that [Pruner.To] may have to leave in a
// network of so many experts, hidden layers and outputs.
func (p Pruner) Floor(experts, layers, outputs int) int {
	const perNode = 3 // a bias, a way in and a way out
	floor := outputs + 1
	for layer := range layers {
		floor += perNode * p.minNodes(layer)
	}
	if experts == 1 {
		return floor
	}
	return experts*floor + experts + 1
}

func (p Pruner) minNodes(layer int) int {
	if p.MinNodes == nil {
		return 1
	}
	return p.MinNodes(layer)
}

// A graph is a stack with a saliency for each connection.
type graph struct {
	stack    nn.Stack
	saliency [][]float32 // [layer][node][input], from 0 to 1; -1 if absent, +Inf if it must stay
	gains    []float64   // the saliency of each input's connections together, for a variance of 1
	alive    [][]bool    // [layer][node], as survivors left it
}

// survivors marks the nodes that lie on a path from an input to an output over
// connections of at least the given saliency, and counts the parameters on those paths.
// Paths start at the usable inputs, and those that they do start at are marked in inputsRead.
func (g graph) survivors(threshold float32, usable, inputsRead []bool) int {
	last, below := len(g.stack)-1, usable
	fed := [][]bool{below}
	for layer := range last {
		now := make([]bool, g.stack[layer].Nodes())
		for node := range now {
			for input, saliency := range g.row(layer, node) {
				if saliency >= threshold && below[input] {
					now[node] = true
					break
				}
			}
		}
		fed = append(fed, now)
		below = now
	}

	count := 0
	g.alive[last] = slices.Repeat([]bool{true}, g.stack.Outputs())
	for layer := last; layer >= 0; layer-- {
		read := inputsRead
		if layer > 0 {
			read = make([]bool, g.stack[layer].Inputs)
		}
		for node, alive := range g.alive[layer] {
			if !alive {
				continue
			}
			count++
			for input, saliency := range g.row(layer, node) {
				if saliency >= threshold && fed[layer][input] {
					read[input] = true
					count++
				}
			}
		}
		if layer > 0 {
			g.alive[layer-1] = read
		}
	}
	return count
}

// cut removes all but the survivors at threshold.
func (g graph) cut(threshold float32, usable []bool) {
	g.survivors(threshold, usable, make([]bool, len(usable)))
	for layer := range g.stack {
		l := &g.stack[layer]
		l.Mask, l.Active = make([]bool, len(l.Weights)), nil
		for i, saliency := range g.saliency[layer] {
			l.Mask[i] = saliency >= threshold && (layer > 0 || usable[i%l.Inputs])
			if !l.Mask[i] {
				l.Weights[i] = 0
			}
		}
	}
	for layer := range len(g.stack) - 1 {
		g.stack.KeepNodes(layer, indices.Where(g.alive[layer]))
	}
}

func (g graph) row(layer, node int) []float32 {
	inputs := g.stack[layer].Inputs
	return g.saliency[layer][node*inputs:][:inputs]
}
