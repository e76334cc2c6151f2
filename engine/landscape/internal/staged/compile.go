package staged

import (
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

// A group is nodes of one layer that share a stage and a function, and so a block.
type group struct {
	block
	nodes []int
	pair  *pair // set if the group is the sum of two such parts
}

// compile returns the program for the networks origin + x·alongX + y·alongY.
func compile(origin, alongX, alongY *nn.Network) *program {
	p := new(program)
	p.inputs, p.targets = p.allocate(passing, origin.Inputs()), p.allocate(passing, origin.Outputs())
	inputs := []group{{block: p.inputs, nodes: indices.UpTo(origin.Inputs())}}
	experts := make([][]group, len(origin.Experts))
	for e, expert := range origin.Experts {
		experts[e] = inputs
		for i := range expert {
			l := layer{&expert[i], &alongX.Experts[e][i], &alongY.Experts[e][i]}
			experts[e] = p.layer(l, experts[e], i == len(expert)-1)
		}
	}
	outputs := experts[0]
	if origin.Gate != nil {
		outputs = p.mix(experts, p.layer(layer{origin.Gate, alongX.Gate, alongY.Gate}, inputs, true))
	}
	for _, g := range outputs {
		p.score(g)
	}
	return p
}

// layer emits a layer. Later stages may read a top one even where it is fixed.
func (p *program) layer(l layer, below []group, top bool) []group {
	type kind struct {
		stage    stage
		function nn.Function
	}
	kinds := make([]kind, l[fixed].Nodes())
	var whole stage
	for node := range kinds {
		kinds[node] = kind{l.stage(node, below), l.function(node)}
		whole |= kinds[node].stage
	}
	var order []kind
	members := map[kind][]int{}
	for node, k := range kinds {
		if k.function.Activation == nn.Softmax {
			k.stage = whole // each output reads all the net inputs
		}
		if members[k] == nil {
			order = append(order, k)
		}
		members[k] = append(members[k], node)
	}

	groups := make([]group, len(order))
	for i, k := range order {
		nodes := members[k]
		switch {
		case k.stage != fixed:
			groups[i] = p.group(nodes, k.stage, k.function, p.terms(l, nodes, k.stage, below), top)
		case top:
			groups[i] = p.group(nodes, fixed, k.function, p.fixedTerms(l, fixed, nodes, below), top)
		default:
			dst := p.allocate(passing, len(nodes))
			groups[i] = group{block: p.sum(dst, k.function, p.fixedTerms(l, fixed, nodes, below)), nodes: nodes}
		}
	}
	return groups
}

// group emits f of the sum of terms. Where that depends on both axes, the terms
// that depend on one are summed in their own stage first.
func (p *program) group(nodes []int, s stage, f nn.Function, terms []op, top bool) group {
	var by [stages][]op
	worthwhile := false
	for _, t := range terms {
		by[max(t.stage, onX)] = append(by[max(t.stage, onX)], t)
		worthwhile = worthwhile || t.stage != onXY && t.kind != scale
	}
	g, paired := group{nodes: nodes}, top && f == linear && len(by[onXY]) == 0
	if s == onXY && (worthwhile || paired) {
		var parts [stages]block
		terms = by[onXY]
		for _, axis := range []stage{onX, onY} {
			if len(by[axis]) > 0 {
				parts[axis] = p.sum(p.allocate(int(axis), len(nodes)), linear, by[axis])
				terms = append(terms, scaled(fixed, parts[axis]))
			}
		}
		if paired {
			g.pair = &pair{x: parts[onX], y: parts[onY]}
		}
	}
	g.block = p.sum(p.allocate(int(s), len(nodes)), f, terms)
	return g
}

// mix emits a modular network's outputs: the experts', weighted by the gate's.
func (p *program) mix(experts [][]group, gate []group) []group {
	shares := unitsOf(gate)
	terms := make([][]op, p.targets.units)
	for e, expert := range experts {
		for node, unit := range unitsOf(expert) {
			terms[node] = append(terms[node], op{kind: multiply, stage: unit.stage() | shares[e].stage(), src: unit, other: shares[e]})
		}
	}
	outputs := make([]group, len(terms))
	for node := range outputs {
		var s stage
		for _, t := range terms[node] {
			s |= t.stage
		}
		outputs[node] = p.group([]int{node}, s, linear, terms[node], true)
	}
	return outputs
}

// unitsOf returns the block of each node of a layer.
func unitsOf(groups []group) []block {
	var size int
	for _, g := range groups {
		size += g.units
	}
	units := make([]block, size)
	for _, g := range groups {
		for i, node := range g.nodes {
			units[node] = g.unit(i)
		}
	}
	return units
}

// score emits the squared error of a group of outputs.
func (p *program) score(g group) {
	targets := p.allocate(int(fixed), g.units)
	for i, node := range g.nodes {
		p.sum(targets.unit(i), linear, []op{scaled(fixed, p.targets.unit(node))})
	}
	p.ops[g.stage()] = append(p.ops[g.stage()], op{kind: score, src: g.block, other: targets})
	if g.pair != nil {
		p.pairs = append(p.pairs, pair{g.pair.x, g.pair.y, targets})
	} else if g.stage() == onXY {
		p.coupled = true
	}
}
