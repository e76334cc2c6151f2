package main

import "github.com/mmcloughlin/avo/reg"

const (
	leastProbability = 1e-20
	mostExcess       = 3
)

// loss stores the gradients that term returns, and totals what it adds to sum in
// the columns that count. Err is y − target.
func (a *asm) loss(term func(sum, y, target, err vec) vec) {
	p := a.args
	errors, outputs, targets := a.get(p.field("errors")), a.get(p.field("y")), a.get(p.field("targets"))
	total := a.zero()
	a.eachVector(p.field("columns"), func(column reg.GPVirtual) {
		sum := a.zero()
		a.eachRow(column, func(i reg.Register) {
			y, target := a.load(element(outputs, i)), a.load(element(targets, i))
			a.store(element(errors, i), term(sum, y, target, a.sub(y, target)))
		})
		a.choose(a.ifBelow(p.field("columns"), a.address(mem{Base: column, Disp: a.lanes}), func() {
			a.VMOVAPS(a.keep(sum, a.lanesBefore(p.field("columns"), column)), sum)
		}))
		a.VADDPS(sum, total, total)
	})
	a.VMOVSS(a.fold(a.VADDPS, total).AsX(), p.field("sum"))
}

func (a *asm) squaredError() {
	a.loss(func(sum, _, _, err vec) vec {
		a.addProduct(sum, err, err)
		return err
	})
}

func (a *asm) absoluteError() {
	a.loss(func(sum, _, _, err vec) vec {
		sign := a.timesSign(a.one(), err)
		a.addProduct(sum, sign, err)
		return sign
	})
}

func (a *asm) logLoss() {
	surprise := func(sum, target, probability vec) {
		a.subProduct(sum, target, a.log(a.atLeast(probability, a.splat(leastProbability))))
	}
	a.loss(func(sum, y, target, err vec) vec {
		surprise(sum, target, y)
		a.choose(a.ifTrue(a.args.field("binary"), func() { surprise(sum, a.sub(a.one(), target), a.sub(a.one(), y)) }))
		return err
	})
}

// poissonLoss is kernel.Link.At in a form that float32 can hold when v is close to t.
// With d = v − t and r(d) = eᵈ − 1 − d,
//
//	2(cosh v − cosh t − d·sinh t) = eᵗ·r(d) + e⁻ᵗ·r(−d)
//	2(sinh v − sinh t)            = eᵗ·(r(d) + d) − e⁻ᵗ·(r(−d) − d)
func (a *asm) poissonLoss() {
	p := a.args
	field := func(name string) vec { return a.broadcast(p.field(name)) }
	a.args.typ = "comparison" // which is its first field
	negative := func(x vec) vec { return a.sub(a.zero(), x) }
	a.loss(func(sum, _, target, err vec) vec {
		t := a.addProduct(field("mean"), field("deviation"), target)
		most := a.add(a.atLeast(t, field("centre")), a.float(mostExcess))
		d := a.atMost(a.atLeast(a.mul(err, field("deviation")), negative(a.add(most, t))), a.sub(most, t))
		half := func(t, d vec) vec {
			weight, r := a.mul(a.expOf(t), field("scale")), a.expRemainder(d)
			a.addProduct(sum, weight, r)
			return a.mul(weight, a.add(r, d))
		}
		return a.sub(half(t, d), half(negative(t), negative(d)))
	})
}

// expRemainder returns eˣ − 1 − x. Near 0 the subtraction would leave no digits, so there it sums the series.
func (a *asm) expRemainder(x vec) vec {
	const near = 0.5
	direct := a.sub(a.sub(a.expOf(x), a.float(1)), x)
	square, series := a.mul(x, x), a.splat(1.0/720)
	for _, coefficient := range []float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2} {
		a.mulAdd(series, x, a.float(coefficient))
	}
	return a.blend(direct, a.compare(square, greater, a.float(near*near)), a.mul(series, square))
}
