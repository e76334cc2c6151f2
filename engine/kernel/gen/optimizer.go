package main

import "github.com/mmcloughlin/avo/reg"

const (
	flush       = 1e-18
	leastSquare = 1e-16
	signBit     = 1 << 31
)

// update emits the loop of kernel.Update around an optimiser, which turns the
// gradient g at index i into a direction.
func (a *asm) update(direction func(i reg.Register, g vec) vec) {
	p := a.args
	weights, gradient, live := a.get(p.field("Weights")), a.get(p.field("Gradient")), a.get(p.field("Live"))
	scale, pull := a.broadcast(p.field("Scale")), a.broadcast(p.field("Pull"))
	rate, decay := a.broadcast(p.field("Rate")), a.broadcast(p.field("Decay"))
	pulling := a.GP64()
	a.MOVLQZX(p.field("Pull"), pulling)
	a.eachVector(p.length("Weights"), func(i reg.GPVirtual) {
		w, g := a.load(element(weights, i)), a.mul(scale, element(gradient, i))
		a.choose(a.ifSet(pulling, func() { a.VADDPS(a.timesSign(pull, w), g, g) }))
		change := a.addProduct(a.mul(w, decay), direction(i, g), rate)
		a.choose(a.ifSet(live, func() { a.VMULPS(element(live, i), change, change) }))
		a.store(element(weights, i), a.flushed(a.sub(w, change)))
	})
}

func (a *asm) flushed(x vec) vec { return a.sub(a.add(x, a.float(flush)), a.float(flush)) }

func (a *asm) sgd() {
	means, momentum := a.get(a.args.field("Mean")), a.broadcast(a.args.field("Momentum"))
	a.update(func(i reg.Register, g vec) vec {
		mean := a.flushed(a.addProduct(g, momentum, element(means, i)))
		a.store(element(means, i), mean)
		return mean
	})
}

func (a *asm) adam() {
	p := a.args
	means, squares := a.get(p.field("Mean")), a.get(p.field("Square"))
	beta1, beta2 := a.broadcast(p.field("Momentum")), a.broadcast(p.field("Beta2"))
	rest2, floor := a.sub(a.one(), beta2), a.splat(leastSquare)
	a.update(func(i reg.Register, g vec) vec {
		mean := a.flushed(a.mulAdd(a.sub(a.load(element(means, i)), g), beta1, g))
		square := a.atLeast(a.addProduct(a.mul(beta2, element(squares, i)), a.mul(g, rest2), g), floor)
		a.store(element(means, i), mean)
		a.store(element(squares, i), square)
		return a.divideByRoot(mean, square)
	})
}
