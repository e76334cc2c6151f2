package nn

import (
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/internal/indices"
)

// The operations in this file change a stack's shape in place. Like slice
// expressions they trust their indexes; [Network.Apply] checks them first. The
// exact ones follow Chen, Goodfellow and Shlens, "Net2Net" (2016).

// AddLayer inserts a hidden layer below the one at index at. If it is as wide
// as its input and f passes that input unchanged (linear, or ReLU over values
// that are never negative), it is the identity and the outputs stay the same.
// Otherwise it gets random weights, as does the layer above.
func (s *Stack) AddLayer(rng *rand.Rand, at, nodes int, f Function) {
	above := &(*s)[at]
	inputs := above.Inputs
	var added Layer
	if nodes == inputs && s.passesUnchanged(at, f) {
		added = NewLayer(nil, inputs, nodes, f, 0)
		for node := range nodes {
			added.Row(node)[node] = 1
		}
	} else {
		added = NewLayer(rng, inputs, nodes, f, Spread(inputs))
		above.Inputs, above.Weights, above.Mask = nodes, uniform(rng, above.Nodes()*nodes, Spread(nodes)), nil
	}
	*s = slices.Insert(*s, at, added)
}

// passesUnchanged reports whether f is the identity on all that layer at can read.
func (s Stack) passesUnchanged(at int, f Function) bool {
	if f == (Function{Activation: ReLU}) && at > 0 {
		return !slices.ContainsFunc(s[at-1].Functions, func(f Function) bool { return !f.neverNegative() })
	}
	return f == Function{Activation: Linear}
}

// RemoveLayer folds a hidden layer (W₁, b₁) into the layer above (W₂, b₂), with
// each of its active nodes replaced by its tangent at 0, of slope K:
//
//	W = W₂ K W₁
//	b = b₂ + W₂ (f(0) + K b₁)
//
// The outputs stay the same if its nodes are linear.
func (s *Stack) RemoveLayer(at int) {
	gone, above := &(*s)[at], &(*s)[at+1]
	weights := make([]float32, 0, above.Nodes()*gone.Inputs)
	sums := make([]float64, gone.Inputs)
	for node := range above.Nodes() {
		clear(sums)
		bias := float64(above.Biases[node])
		for via, outgoing := range above.Row(node) {
			if !gone.IsActive(via) {
				continue
			}
			value, slope := gone.Functions[via].tangent()
			gain := float64(outgoing) * slope
			bias += float64(outgoing)*value + gain*float64(gone.Biases[via])
			for input, w := range gone.Row(via) {
				sums[input] += gain * float64(w)
			}
		}
		above.Biases[node] = float32(bias)
		for _, sum := range sums {
			weights = append(weights, float32(sum))
		}
	}
	above.Inputs, above.Weights, above.Mask = gone.Inputs, weights, paths(gone, above)
	*s = slices.Delete(*s, at, at+1)
}

// paths returns the mask that says which inputs of below reach which nodes of above.
func paths(below, above *Layer) []bool {
	if below.Mask == nil && above.Mask == nil {
		return nil
	}
	mask := make([]bool, above.Nodes()*below.Inputs)
	for node := range above.Nodes() {
		reached := mask[node*below.Inputs:][:below.Inputs]
		for via := range below.Nodes() {
			if above.Connected(node, via) {
				for input := range reached {
					reached[input] = reached[input] || below.Connected(via, input)
				}
			}
		}
	}
	return mask
}

// AddNodes appends count nodes to a hidden layer, with random incoming weights
// and outgoing ones of 0, so the outputs stay the same.
func (s Stack) AddNodes(rng *rand.Rand, layer, count int, f Function) {
	l, above := &s[layer], &s[layer+1]
	width := l.Nodes()
	s.KeepNodes(layer, append(indices.UpTo(width), make([]int, count)...))
	all := orAll(nil, l.Inputs)
	for added := width; added < width+count; added++ {
		l.SetConnectivity(added, all)
		l.SetWeights(added, uniform(rng, l.Inputs, Spread(l.Inputs)))
		l.SetFunction(added, f)
		l.SetThreshold(added, 0)
		l.SetActive(added, true)
		for node := range above.Nodes() {
			above.SetConnection(node, added, true)
			above.Row(node)[added] = 0
		}
	}
}

// SplitNode appends a twin of a hidden node and halves the outgoing weights of
// both, so the outputs stay the same. The twins need noise to learn apart.
func (s Stack) SplitNode(layer, node int) {
	twin := s[layer].Nodes()
	s.KeepNodes(layer, append(indices.UpTo(twin), node))
	above := &s[layer+1]
	for i := range above.Nodes() {
		row := above.Row(i)
		row[node] /= 2
		row[twin] /= 2
	}
}

// RemoveNode deletes a hidden node, which must not be its layer's last. The
// layer above takes the node's mean output, where that is known, into its biases.
func (s Stack) RemoveNode(layer, node int, mean float32) {
	if above := &s[layer+1]; s[layer].IsActive(node) {
		for i := range above.Nodes() {
			above.Biases[i] += above.Row(i)[node] * mean
		}
	}
	s.KeepNodes(layer, slices.Delete(indices.UpTo(s[layer].Nodes()), node, node+1))
}

// KeepNodes makes a hidden layer consist of the listed nodes, in that order and
// repeats included, each with its incoming and outgoing weights.
func (s Stack) KeepNodes(layer int, nodes []int) {
	s[layer].KeepNodes(nodes)
	s[layer+1].KeepInputs(nodes)
}

// KeepNodes makes l consist of the listed nodes, in that order and repeats
// included. For a hidden layer, [Stack.KeepNodes] adjusts the one above as well.
func (l *Layer) KeepNodes(nodes []int) {
	width := l.Nodes()
	l.Weights = gather(l.Weights, width, l.Inputs, nodes)
	l.Mask = gather(l.Mask, width, l.Inputs, nodes)
	l.Biases = gather(l.Biases, width, 1, nodes)
	l.Functions = gather(l.Functions, width, 1, nodes)
	l.Active = gather(l.Active, width, 1, nodes)
}

// KeepInputs makes l read the listed inputs only, in that order.
func (l *Layer) KeepInputs(inputs []int) {
	l.Weights = gather(l.Weights, l.Inputs, 1, inputs)
	l.Mask = gather(l.Mask, l.Inputs, 1, inputs)
	l.Inputs = len(inputs)
}

// gather reads values as [outer][n][inner] and returns [outer][picks][inner]. Nil stays nil.
func gather[T any](values []T, n, inner int, picks []int) []T {
	if values == nil {
		return nil
	}
	spans := make([][2]int, 0, 8) // neighbouring picks are copied as one
	for k, i := range picks {
		if k == 0 || i != picks[k-1]+1 {
			spans = append(spans, [2]int{i * inner, i * inner})
		}
		spans[len(spans)-1][1] += inner
	}
	picked := make([]T, 0, len(values)/n*len(picks))
	for block := range slices.Chunk(values, n*inner) {
		for _, span := range spans {
			picked = append(picked, block[span[0]:span[1]]...)
		}
	}
	return picked
}
