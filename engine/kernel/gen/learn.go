package main

import "github.com/mmcloughlin/avo/reg"

// chainLearn is backpropagation, one row at a time. A sum across lanes is slow,
// so errors go down through a transposed copy of the weights. Both copies get
// the same multiply-adds, and so stay equal to the last bit.
func (a *asm) chainLearn() {
	p := a.args
	squares, rate := a.zero(), a.broadcast(p.field("rate"))
	a.loop(imm(1), p.length("rows"), func(i reg.GPVirtual) {
		rowOf := func(matrix string, width op) reg.GPVirtual {
			row := a.GP64()
			a.MOVLQSX(element(a.get(p.field("rows")), i), row)
			a.IMULQ(width, row)
			return a.address(element(a.get(p.field(matrix)), row))
		}
		input := func() reg.GPVirtual {
			return rowOf("inputs", object{"link", a.get(p.field("links"))}.field("inputs"))
		}
		link := a.forward(input(), true)

		targets, values, deltas := rowOf("targets", nodes(link)), a.get(link.field("values")), a.get(link.field("deltas"))
		a.eachVector(nodes(link), func(node reg.GPVirtual) {
			target, used := a.vec(), a.lanesBefore(nodes(link), node)
			a.loadSome(target, element(targets, node), used)
			miss := a.sub(target, element(values, node))
			a.store(element(deltas, node), a.mul(a.mul(miss, rate), element(deltas, node)))
			a.addProduct(squares, a.keep(miss, used), miss)
		})

		down, bottom := a.newLabel("down"), a.newLabel("bottom")
		a.place(down)
		a.CMPQ(link.pointer, p.field("links"))
		a.JEQ(bottom)
		a.passDown(link, a.neighbour(link, -1))
		a.JMP(down)
		a.place(bottom)
		a.addOuter(weights(link, input()), link.field("deltas"), true)
	})
	a.VMOVSS(a.fold(a.VADDPS, squares).AsX(), p.field("sum"))
}

// passDown gives the link below its deltas, changes link's weights, and then
// points link at the one below.
func (a *asm) passDown(link, below object) {
	a.weigh(a.turned(link), false, func(column reg.Register, sums []vec) {
		deltas := a.get(below.field("deltas"))
		for i, sum := range sums {
			delta := element(deltas, column).Offset(i * a.size())
			a.store(delta, a.mul(sum, delta))
		}
	})
	a.addOuter(weights(link, a.get(below.field("values"))), link.field("deltas"), true)
	a.addOuter(a.turned(link), below.field("values"), false)
	a.MOVQ(below.pointer, link.pointer)
}

// addOuter adds to each row of t its factor times a vector, and to the row of
// biases after them, if there is one, the vector itself.
func (a *asm) addOuter(t table, vector op, biased bool) {
	a.eachPanel(t.columns, func(column reg.Register, vectors int) {
		row, stride, from := a.address(element(a.get(t.data), column)), a.bytes(t.stride), a.get(vector)
		parts := make([]vec, vectors)
		for i := range parts {
			parts[i] = a.load(element(from, column).Offset(i * a.size()))
		}
		addRow := func(factor vec) {
			for i, part := range parts {
				place := mem{Base: row, Disp: i * a.size()}
				a.store(place, a.addProduct(a.load(place), factor, part))
			}
			a.ADDQ(stride, row)
		}
		a.loop(imm(1), t.rows, func(k reg.GPVirtual) { addRow(a.broadcast(element(t.factors, k))) })
		if biased {
			addRow(a.one())
		}
	})
}
