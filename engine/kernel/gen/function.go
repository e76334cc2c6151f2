package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const expLimit = 46

// The b and c of [asm.exp]: about 8.6776 and 25.0384. As multiples of 2⁻¹⁹ they
// add up without rounding, which keeps e⁰ at exactly 1.
const padeB, padeC = 4549564.0 / (1 << 19), 13127344.0 / (1 << 19)

// A fraction stands for power·numerator/denominator.
type fraction struct{ power, numerator, denominator vec }

// exp returns e^(scale·x) as a fraction, because every caller has a division of
// its own to fold it into. With scale·x = (n+r)·ln 2, n whole and |r| ≤ ½,
//
//	e^(scale·x) ≈ 2ⁿ·(r² + b·r + c) / (r² − b·r + c)
//
// which is the [2/2] Padé approximant, tuned for a relative error below 5e-7.
func (a *asm) exp(x vec, scale float32) fraction {
	if a.wide() {
		return a.expByScaling(x, scale)
	}
	const rounder = 3<<22 + 127 // adding it to n leaves the exponent of 2ⁿ in the lowest bits
	limit := expLimit / max(scale, -scale)
	x = a.atMost(a.atLeast(x, a.splat(-limit)), a.splat(limit))
	toBase2 := a.float(scale * math.Log2E)
	rounded := a.addProduct(a.splat(rounder), x, toBase2)
	r := a.sub(rounded, a.float(rounder))
	a.VFMSUB231PS(toBase2, x, r)
	power := a.shiftLeft(rounded, 23)
	even := a.addProduct(a.splat(padeC), r, r)
	odd := a.mul(r, a.float(padeB))
	return fraction{power, a.add(even, odd), a.sub(even, odd)}
}

// expOf returns eˣ.
func (a *asm) expOf(x vec) vec {
	e := a.exp(x, 1)
	return a.div(a.mul(e.power, e.numerator), e.denominator)
}

// expByScaling is exp with AVX-512's own means of splitting a number. They give
// f = r+½ of any argument, so only n needs a limit, and nothing waits for it.
func (a *asm) expByScaling(x vec, scale float32) fraction {
	const roundDown, lesserMagnitude = 0b1001, 0b0010
	t := a.addProduct(a.splat(0.5), x, a.float(scale*math.Log2E))
	f := a.apply(a.VREDUCEPS, operand.U8(roundDown), t)
	n := a.apply(a.VRANGEPS, operand.U8(lesserMagnitude), a.float(expLimit*math.Log2E), t)
	quadratic := func(b float32) vec { return a.mulAdd(a.add(f, a.float(b-1)), f, a.float(padeC+0.25-b/2)) }
	return fraction{a.apply(a.VSCALEFPS, n, a.one()), quadratic(padeB), quadratic(-padeB)}
}

// log returns ln x for positive x. With x = 2ⁿ·m and m near 1, it sums the
// series of ln m = 2·atanh((m−1)/(m+1)).
func (a *asm) log(x vec) vec {
	n := a.apply(a.VPSRAD, operand.U8(23), a.subInt(x, a.float(1/math.Sqrt2)))
	m := a.subInt(x, a.shiftLeft(n, 23))
	s := a.div(a.sub(m, a.float(1)), a.add(m, a.float(1)))
	square, series := a.mul(s, s), a.splat(2.0/7)
	for _, coefficient := range []float32{2.0 / 5, 2.0 / 3, 2} {
		a.mulAdd(series, square, a.float(coefficient))
	}
	return a.addProduct(a.mul(series, s), a.toFloat(n), a.float(math.Ln2))
}

// A function emits a node function. The code for its slope is emitted only if
// slope is called.
type function func(a *asm, x vec) (y vec, slope func() vec)

// forFunction emits body for each node function, and runs the one that field names.
func (a *asm) forFunction(field mem, body func(f function)) {
	when := func(name string, f function) branch { return a.ifIs(field, name, func() { body(f) }) }
	a.choose(
		when("Linear", (*asm).linear), when("ReLU", (*asm).relu), when("Sigmoid", (*asm).sigmoid),
		when("Tanh", (*asm).tanh), when("SiLU", (*asm).silu), when("Step", (*asm).step),
	)
}

func (a *asm) one() vec { return a.splat(1) }

// positive returns 1 where x is above 0, and 0 elsewhere.
func (a *asm) positive(x vec) vec { return a.keep(a.one(), a.compare(x, greater, a.float(0))) }

// timesSign returns y where x is positive, −y where it is negative, and 0 where it is 0.
func (a *asm) timesSign(y, x vec) vec {
	return a.keep(a.xor(y, a.and(x, a.bits(signBit))), a.compare(x, unequal, a.float(0)))
}

func (a *asm) linear(x vec) (vec, func() vec) { return x, a.one }

func (a *asm) step(x vec) (vec, func() vec) { return a.positive(x), a.one }

func (a *asm) relu(x vec) (vec, func() vec) {
	y := a.atLeast(x, a.zero())
	return y, func() vec { return a.positive(y) }
}

func (a *asm) sigmoid(x vec) (vec, func() vec) {
	e := a.exp(x, -1)
	y := a.div(e.denominator, a.mulAdd(e.numerator, e.power, e.denominator))
	return y, func() vec { return a.subProduct(a.load(y), y, y) }
}

func (a *asm) silu(x vec) (vec, func() vec) {
	s, _ := a.sigmoid(x)
	y := a.mul(s, a.atLeast(x, a.splat(-expLimit)))
	return y, func() vec { return a.addProduct(s, a.sub(a.one(), s), y) }
}

func (a *asm) activation() {
	p := a.args
	values, slopes, gain := a.get(p.field("values")), a.get(p.field("slopes")), a.broadcast(p.field("gain"))
	a.forFunction(p.field("function"), func(f function) {
		a.eachVector(p.length("values"), func(i reg.GPVirtual) {
			y, slope := f(a, a.mul(gain, element(values, i)))
			a.store(element(values, i), y)
			a.choose(a.ifSet(slopes, func() { a.store(element(slopes, i), a.mul(slope(), gain)) }))
		})
	})
}
