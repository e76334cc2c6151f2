package genome

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/internal/prune"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Space is the genomes that a run may try.
type Space struct {
	Layers, Nodes, Experts Range
	Hidden                 []int         // if not nil, the only shape allowed
	Functions              []nn.Function // that hidden nodes may have, the default first
	Uniform                bool          // all hidden nodes have the function that the hyperparameters name
	Genes                  []Gene
}

// Pruner returns a pruner that stays inside s.
func (s *Space) Pruner() prune.Pruner {
	return prune.Pruner{MinNodes: func(layer int) int { return s.Width(layer).Min() }}
}

// FitCap leaves out the depths and expert counts that pruning cannot bring down to so many parameters.
func (s *Space) FitCap(parameters, outputs int) {
	for s.Pruner().Floor(s.Experts.Max(), s.Layers.Max(), outputs) > parameters {
		switch {
		case s.Layers.Max() > s.Layers.Min():
			s.Layers = Range{s.Layers.Min(), s.Layers.Max() - 1}
		case s.Experts.Max() > s.Experts.Min():
			s.Experts = Range{s.Experts.Min(), s.Experts.Max() - 1}
		default:
			return
		}
	}
}

// Largest returns how many weights and biases the largest network allowed holds.
func (s *Space) Largest(inputs, outputs int) int {
	return nn.SizeOf(inputs, s.Nearest(math.MaxInt, math.MaxInt), outputs) * s.Experts.Max()
}

// Contains reports whether s allows n's shape.
func (s *Space) Contains(n *nn.Network) bool {
	for _, expert := range n.Experts {
		for layer, width := range expert.Hidden() {
			if s.Width(layer).Excludes(width) {
				return false
			}
		}
		if s.Layers.Excludes(len(expert) - 1) {
			return false
		}
	}
	return !s.Experts.Excludes(len(n.Experts))
}

// Width returns the range of a hidden layer's width.
func (s *Space) Width(layer int) Range {
	if layer < len(s.Hidden) {
		return Range{s.Hidden[layer], s.Hidden[layer]}
	}
	return s.Nodes
}

// Function returns the hidden nodes' function of that name, or else the default one.
func (s *Space) Function(activation string) nn.Function {
	for _, f := range s.Functions {
		if string(f.Activation) == activation {
			return f
		}
	}
	return s.Functions[0]
}

// DrawHidden draws the number of hidden layers and their widths.
func (s *Space) DrawHidden(rng *rand.Rand) []int {
	hidden := make([]int, s.Layers.Draw(rng))
	for layer := range hidden {
		hidden[layer] = s.Width(layer).Draw(rng)
	}
	return hidden
}

// Nearest returns the hidden widths that are nearest to so many layers of so many nodes.
func (s *Space) Nearest(layers, nodes int) []int {
	hidden := make([]int, s.Layers.Clamp(layers))
	for layer := range hidden {
		hidden[layer] = s.Width(layer).Clamp(nodes)
	}
	return hidden
}

// addLayer puts a hidden layer under the output layer, as wide as the one below it if there is one.
func (s *Space) addLayer(rng *rand.Rand, g *Genome, stack *nn.Stack) {
	const widestFirst = 32
	at := len(*stack) - 1
	nodes := 1 + rng.IntN(widestFirst)
	if at > 0 {
		nodes = (*stack)[at].Inputs
	}
	stack.AddLayer(rng, at, s.Width(at).Clamp(nodes), s.Function(g.Hyperparameters.Activation))
}

// Confine brings g inside the space, in place. Every genome passes through it,
// so the ranges hold whatever the operators do.
func (s *Space) Confine(rng *rand.Rand, g *Genome) {
	n, function := g.Network, s.Function(g.Hyperparameters.Activation)
	for n.Gate != nil && len(n.Experts) > s.Experts.Max() {
		removeExpert(n, rng.IntN(len(n.Experts)))
	}
	for n.Gate != nil && len(n.Experts) < s.Experts.Min() {
		splitExpert(rng, n, rng.IntN(len(n.Experts)))
	}
	for i := range n.Experts {
		stack := &n.Experts[i]
		for len(*stack)-1 > s.Layers.Max() {
			stack.RemoveLayer(rng.IntN(len(*stack) - 1))
		}
		for len(*stack)-1 < s.Layers.Min() {
			s.addLayer(rng, g, stack)
		}
		for layer, has := range stack.Hidden() {
			if wanted := s.Width(layer).Clamp(has); wanted > has {
				stack.AddNodes(rng, layer, wanted-has, function)
			} else if wanted < has {
				narrow(rng, *stack, layer, wanted)
			}
			if s.Uniform {
				(*stack)[layer].SetFunctions(function)
			}
		}
	}
}

// narrow keeps so many of a hidden layer's nodes, drawn at random.
func narrow(rng *rand.Rand, stack nn.Stack, layer, nodes int) {
	kept := rng.Perm(stack[layer].Nodes())[:nodes]
	slices.Sort(kept)
	stack.KeepNodes(layer, kept)
}
