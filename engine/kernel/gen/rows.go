package main

import "github.com/mmcloughlin/avo/reg"

func (a *asm) multiplyAdd() {
	p := a.args
	dst, x, y := a.get(p.field("dst")), a.get(p.field("a")), a.get(p.field("b"))
	a.eachVector(p.length("dst"), func(i reg.GPVirtual) {
		product := a.mul(a.load(element(x, i)), element(y, i))
		a.choose(a.ifTrue(p.field("add"), func() { a.VADDPS(element(dst, i), product, product) }))
		a.store(element(dst, i), product)
	})
}
