package main

import "github.com/mmcloughlin/avo/reg"

const firstFactor, secondFactor = 0x7feb352d, 0x846ca68b

// eachDraw loops over the values with kernel.hash(seed+i) for each. The hash's
// first product grows by a constant, so it takes only an addition.
func (a *asm) eachDraw(body func(i reg.Register, bits vec)) {
	x := a.mulInt(a.addInt(a.broadcast(a.args.field("seed")), a.laneNumbers()), a.bits(firstFactor))
	a.eachVector(a.args.length("values"), func(i reg.GPVirtual) {
		body(i, a.mulInt(a.xor(x, a.shiftRight(x, 15)), a.bits(secondFactor)))
		a.VPADDD(a.bits(uint32(a.lanes)*firstFactor), x, x)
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
	values, scale := a.get(a.args.field("values")), a.broadcast(a.args.field("scale"))
	sumBytes := a.byteSummer()
	a.eachDraw(func(i reg.Register, bits vec) {
		sum := sumBytes(a.xor(bits, a.shiftRight(bits, 16)))
		a.store(element(values, i), a.mulAdd(a.toFloat(sum), scale, element(values, i)))
	})
}

// byteSummer returns an operation that takes each lane's two high bytes from its two low ones.
func (a *asm) byteSummer() func(x vec) vec {
	if a.arm() {
		low := a.broadcast(a.constant(0xffff))
		return func(x vec) vec {
			pairs := a.apply(a.native("uaddlp"), x)
			return a.subInt(a.and(pairs, low), a.shiftRight(pairs, 16))
		}
	}
	byteWeights, pairWeights := a.broadcast(a.constant(0x01_01_01_01)), a.broadcast(a.constant(0xffff_0001))
	return func(x vec) vec { return a.apply(a.VPMADDWD, pairWeights, a.apply(a.VPMADDUBSW, byteWeights, x)) }
}
