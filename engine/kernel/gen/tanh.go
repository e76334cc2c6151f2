package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

func (a *asm) tanh(x vec) (vec, func() vec) {
	e := a.exp(x, -2)
	return a.withTanhSlope(a.div(a.subProduct(a.load(e.denominator), e.numerator, e.power), a.addProduct(e.denominator, e.numerator, e.power)))
}

func (a *asm) withTanhSlope(y vec) (vec, func() vec) {
	return y, func() vec { return a.subProduct(a.one(), y, y) }
}

// The spline has as many cubic pieces as two AVX-512 vectors have lanes. With
// u = |x|/tanhLimit, x lies in the piece nearest to lastPiece·u·(2−u), so the
// pieces are shortest near 0, where tanh bends most.
const (
	pieces    = 32
	lastPiece = pieces - 0.51 // the most that rounds to a piece
	tanhLimit = 7.75          // from here on the spline is 1, and tanh within 4e-7 of it
)

// tanhBySpline returns AVX-512's tanh, which needs no division and errs by less
// than 6e-7. It first loads 14 constants, and is quick only while they stay in registers.
func (a *asm) tanhBySpline() function {
	const flipByMaskedSign = 0x78
	table := a.table("tanh_spline", tanhSpline())
	var halves [2 * 4]vec
	for i := range halves {
		halves[i] = a.load(table.Offset(i * a.size()))
	}
	sign, magnitude, limit := a.broadcast(a.constant(signBit)), a.broadcast(a.constant(signBit-1)), a.splat(tanhLimit)
	bend, rise := a.splat(-lastPiece/(tanhLimit*tanhLimit)), a.splat(2*lastPiece/tanhLimit)
	rounder := a.splat(3 << 22) // adding it leaves a whole number in the lowest bits

	return func(a *asm, x vec) (vec, func() vec) {
		size := a.atMost(a.and(x, magnitude), limit)
		piece := a.mulAdd(a.mulAdd(a.load(bend), size, rise), size, rounder)
		coefficient := func(power int) vec {
			c := a.load(halves[2*power])
			a.VPERMT2PS(halves[2*power+1], piece, c)
			return c
		}
		y := coefficient(3)
		for power := 2; power >= 0; power-- {
			a.mulAdd(y, size, coefficient(power))
		}
		a.VPTERNLOGD(operand.U8(flipByMaskedSign), sign, x, y)
		return a.withTanhSlope(y)
	}
}

// tanhSpline returns the coefficients as [power][piece]. Each piece meets tanh at
// its Chebyshev nodes, but the spline's two ends are pinned to 0 and 1.
func tanhSpline() []uint32 {
	edge := func(piece float64) float64 {
		return tanhLimit * (1 - math.Sqrt(1-min(max(piece, 0), lastPiece)/lastPiece))
	}
	table := make([]uint32, 4*pieces)
	for piece := range pieces {
		from, to := edge(float64(piece)-0.5), edge(float64(piece)+0.5)
		var xs, ys [4]float64
		for i := range xs {
			xs[i] = from + (to-from)*(1-math.Cos(math.Pi*float64(2*i+1)/8))/2
			ys[i] = math.Tanh(xs[i])
		}
		switch piece {
		case 0:
			xs[0], ys[0] = 0, 0
		case pieces - 1:
			xs[3], ys[3] = tanhLimit, 1
		}
		for power, c := range cubicThrough(xs, ys) {
			table[power*pieces+piece] = math.Float32bits(float32(c))
		}
	}
	return table
}

// cubicThrough returns the coefficients of the cubic through four points, lowest
// power first. It finds Newton's divided differences, and multiplies them out.
func cubicThrough(xs, ys [4]float64) [4]float64 {
	c := ys
	for order := 1; order < 4; order++ {
		for i := 3; i >= order; i-- {
			c[i] = (c[i] - c[i-1]) / (xs[i] - xs[i-order])
		}
	}
	for node := 2; node >= 0; node-- {
		for i := node; i < 3; i++ {
			c[i] -= xs[node] * c[i+1]
		}
	}
	return c
}
