package staged

import (
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// A stage says which axes a value depends on, and so how often it is computed.
// The stage of a sum or product is the bitwise or of its parts' stages.
type stage int

const (
	fixed stage = iota // once for each row of data
	onX                // once for each x
	onY                // once for each y
	onXY               // at every point
	stages
)

// Each stage writes to the frame of its own number. The fixed stage puts there
// what the others read, which is worth caching, and the rest in a passing frame.
const (
	passing = int(stages)
	frames  = passing + 1
)

// A block is some units, which are neighbouring rows of a frame. The columns
// are the rows of one chunk of data.
type block struct{ frame, first, units int }

func (b block) stage() stage { return stage(b.frame % passing) }

func (b block) unit(i int) block { return block{b.frame, b.first + i, 1} }

type opKind int

const (
	weigh    opKind = iota // dst = f(weights·src + biases)
	scale                  // dst = f(Σ factor·part), where src is a stack of parts shaped like dst
	multiply               // dst = src∘other
	finish                 // dst = f(dst), for a function that no product fuses
	score                  // the stage's error grows by |src − other|²
)

// An op is one kernel call. The first three kinds are the terms of a sum.
type op struct {
	kind            opKind
	stage           stage
	dst, src, other block
	merge           kernel.Merge
	function        nn.Function

	// For weigh: the weights as [dst unit][src unit], then the biases. If the
	// axes move any, a second and a third row hold the change per x and per y.
	table kernel.Matrix
	// For scale: what multiplies each part. Fixed means 1, onX x and onY y.
	factors []stage
}

// A pair is linear outputs that are the sum of a part on x and a part on y.
type pair struct{ x, y, targets block }

// A program computes the squared error of one chunk of data.
type program struct {
	ops             [stages][]op
	units           [frames]int
	inputs, targets block
	largestTable    int
	pairs           []pair
	coupled         bool // some output depends on both axes, and is not a pair
}

func (p *program) allocate(frame, units int) block {
	p.units[frame] += units
	return block{frame, p.units[frame] - units, units}
}

// sum emits the ops that set dst to f of the sum of terms.
func (p *program) sum(dst block, f nn.Function, terms []op) block {
	var ops []op
	for _, t := range terms {
		if last := len(ops) - 1; last >= 0 && ops[last].absorb(t) {
			continue
		}
		t.dst, t.function = dst, linear
		if len(ops) > 0 {
			t.merge = kernel.Add
		}
		ops = append(ops, t)
		p.largestTable = max(p.largestTable, t.table.Stride)
	}
	if f.Custom != nil || f.Activation == nn.Softmax {
		ops = append(ops, op{kind: finish, dst: dst})
	}
	ops[len(ops)-1].function = f
	p.ops[dst.stage()] = append(p.ops[dst.stage()], ops...)
	return dst
}

var linear = nn.Function{Activation: nn.Linear}

// scaled returns the term factor·b.
func scaled(factor stage, b block) op {
	return op{kind: scale, stage: factor | b.stage(), src: b, factors: []stage{factor}}
}

// absorb makes next a part of o, if both scale and their blocks are neighbours.
func (o *op) absorb(next op) bool {
	if o.kind != scale || next.kind != scale || o.src.frame != next.src.frame || o.src.first+o.src.units != next.src.first {
		return false
	}
	o.src.units += next.src.units
	o.factors = append(o.factors, next.factors...)
	return true
}

// cost estimates the nanoseconds that a stage takes on a chunk of so many columns.
func (p *program) cost(s stage, columns int) float64 {
	const call, multiplyAdd, unit = 25, 0.025, 0.15
	var cost float64
	for _, o := range p.ops[s] {
		cost += call + unit*float64(columns*max(o.dst.units, o.other.units))
		if o.kind == weigh {
			cost += multiplyAdd * float64(columns*o.dst.units*o.src.units)
		}
	}
	return cost
}
