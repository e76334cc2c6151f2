package main

import "github.com/mmcloughlin/avo/reg"

// chainLearn is backpropagation, one row at a time. A sum across lanes is slow,
// so errors go down through a transposed copy of the weights. Both copies get
// the same multiply-adds, and so stay equal to the last bit.
//
// Each row waits for the one before, so deltas go straight from their
// registers into the weights: a trip through memory costs three multiplications' time.
func (a *asm) chainLearn() {
	args, squares, latest := a.args, a.zero(), a.vec()
	a.loop(imm(1), args.length("rows"), func(i reg.GPVirtual) {
		rowOf := func(matrix string, width op) reg.GPVirtual {
			row := a.GP64()
			a.MOVLQSX(element(a.get(args.field("rows")), i), row)
			a.IMULQ(width, row)
			return a.address(element(a.get(args.field(matrix)), row))
		}
		finish := func(p panel) {
			a.choose(
				a.ifTrue(p.link.field("hidden"), func() { a.remember(p, latest) }),
				otherwise(func() {
					a.judge(p, rowOf("targets", nodes(p.link)), squares)
					a.settle(p, latest)
				}),
			)
		}
		first := object{"link", a.get(args.field("links"))}
		link := a.forward(rowOf("inputs", first.field("inputs")), latest, finish, func(object) {})

		down, bottom := a.newLabel("down"), a.newLabel("bottom")
		a.place(down)
		a.CMPQ(link.pointer, args.field("links"))
		a.JEQ(bottom)
		a.passDown(link, a.neighbour(link, -1), latest)
		a.JMP(down)
		a.place(bottom)
	})
	a.VMOVSS(a.fold(a.VADDPS, squares).AsX(), args.field("sum"))
}

// remember stores the outputs and slopes of a hidden panel.
func (a *asm) remember(p panel, latest vec) {
	a.activate(p, func(i int, y vec, slope func() vec) {
		a.store(a.within(p, "values", i), y)
		a.VMOVAPS(y, latest)
		a.store(a.within(p, "deltas", i), a.mul(slope(), a.within(p, "gains", i)))
	})
}

// judge turns the net inputs of an output panel into deltas, and adds its errors to squares.
func (a *asm) judge(p panel, targets reg.Register, squares vec) {
	a.activate(p, func(i int, y vec, slope func() vec) {
		node, target := a.address(mem{Base: p.column, Disp: i * a.lanes}), a.vec()
		used := a.lanesBefore(nodes(p.link), node)
		a.loadSome(target, element(targets, node), used)
		miss := a.sub(target, y)
		a.addProduct(squares, a.keep(miss, used), miss)
		step := a.mul(miss, a.mul(a.broadcast(a.args.field("rate")), a.within(p, "gains", i)))
		a.VMULPS(slope(), step, p.sums[i])
	})
}

// settle stores a panel of deltas, and changes its nodes' weights by them.
func (a *asm) settle(p panel, latest vec) {
	a.VMOVAPS(p.sums[0], latest)
	for i, delta := range p.sums {
		a.store(a.within(p, "deltas", i), delta)
	}
	a.addOuter(weights(p.link, a.get(p.link.field("input"))), p.column, p.sums, true)
}

// passDown settles the link below, brings link's transposed weights up to date,
// and then points link at the one below.
func (a *asm) passDown(link, below object, latest vec) {
	turned := a.turned(link)
	a.weigh(turned, latest, false, func(column reg.Register, sums []vec) {
		p := panel{below, column, sums}
		for i, sum := range sums {
			a.VMULPS(a.within(p, "deltas", i), sum, sum)
		}
		a.settle(p, latest)
		values := make([]vec, len(sums))
		for i := range values {
			values[i] = a.load(a.within(p, "values", i))
		}
		a.addOuter(turned, column, values, false)
	})
	a.MOVQ(below.pointer, link.pointer)
}

// addOuter steps each row of t, from a column on, by its factor times parts,
// and the row of biases after them, if there is one, by the parts themselves.
func (a *asm) addOuter(t table, column reg.Register, parts []vec, biased bool) {
	row, stride := a.address(element(a.get(t.data), column)), a.bytes(t.stride)
	eachPart := func(step func(weights mem, factor, part vec)) {
		stepRow := func(factor vec) {
			for i, part := range parts {
				step(mem{Base: row, Disp: i * a.size()}, factor, part)
			}
			a.ADDQ(stride, row)
		}
		a.loop(imm(1), t.rows, func(k reg.GPVirtual) { stepRow(a.broadcast(element(t.factors, k))) })
		if biased {
			stepRow(a.one())
		}
	}
	withMomentum := func() {
		toVelocity, toLive, momentum := a.get(t.velocity), a.get(t.live), a.broadcast(a.args.field("momentum"))
		a.SUBQ(t.data, toVelocity)
		a.SUBQ(t.data, toLive)
		eachPart(func(weights mem, factor, part vec) {
			place := at(row, toVelocity).Offset(weights.Disp)
			velocity := a.addProduct(a.mul(momentum, place), factor, part)
			a.store(weights, a.addProduct(a.load(weights), velocity, at(row, toLive).Offset(weights.Disp)))
			a.store(place, a.flushed(velocity))
		})
	}
	a.choose(a.ifSet(t.velocity, withMomentum), otherwise(func() {
		eachPart(func(weights mem, factor, part vec) { a.store(weights, a.addProduct(a.load(weights), factor, part)) })
	}))
}
