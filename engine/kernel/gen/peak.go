package main

import "github.com/mmcloughlin/avo/reg"

func (a *asm) peak() {
	x, sums := a.one(), a.zeros(a.tiles[0].size())
	a.loop(imm(1), a.args.field("rounds"), func(reg.GPVirtual) {
		for _, sum := range sums {
			a.addProduct(sum, x, x)
		}
	})
	a.MOVQ(imm(2*len(sums)*a.lanes), a.args.field("operations"))
}
