package breed

import (
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/prune"
	"github.com/netbreed/netbreed/engine/random"
)

// A space is the genomes that a run may try.
type space struct {
	layers, nodes, experts Range
	hidden                 []int         // if not nil, the only shape allowed
	functions              []nn.Function // that hidden nodes may have
	uniform                bool          // all hidden nodes have the recipe's function
	genes                  []gene
}

// space returns the shapes that a config with settled ranges allows.
func (c *Config) space() *space {
	s := &space{layers: c.Evolution.Layers, nodes: c.Evolution.Nodes, experts: c.Evolution.Experts}
	if s.experts == nil {
		s.experts = Range{1, 1}
	}
	if c.Network.Hidden != nil {
		s.hidden = *c.Network.Hidden
	}
	return s
}

// floor returns the fewest parameters that pruning is sure to reach in a network of so many layers and experts.
func (s *space) floor(layers, experts, outputs int) int {
	return s.pruner(nil).Floor(experts, layers, outputs)
}

// fewestBytes returns the bytes of the smallest network allowed, pruned to the bone and reading one plain number.
func (s *space) fewestBytes(p *problem.Problem) int {
	rng, linear := random.New(0), nn.Function{Activation: nn.Linear}
	var stack nn.Stack
	inputs := 1
	for layer := range s.layers.Min() {
		// Wider layers would only cost more, and may be too large to build.
		stack = append(stack, nn.NewLayer(rng, inputs, min(s.width(layer).Min(), 256), linear, 1))
		inputs = stack.Outputs()
	}
	stack = append(stack, nn.NewLayer(rng, inputs, p.OutputWidth(), linear, 1))
	m := &model.Model{Network: s.pruner(nil).To(nn.Plain(stack...), 0)}
	if p.Tabular() {
		m.Inputs = []dataset.Input{{Type: dataset.Number, Features: []dataset.Feature{{Kind: dataset.Linear, Scale: 1}}}}
		m.Outputs = p.Outputs
	}
	return export.Bytes(m)
}

// fitCap leaves out the depths and expert counts that pruning cannot bring down to so many parameters.
func (s *space) fitCap(parameters, outputs int) {
	for s.floor(s.layers.Max(), s.experts.Max(), outputs) > parameters {
		switch {
		case s.layers.Max() > s.layers.Min():
			s.layers = Range{s.layers.Min(), s.layers.Max() - 1}
		case s.experts.Max() > s.experts.Min():
			s.experts = Range{s.experts.Min(), s.experts.Max() - 1}
		default:
			return
		}
	}
}

func (s *space) pruner(spread []float32) prune.Pruner {
	return prune.Pruner{Spread: spread, MinNodes: func(layer int) int { return s.width(layer).Min() }}
}

// largest returns the size of the largest network allowed.
func (s *space) largest(inputs, outputs int) bulk {
	hidden := make([]int, s.layers.Max())
	for layer := range hidden {
		hidden[layer] = s.width(layer).Max()
	}
	one := stackBulk(inputs, hidden, outputs)
	return bulk{one.size * s.experts.Max(), one.nodes * s.experts.Max()}
}

// width returns the range of a hidden layer's width.
func (s *space) width(layer int) Range {
	if layer < len(s.hidden) {
		return Range{s.hidden[layer], s.hidden[layer]}
	}
	return s.nodes
}

// function returns the function of a new hidden node.
func (s *space) function(g *Genome) nn.Function {
	for _, f := range s.functions {
		if string(f.Activation) == g.Recipe.Activation {
			return f
		}
	}
	return s.functions[0]
}

// drawHidden draws the number of hidden layers and their widths, as near the given ranges as is allowed.
func (s *space) drawHidden(rng *rand.Rand, layers, nodes Range) []int {
	hidden := make([]int, s.layers.near(layers).draw(rng))
	for layer := range hidden {
		hidden[layer] = s.width(layer).near(nodes).draw(rng)
	}
	return hidden
}

// addLayer puts a hidden layer under the output layer, as wide as the one below it if there is one.
func (s *space) addLayer(rng *rand.Rand, g *Genome, stack *nn.Stack) {
	const widestFirst = 32
	at := len(*stack) - 1
	nodes := 1 + rng.IntN(widestFirst)
	if at > 0 {
		nodes = (*stack)[at].Inputs
	}
	stack.AddLayer(rng, at, s.width(at).clamp(nodes), s.function(g))
}

// confine brings g inside the space, in place. Every genome passes through it,
// so the ranges hold whatever the operators do.
func (s *space) confine(rng *rand.Rand, g *Genome) {
	n := g.Network
	for n.Gate != nil && len(n.Experts) > s.experts.Max() {
		removeExpert(n, rng.IntN(len(n.Experts)))
	}
	for n.Gate != nil && len(n.Experts) < s.experts.Min() {
		splitExpert(rng, n, rng.IntN(len(n.Experts)))
	}
	for i := range n.Experts {
		stack := &n.Experts[i]
		for len(*stack)-1 > s.layers.Max() {
			stack.RemoveLayer(rng.IntN(len(*stack) - 1))
		}
		for len(*stack)-1 < s.layers.Min() {
			s.addLayer(rng, g, stack)
		}
		for layer, nodes := range stack.Hidden() {
			s.resize(rng, g, *stack, layer, nodes)
			if s.uniform {
				setFunctions(&(*stack)[layer], s.function(g))
			}
		}
	}
}

// scale multiplies every hidden width by factor, as far as the ranges allow,
// and reports whether any changed.
func (s *space) scale(rng *rand.Rand, g *Genome, factor float64) (changed bool) {
	for _, stack := range g.Network.Experts {
		for layer, nodes := range stack.Hidden() {
			s.resize(rng, g, stack, layer, int(factor*float64(nodes)))
			changed = changed || stack[layer].Nodes() != nodes
		}
	}
	return changed
}

// resize makes a hidden layer as near the given width as is allowed.
func (s *space) resize(rng *rand.Rand, g *Genome, stack nn.Stack, layer, nodes int) {
	switch has, wanted := stack[layer].Nodes(), s.width(layer).clamp(nodes); {
	case wanted > has:
		stack.AddNodes(rng, layer, wanted-has, s.function(g))
	case wanted < has:
		narrow(rng, stack, layer, wanted)
	}
}

// shallower returns n with its experts' last hidden layers folded away, where that leaves one and is allowed.
func (s *space) shallower(n *nn.Network) *nn.Network {
	n = n.Clone()
	for i := range n.Experts {
		if hidden := len(n.Experts[i]) - 1; hidden > max(s.layers.Min(), 1) {
			n.Experts[i].RemoveLayer(hidden - 1)
		}
	}
	return n
}

// narrow keeps so many of a hidden layer's nodes, drawn at random.
func narrow(rng *rand.Rand, stack nn.Stack, layer, nodes int) {
	kept := rng.Perm(stack[layer].Nodes())[:nodes]
	slices.Sort(kept)
	stack.KeepNodes(layer, kept)
}
