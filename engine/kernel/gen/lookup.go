package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const towardZero operand.U8 = 0b1011 // a mode of VROUNDPS

// eachPosition loops over the positions of an interpolation. A group is four
// floats, so its registers are the narrowest on every set.
func (a *asm) eachPosition(body func(value, below, above mem, fraction vec)) {
	p := a.args
	values, table, positions := a.get(p.field("values")), a.get(p.field("table")), a.get(p.field("positions"))
	valueStride, tableStride := a.bytes(p.field("valueStride")), a.bytes(p.field("tableStride"))
	zero, last := a.XMM(), a.XMM()
	a.clear(zero)
	a.VBROADCASTSS(p.field("last"), last)
	maxOfNumbers := a.VMAXPS // with the operands in the order below, NaN becomes 0
	if a.arm() {
		maxOfNumbers = a.native("fmaxnm")
	}
	a.loop(imm(1), p.length("positions"), func(j reg.GPVirtual) {
		position, whole, row := a.XMM(), a.XMM(), a.GP64()
		a.VBROADCASTSS(element(positions, j), position)
		maxOfNumbers(zero, position, position)
		a.VMINPS(last, position, position)
		a.VCVTTSS2SIQ(position, row)
		a.VROUNDPS(towardZero, position, whole)
		a.VSUBPS(whole, position, position)
		a.IMULQ(tableStride, row)
		a.ADDQ(table, row)
		body(mem{Base: values}, mem{Base: row}, at(row, tableStride), position)
		a.ADDQ(valueStride, values)
	})
}

func (a *asm) lookup() {
	a.eachPosition(func(value, below, above mem, fraction vec) {
		low, rise := a.XMM(), a.XMM()
		a.VMOVUPS(below, low)
		a.VMOVUPS(above, rise)
		a.VSUBPS(low, rise, rise)
		a.store(value, a.addProduct(low, fraction, rise))
	})
}

func (a *asm) lookupGradient() {
	a.eachPosition(func(value, below, above mem, fraction vec) {
		share := a.XMM()
		a.VMOVUPS(value, share)
		a.VMULPS(share, fraction, fraction)
		a.VSUBPS(fraction, share, share)
		a.VADDPS(below, share, share)
		a.VADDPS(above, fraction, fraction)
		a.store(below, share)
		a.store(above, fraction)
	})
}

func (a *asm) runningSum() {
	p := a.args
	dst, src := a.get(p.field("dst")), a.get(p.field("src"))
	a.eachVector(p.field("columns"), func(column reg.GPVirtual) {
		sum, first := a.zero(), a.get(p.field("first"))
		a.ADDQ(column, first)
		a.eachRow(first, func(i reg.Register) {
			a.VADDPS(element(src, i), sum, sum)
			a.store(element(dst, i), sum)
		})
	})
}
