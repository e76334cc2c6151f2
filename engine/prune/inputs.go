package prune

import (
	"math"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

// Inputs returns a copy of n whose experts read only the given share of their
// inputs: those that their first layers make the most of.
func (p Pruner) Inputs(n *nn.Network, share float64) *nn.Network {
	n = n.Clone()
	for _, s := range n.Experts {
		use, read := make([]float64, s.Inputs()), readership(s, 0)
		varies := p.variation(s, 0)
		for node := range read {
			for input, w := range s[0].Row(node) {
				use[input] += varies[input] * float64(w) * float64(w) * read[node]
			}
		}
		kept := int(math.Ceil(share * float64(len(use))))
		for _, input := range indices.Falling(use)[kept:] {
			for node := range read {
				s[0].SetConnection(node, input, false)
			}
		}
	}
	return n
}
