package main

import (
	"math"

	"github.com/mmcloughlin/avo/reg"
)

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
// panel's net inputs to finish, which puts its outputs in latest as well as in
// memory, and calls after when a link is done.
func (a *asm) forward(input reg.GPVirtual, latest vec, finish func(panel), after func(link object)) object {
	next, link := a.get(a.args.field("links")), object{"link", a.GP64()}
	a.loadSome(latest, mem{Base: input}, a.firstLanes(a.get(object{"link", next}.field("inputs"))))
	a.loop(imm(1), a.args.length("links"), func(reg.GPVirtual) {
		a.MOVQ(next, link.pointer)
		a.MOVQ(input, link.field("input"))
		a.weigh(weights(link, input), latest, true, func(column reg.Register, sums []vec) { finish(panel{link, column, sums}) })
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
	latest := a.vec()
	finish := func(p panel) {
		a.activate(p, func(i int, y vec, _ func() vec) {
			a.store(a.within(p, "values", i), y)
			a.VMOVAPS(y, latest)
		})
	}
	a.forward(a.get(a.args.field("input")), latest, finish, func(link object) {
		a.choose(a.ifTrue(link.field("Layer+Layer_Softmax"), func() { a.softmaxAcross(a.get(link.field("values")), nodes(link)) }))
	})
}
