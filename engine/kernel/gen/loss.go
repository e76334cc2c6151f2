package main

import "github.com/mmcloughlin/avo/reg"

const leastProbability = 1e-20

// loss stores y − targets as the errors, and totals what term adds to sum in
// the columns that count.
func (a *asm) loss(term func(sum, y, target, err vec)) {
	p := a.args
	errors, outputs, targets := a.get(p.field("errors")), a.get(p.field("y")), a.get(p.field("targets"))
	total := a.zero()
	a.eachVector(p.field("columns"), func(column reg.GPVirtual) {
		sum := a.zero()
		a.eachRow(column, func(i reg.Register) {
			y, target := a.load(element(outputs, i)), a.load(element(targets, i))
			err := a.sub(y, target)
			a.store(element(errors, i), err)
			term(sum, y, target, err)
		})
		a.choose(a.ifBelow(p.field("columns"), a.address(mem{Base: column, Disp: a.lanes}), func() {
			a.VMOVAPS(a.keep(sum, a.lanesBefore(p.field("columns"), column)), sum)
		}))
		a.VADDPS(sum, total, total)
	})
	a.VMOVSS(a.fold(a.VADDPS, total).AsX(), p.field("sum"))
}

func (a *asm) squaredError() {
	a.loss(func(sum, _, _, err vec) { a.addProduct(sum, err, err) })
}

func (a *asm) logLoss() {
	surprise := func(sum, target, probability vec) {
		a.subProduct(sum, target, a.log(a.atLeast(probability, a.splat(leastProbability))))
	}
	a.loss(func(sum, y, target, _ vec) {
		surprise(sum, target, y)
		a.choose(a.ifTrue(a.args.field("binary"), func() { surprise(sum, a.sub(a.one(), target), a.sub(a.one(), y)) }))
	})
}
