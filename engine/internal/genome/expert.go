package genome

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

func (s site) addExpert() bool {
	n := s.genome.Network
	if n.Gate == nil || len(n.Experts) >= s.space.Experts.Max() {
		return false
	}
	splitExpert(s.rng, n, s.rng.IntN(len(n.Experts)))
	return true
}

func (s site) removeExpert() bool {
	n := s.genome.Network
	if n.Gate == nil || len(n.Experts) <= s.space.Experts.Min() {
		return false
	}
	removeExpert(n, s.rng.IntN(len(n.Experts)))
	return true
}

// splitExpert gives an expert a twin that takes about half its share.
// A random tilt of the gate lets them learn apart.
func splitExpert(rng *rand.Rand, n *nn.Network, expert int) {
	twin := len(n.Experts)
	keepExperts(n, append(indices.UpTo(twin), expert))
	n.Experts[twin] = n.Experts[twin].Clone()
	n.Gate.Biases[expert] -= math.Ln2
	n.Gate.Biases[twin] -= math.Ln2
	for input := range n.Gate.Inputs {
		if n.Gate.Connected(twin, input) {
			n.Gate.Row(twin)[input] += nn.Spread(n.Gate.Inputs) * float32(rng.NormFloat64())
		}
	}
}

func removeExpert(n *nn.Network, expert int) {
	keepExperts(n, slices.Delete(indices.UpTo(len(n.Experts)), expert, expert+1))
}

func keepExperts(n *nn.Network, kept []int) {
	experts := make([]nn.Stack, len(kept))
	for i, expert := range kept {
		experts[i] = n.Experts[expert]
	}
	n.Experts = experts
	n.Gate.KeepNodes(kept)
}
