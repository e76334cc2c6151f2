package main

import "github.com/mmcloughlin/avo/reg"

// expBelow returns e^(x−top).
func (a *asm) expBelow(x mem, top vec) vec { return a.expOf(a.sub(a.load(x), top)) }

func (a *asm) softmax() {
	values := a.get(a.args.field("values"))
	a.eachVector(a.args.field("columns"), func(column reg.GPVirtual) {
		top, sum := a.load(element(values, column)), a.zero()
		a.eachRow(column, func(i reg.Register) { a.VMAXPS(element(values, i), top, top) })
		a.eachRow(column, func(i reg.Register) {
			e := a.expBelow(element(values, i), top)
			a.store(element(values, i), e)
			a.VADDPS(e, sum, sum)
		})
		scale := a.div(a.one(), sum)
		a.eachRow(column, func(i reg.Register) { a.store(element(values, i), a.mul(scale, element(values, i))) })
	})
}

func (a *asm) softmaxGradient() {
	p := a.args
	nets, outputs, y := a.get(p.field("nets")), a.get(p.field("outputs")), a.get(p.field("y"))
	a.eachVector(p.field("columns"), func(column reg.GPVirtual) {
		mean := a.zero()
		a.eachRow(column, func(i reg.Register) { a.addProduct(mean, a.load(element(y, i)), element(outputs, i)) })
		a.eachRow(column, func(i reg.Register) {
			a.store(element(nets, i), a.mul(a.sub(a.load(element(outputs, i)), mean), element(y, i)))
		})
	})
}
