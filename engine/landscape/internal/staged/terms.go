package staged

import (
	"slices"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// A layer is a layer at the origin, and its change per x and per y. It is
// indexed by the stage of that factor: fixed, onX or onY.
type layer [3]*nn.Layer

// terms returns the terms of the net inputs of nodes, which are of stage s.
// Whatever comes from fixed nodes is weighed here, once, and only scaled later.
func (p *program) terms(l layer, nodes []int, s stage, below []group) []op {
	var terms []op
	for termStage := s; termStage > fixed; termStage-- {
		for _, src := range below {
			if t, ok := l.movingTerm(termStage, nodes, src); ok {
				terms = append(terms, t)
			}
		}
	}
	// The first term of a sum can carry the biases, which saves caching them as rows.
	if len(terms) > 0 && terms[0].stage == s && !l.readsFixed(nodes, below) {
		for factor := range onXY {
			l.putBiases(terms[0].table.Row(int(factor)), factor, nodes, terms[0].src.units)
		}
		return trimmed(terms)
	}
	terms = trimmed(terms)
	for factor := range onXY {
		parts := p.fixedTerms(l, factor, nodes, below)
		if factor == fixed || len(parts) > 1 || !zero(parts[0].table.Data) {
			terms = append(terms, scaled(factor, p.sum(p.allocate(int(fixed), len(nodes)), linear, parts)))
		}
	}
	return terms
}

// fixedTerms returns the terms that one factor multiplies, out of the fixed
// nodes below and the biases. There is always at least one.
func (p *program) fixedTerms(l layer, factor stage, nodes []int, below []group) []op {
	var terms []op
	for _, src := range below {
		if src.stage() == fixed && l.reads(factor, nodes, src) {
			t := weighing(fixed, 1, len(nodes), src.block)
			l.putWeights(t.table.Data, factor, nodes, src)
			terms = append(terms, t)
		}
	}
	if len(terms) == 0 {
		terms = append(terms, weighing(fixed, 1, len(nodes), p.inputs.unit(0)))
	}
	l.putBiases(terms[0].table.Data, factor, nodes, terms[0].src.units)
	return terms
}

// movingTerm returns the term of stage s that nodes take from src, if there is one.
func (l layer) movingTerm(s stage, nodes []int, src group) (t op, ok bool) {
	for factor := range onXY {
		if src.stage() != fixed && factor|src.stage() == s && l.reads(factor, nodes, src) {
			if !ok {
				t, ok = weighing(s, len(l), len(nodes), src.block), true
			}
			l.putWeights(t.table.Row(int(factor)), factor, nodes, src)
		}
	}
	return t, ok
}

func weighing(s stage, factors, nodes int, src block) op {
	return op{kind: weigh, stage: s, src: src, table: kernel.NewMatrix(factors, nodes*(src.units+1))}
}

// trimmed cuts the tables that no axis moves down to their first row.
func trimmed(terms []op) []op {
	for i, t := range terms {
		if zero(t.table.Slice(1, t.table.Rows).Data) {
			terms[i].table.Rows = 1
		}
	}
	return terms
}

func zero(values []float32) bool {
	return !slices.ContainsFunc(values, func(v float32) bool { return v != 0 })
}

// stage returns the stage of a node's net input.
func (l layer) stage(node int, below []group) (s stage) {
	for factor := range onXY {
		if l[factor].Biases[node]*l.gain(node) != 0 {
			s |= factor
		}
		for _, src := range below {
			if l.reads(factor, []int{node}, src) {
				s |= factor | src.stage()
			}
		}
	}
	return s
}

// function returns a node's function, less what its gain does.
func (l layer) function(node int) nn.Function {
	switch f := l[fixed].Functions[node]; {
	case !l[fixed].IsActive(node):
		return linear
	case f.Custom != nil:
		return nn.Function{Custom: f.Custom}
	default:
		return nn.Function{Activation: f.Activation}
	}
}

// gain returns what all of a node's weights are multiplied by: the inverse of
// its temperature, or 0 if it is inactive.
func (l layer) gain(node int) float32 {
	switch f := l[fixed].Functions[node]; {
	case !l[fixed].IsActive(node):
		return 0
	case f.Custom != nil:
		return 1
	default:
		return 1 / f.T()
	}
}

// reads reports whether a factor multiplies any weight from src to nodes.
func (l layer) reads(factor stage, nodes []int, src group) bool {
	return slices.ContainsFunc(nodes, func(node int) bool {
		row := l[factor].Row(node)
		return l.gain(node) != 0 && slices.ContainsFunc(src.nodes, func(input int) bool { return row[input] != 0 })
	})
}

func (l layer) readsFixed(nodes []int, below []group) bool {
	return slices.ContainsFunc(below, func(src group) bool {
		return src.stage() == fixed && (l.reads(fixed, nodes, src) || l.reads(onX, nodes, src) || l.reads(onY, nodes, src))
	})
}

func (l layer) putWeights(table []float32, factor stage, nodes []int, src group) {
	for i, node := range nodes {
		row, gain := l[factor].Row(node), l.gain(node)
		for k, input := range src.nodes {
			table[i*src.units+k] = gain * row[input]
		}
	}
}

func (l layer) putBiases(table []float32, factor stage, nodes []int, inputs int) {
	for i, node := range nodes {
		table[len(nodes)*inputs+i] = l.gain(node) * l[factor].Biases[node]
	}
}
