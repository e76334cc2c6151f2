package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A table is a matrix in memory whose rows are weighted by the floats of a vector.
type table struct {
	data, stride   op // the stride is in floats
	rows           op
	columns        op
	factors        reg.Register
	velocity, live op // laid out like data
}

// weights returns a link's weights, to be weighted by input.
func weights(link object, input reg.Register) table {
	const matrix = "Layer+Layer_Weights"
	return table{
		link.field(matrix), link.stride(matrix), link.field("inputs"), nodes(link), input,
		link.field("velocity"), link.field("live"),
	}
}

// turned returns a link's transposed weights, to be weighted by its deltas.
func (a *asm) turned(link object) table {
	return table{
		link.field("turned"), link.stride("turned"), nodes(link), link.field("inputs"), a.get(link.field("deltas")),
		link.field("turnedVelocity"), link.field("turnedLive"),
	}
}

func nodes(link object) mem { return link.field("Layer+Layer_Nodes") }

// eachPanel covers columns with panels of 8, 4, 2 or 1 vectors.
func (a *asm) eachPanel(columns op, body func(column reg.Register, vectors int)) {
	a.loop(imm(0), columns, func(column reg.GPVirtual) {
		left := a.get(columns)
		a.SUBQ(column, left)
		var widths []branch
		for vectors := 1; vectors <= 8; vectors *= 2 {
			cover := func() {
				body(column, vectors)
				a.ADDQ(imm(vectors*a.lanes), column)
			}
			if vectors < 8 {
				widths = append(widths, a.ifBelow(left, imm((2*vectors-1)*a.lanes+1), cover))
			} else {
				widths = append(widths, otherwise(cover))
			}
		}
		a.choose(widths...)
	})
}

// weigh sums the weighted rows of t, and then the next row too if it holds
// biases. It hands the sums to finish a panel at a time.
func (a *asm) weigh(t table, biased bool, finish func(column reg.Register, sums []vec)) {
	a.eachPanel(t.columns, func(column reg.Register, vectors int) {
		top, stride, sums := a.address(element(a.get(t.data), column)), a.bytes(t.stride), a.zeros(vectors)
		if biased {
			offset := a.get(t.rows)
			a.IMULQ(stride, offset)
			for i, sum := range sums {
				a.VMOVUPS(at(top, offset).Offset(i*a.size()), sum)
			}
		}
		if vectors*a.lanes >= 64 {
			a.addNonzeroRows(sums, t, top, stride)
		} else {
			a.addAllRows(sums, t, top, stride)
		}
		finish(column, sums)
	})
}

func (a *asm) addRow(sums []vec, factor, row mem) {
	x := a.broadcast(factor)
	for i, sum := range sums {
		a.addProduct(sum, x, row.Offset(i*a.size()))
	}
}

// addAllRows is for narrow panels, which wait on their additions. It keeps
// several partial sums under way.
func (a *asm) addAllRows(sums []vec, t table, row, stride reg.Register) {
	k := a.get(imm(0))
	addNext := func(parts ...[]vec) {
		for ahead, part := range parts {
			a.addRow(part, element(t.factors, k).Offset(4*ahead), mem{Base: row})
			a.ADDQ(stride, row)
		}
	}
	ways := min(4, 8/len(sums))
	a.choose(a.ifAbove(t.rows, ways-1, func() {
		parts := [][]vec{sums}
		for range ways - 1 {
			parts = append(parts, a.zeros(len(sums)))
		}
		last := a.get(t.rows)
		a.SUBQ(imm(ways-1), last)
		a.advance(k, imm(ways), last, func() { addNext(parts...) })
		for half := ways / 2; half > 0; half /= 2 {
			for way, part := range parts[:half] {
				for i, sum := range part {
					a.VADDPS(parts[way+half][i], sum, sum)
				}
			}
		}
	}))
	a.choose(a.ifBelow(k, t.rows, func() { a.advance(k, imm(1), t.rows, func() { addNext(sums) }) }))
}

// addNonzeroRows is for wide panels, which wait on memory. It skips the rows
// whose factor is zero, as half are after ReLU and most are for categories.
func (a *asm) addNonzeroRows(sums []vec, t table, top, stride reg.Register) {
	const group = 64
	a.loop(imm(group), t.rows, func(first reg.GPVirtual) {
		pending := a.get(imm(0))
		for i := 0; i < group; i += a.lanes {
			k, factors := a.address(mem{Base: first, Disp: i}), a.vec()
			a.loadSome(factors, element(t.factors, k), a.lanesBefore(t.rows, k))
			bits := a.maskBits(a.compare(factors, unequal, a.float(0)))
			a.SHLQ(operand.U8(i), bits)
			a.ORQ(bits, pending)
		}
		a.choose(a.ifSet(pending, func() {
			next, k := a.newLabel("nonzero"), a.GP64()
			a.place(next)
			a.TZCNTQ(pending, k)
			a.ADDQ(first, k)
			row := a.get(k)
			a.IMULQ(stride, row)
			a.ADDQ(top, row)
			a.addRow(sums, element(t.factors, k), mem{Base: row})
			a.ANDQ(a.address(mem{Base: pending, Disp: -1}), pending) // clears the lowest bit
			a.JNE(next)
		}))
	})
}

// A panel is neighbouring vectors of a layer's nodes, in registers.
type panel struct {
	link   object
	column reg.Register
	sums   []vec
}

// within returns the place of the panel's vector i in one of its link's slices.
func (a *asm) within(p panel, slice string, i int) mem {
	return element(a.get(p.link.field(slice)), p.column).Offset(i * a.size())
}

// forward runs the links on input, and returns the last of them. It leaves each
// panel's net inputs to finish, and calls after when a link is done.
func (a *asm) forward(input reg.GPVirtual, finish func(panel), after func(link object)) object {
	next, link := a.get(a.args.field("links")), object{"link", a.GP64()}
	a.loop(imm(1), a.args.length("links"), func(reg.GPVirtual) {
		a.MOVQ(next, link.pointer)
		a.MOVQ(input, link.field("input"))
		a.weigh(weights(link, input), true, func(column reg.Register, sums []vec) { finish(panel{link, column, sums}) })
		after(link)
		a.MOVQ(link.field("values"), input)
		a.MOVQ(a.neighbour(link, 1).pointer, next)
	})
	return link
}

// activate hands each vector of a panel's outputs to use.
func (a *asm) activate(p panel, use func(i int, y vec, slope func() vec)) {
	a.choose(a.ifTrue(p.link.field("scaled"), func() {
		for i, sum := range p.sums {
			a.VMULPS(a.within(p, "gains", i), sum, sum)
		}
	}))
	a.forFunction(p.link.field("Layer+Layer_Function"), func(f function) {
		for i, sum := range p.sums {
			y, slope := f(a, sum)
			use(i, y, slope)
		}
	})
}

// softmaxAcross is the softmax of n values that lie side by side.
func (a *asm) softmaxAcross(values reg.Register, n op) {
	top, sum := a.splat(-math.MaxFloat32), a.zero()
	a.eachVector(n, func(i reg.GPVirtual) {
		a.VMAXPS(a.blend(a.load(element(values, i)), a.lanesBefore(n, i), top), top, top)
	})
	top = a.fold(a.VMAXPS, top)
	a.eachVector(n, func(i reg.GPVirtual) {
		e := a.keep(a.expBelow(element(values, i), top), a.lanesBefore(n, i))
		a.store(element(values, i), e)
		a.VADDPS(e, sum, sum)
	})
	sum = a.fold(a.VADDPS, sum)
	a.eachVector(n, func(i reg.GPVirtual) { a.store(element(values, i), a.div(a.load(element(values, i)), sum)) })
}

func (a *asm) chainForward() {
	finish := func(p panel) {
		a.activate(p, func(i int, y vec, _ func() vec) { a.store(a.within(p, "values", i), y) })
	}
	a.forward(a.get(a.args.field("input")), finish, func(link object) {
		a.choose(a.ifTrue(link.field("Layer+Layer_Softmax"), func() { a.softmaxAcross(a.get(link.field("values")), nodes(link)) }))
	})
}
