package main

import "github.com/mmcloughlin/avo/reg"

// eachDraw loops over the values with 32 random bits for each: kernel.hash(seed+i).
func (a *asm) eachDraw(body func(i reg.Register, bits vec)) {
	counter := a.addInt(a.broadcast(a.args.field("seed")), a.laneNumbers())
	a.eachVector(a.args.length("values"), func(i reg.GPVirtual) {
		x := a.mulInt(a.xor(counter, a.shiftRight(counter, 16)), a.bits(0x7feb352d))
		x = a.mulInt(a.xor(x, a.shiftRight(x, 15)), a.bits(0x846ca68b))
		body(i, a.xor(x, a.shiftRight(x, 16)))
		a.VPADDD(a.bits(uint32(a.lanes)), counter, counter)
	})
}

func (a *asm) dropout() {
	p := a.args
	values, slopes := a.get(p.field("values")), a.get(p.field("slopes"))
	threshold, scale := a.broadcast(p.field("threshold")), a.broadcast(p.field("scale"))
	a.eachDraw(func(i reg.Register, bits vec) {
		factor := a.keep(scale, a.compare(a.toFloat(bits), greater, threshold))
		a.store(element(values, i), a.mul(factor, element(values, i)))
		a.store(element(slopes, i), a.mul(factor, element(slopes, i)))
	})
}

func (a *asm) noise() {
	const byteSumMean = 510
	values, scale := a.get(a.args.field("values")), a.broadcast(a.args.field("scale"))
	a.eachDraw(func(i reg.Register, bits vec) {
		pairs := a.addInt(a.and(bits, a.bits(0x00ff00ff)), a.and(a.shiftRight(bits, 8), a.bits(0x00ff00ff)))
		sum := a.addInt(a.and(pairs, a.bits(0xffff)), a.shiftRight(pairs, 16))
		a.store(element(values, i), a.mulAdd(a.sub(a.toFloat(sum), a.float(byteSumMean)), scale, element(values, i)))
	})
}
