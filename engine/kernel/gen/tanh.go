package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

func (a *asm) tanh(x vec) (vec, func() vec) {
	var y vec
	if a.wide() {
		y = a.tanhByTable(x)
	} else {
		e := a.exp(x, -2)
		y = a.div(a.subProduct(a.load(e.denominator), e.numerator, e.power), a.addProduct(e.denominator, e.numerator, e.power))
	}
	return y, func() vec { return a.subProduct(a.one(), y, y) }
}

// tanhByTable splits x into n/4 + r with |r| ≤ ⅛, and looks up T = tanh(n/4) in two vectors. Then
//
//	tanh x = (T + tanh r) / (1 + T·tanh r),  tanh r ≈ c·r / (r² + c)
//
// where c is Padé's 3, tuned for an error of 1e-7.
func (a *asm) tanhByTable(x vec) vec {
	const (
		c       = 3.00272
		entries = 32
		rounder = 3 << 20 // adding it leaves n in the lowest bits

		lesserMagnitude, toQuarters, flipByMaskedSign = 0b1010, 0b0010_1000, 0x78
	)
	values := make([]uint32, entries)
	for n := range values {
		values[n] = math.Float32bits(float32(math.Tanh(float64(n) / 4)))
	}
	values[entries-1] = math.Float32bits(1) // which tanh is within 5e-7 of, from there on
	table := a.table("tanh_quarters", values)

	t := a.add(a.apply(a.VRANGEPS, operand.U8(lesserMagnitude), a.float((entries-1)/4.0), x), a.float(rounder))
	a.VPERMI2PS(table.Offset(a.size()), a.load(table), t)
	a.VPTERNLOGD(operand.U8(flipByMaskedSign), a.bits(signBit), x, t)
	r := a.apply(a.VREDUCEPS, operand.U8(toQuarters), x)
	numerator := a.mul(r, a.float(c))
	denominator := a.mulAdd(r, r, a.float(c))
	return a.div(a.addProduct(a.load(numerator), t, denominator), a.addProduct(denominator, t, numerator))
}
