package nn

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/random"
)

// Forward runs the first n columns of input through every stack.
// [Pass.Backward] needs them to be in [Pass.Input].
func (p *Pass) Forward(input *kernel.Matrix, n int) {
	for _, stack := range p.stacks {
		below := input
		for i := range stack {
			l := &stack[i]
			l.forward.B, l.forward.Columns = *below, n
			p.product(&l.forward)
			p.activate(l, n)
			if p.dropout > 0 && i < len(stack)-1 {
				p.drop(l, uint32(random.Derive(p.dropSeed, uint64(l.offset))))
			}
			below = &l.output
		}
	}
}

// Drop makes forward passes of a learning p leave out each hidden node with
// probability rate. The seed decides which.
func (p *Pass) Drop(rate float32, seed uint64) { p.dropout, p.dropSeed = rate, seed }

// lowestLogits leave all of a softmax's probability to the other nodes.
var lowestLogits = slices.Repeat([]float32{-math.MaxFloat32}, MaxColumns)

// activate finishes what the layer's product left undone.
func (p *Pass) activate(l *passLayer, n int) {
	switch {
	case l.softmax():
		for _, node := range l.inactive {
			copy(l.output.Row(node)[:n], lowestLogits)
		}
		p.kernels.Softmax(l.output, n)
	case !l.fused():
		for _, r := range l.runs {
			values := l.output.Slice(r.from, r.to)
			var slopes []float32
			if p.learning {
				slopes = l.delta.Slice(r.from, r.to).Data
			}
			if r.Custom != nil {
				r.Custom.apply(values, slopes, n)
			} else {
				p.kernels.Activate(r.Kernel(), 1/r.T(), values.Data, slopes)
			}
		}
	}
	l.zeroInactive(&l.output)
}

// zeroInactive zeroes the rows of m that belong to inactive nodes.
func (l *passLayer) zeroInactive(m *kernel.Matrix) {
	for _, node := range l.inactive {
		clear(m.Row(node))
	}
}

func (c *Custom) apply(values kernel.Matrix, slopes []float32, n int) {
	for i := range values.Rows {
		row := values.Row(i)[:n]
		for j, net := range row {
			row[j] = c.At(net)
			if slopes == nil {
				continue
			}
			slope := float32(1)
			if c.Slope != nil {
				slope = c.Slope(net)
			}
			slopes[i*values.Stride+j] = slope
		}
	}
}

// Mix returns the whole network's outputs for the n columns of the last
// forward pass: those of its one stack, or its experts' weighted by the gate.
func (p *Pass) Mix(n int) *kernel.Matrix {
	if !p.modular {
		return &p.top(0).output
	}
	gates := p.Output(len(p.stacks) - 1)
	for expert := range gates.Rows {
		p.kernels.Weigh(p.mixed, p.Output(expert), gates.Row(expert), n, expert > 0)
	}
	return &p.mixed
}

// Chain returns the loaded network laid out for one pattern at a time. It shares
// p's weights. It is nil unless the network is plain, and each layer has one
// built-in function and no inactive node.
func (p *Pass) Chain() *kernel.Chain {
	if p.modular || len(p.inactive) > 0 {
		return nil
	}
	p.chain.Reset()
	for i := range p.layers {
		l := &p.layers[i]
		f := l.runs[0]
		if len(l.runs) > 1 || f.Custom != nil {
			return nil
		}
		p.chain.Append(&p.arena, kernel.Layer{
			Weights: l.within(p.Parameters), Nodes: l.output.Rows,
			Function: f.Kernel(), Gain: 1 / f.T(), Softmax: l.softmax(),
		}, p.learning)
	}
	return &p.chain
}
