package prune

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

// rate narrows s to a width that suits the number of parameters, and gives each
// connection its share of its layer's total of
//
//	(how far its source varies × its weight × how much its node is read)²
//
// Looking at the layers on both sides (Park, Lee, Mo and Shin, 2020) makes weak
// nodes lose all their connections together.
func (p Pruner) rate(s nn.Stack, parameters int) graph {
	last := len(s) - 1
	foldTwoClasses(&s[last])
	// Kernels are dense, so a wide layer that is nearly all gaps wastes time.
	widest := int(2 * math.Sqrt(float64(parameters)))
	for layer := range last {
		if keep := max(widest, p.minNodes(layer)); keep < s[layer].Nodes() {
			nodes := p.strongest(s, layer)[:keep]
			slices.Sort(nodes)
			s.KeepNodes(layer, nodes)
		}
	}

	g := graph{stack: s, saliency: make([][]float32, len(s)), alive: make([][]bool, len(s))}
	g.gains = make([]float64, s.Inputs())
	for layer := range s {
		g.saliency[layer] = make([]float32, len(s[layer].Weights))
		varies, read := p.variation(s, layer), fanOut(s, layer)
		total := math.SmallestNonzeroFloat64
		saliency := func(node, input int, w float32) float64 { return varies[input] * float64(w) * float64(w) * read[node] }
		for node := range read {
			for input, w := range s[layer].Row(node) {
				total += saliency(node, input, w)
			}
		}
		for node := range read {
			row := g.row(layer, node)
			for input, w := range s[layer].Row(node) {
				row[input] = -1
				if s[layer].Connected(node, input) {
					row[input] = float32(saliency(node, input, w) / total)
				}
				if layer == 0 {
					g.gains[input] += float64(w) * float64(w) * read[node] / total
				}
			}
		}
	}
	p.protect(g)
	return g
}

// foldTwoClasses moves the first of two softmax nodes' weights into the second,
// which changes no output and halves what the layer needs.
func foldTwoClasses(l *nn.Layer) {
	if l.Nodes() != 2 || l.Functions[0].Activation != nn.Softmax || l.Mask != nil || l.Active != nil {
		return
	}
	for input, w := range l.Row(0) {
		l.Row(1)[input] -= w
	}
	clear(l.Row(0))
}

// protect keeps a way in and a way out for each of the nodes that must stay.
func (p Pruner) protect(g graph) {
	below := indices.UpTo(g.stack.Inputs())
	for layer := range g.stack {
		var vital []*float32
		kept := indices.UpTo(g.stack.Outputs())
		if layer < len(g.stack)-1 {
			kept = p.strongest(g.stack, layer)
			kept = kept[:min(p.minNodes(layer), len(kept))]
			for _, node := range kept {
				vital = append(vital, g.best(layer, []int{node}, below))
			}
		}
		if layer > 0 {
			for _, input := range below {
				vital = append(vital, g.best(layer, kept, []int{input}))
			}
		}
		for _, saliency := range append(vital, g.best(layer, kept, below)) {
			*saliency = float32(math.Inf(1))
		}
		below = kept
	}
}

// best returns the highest saliency among a layer's connections from inputs to nodes.
func (g graph) best(layer int, nodes, inputs []int) *float32 {
	top := &g.row(layer, nodes[0])[inputs[0]]
	for _, node := range nodes {
		for _, input := range inputs {
			if saliency := &g.row(layer, node)[input]; *saliency > *top {
				top = saliency
			}
		}
	}
	return top
}

// strongest orders the nodes of a hidden layer by how much passes through them.
func (p Pruner) strongest(s nn.Stack, layer int) []int {
	flow := p.variation(s, layer+1)
	for node, read := range fanOut(s, layer) {
		flow[node] *= read
	}
	return indices.Falling(flow)
}

// variation estimates the variance of each of a layer's inputs, up to a factor.
func (p Pruner) variation(s nn.Stack, layer int) []float64 {
	varies := slices.Repeat([]float64{1}, s.Inputs())
	for input, spread := range p.Spread {
		varies[input] = float64(spread) * float64(spread)
	}
	for i := range layer {
		next, total := make([]float64, s[i].Nodes()), math.SmallestNonzeroFloat64
		for node := range next {
			for input, w := range s[i].Row(node) {
				if s[i].IsActive(node) {
					next[node] += varies[input] * float64(w) * float64(w)
				}
			}
			total += next[node]
		}
		for node := range next {
			next[node] /= total // or a deep stack would overflow
		}
		varies = next
	}
	return varies
}

// fanOut sums the squared weights out of each of a layer's nodes. Outputs count alike.
func fanOut(s nn.Stack, layer int) []float64 {
	if layer == len(s)-1 {
		return slices.Repeat([]float64{1}, s.Outputs())
	}
	read := make([]float64, s[layer].Nodes())
	for above := range s[layer+1].Nodes() {
		for node, w := range s[layer+1].Row(above) {
			if s[layer].IsActive(node) {
				read[node] += float64(w) * float64(w)
			}
		}
	}
	return read
}
