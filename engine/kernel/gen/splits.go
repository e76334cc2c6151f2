package main

import "github.com/mmcloughlin/avo/reg"

const splitTries, splitColumns = 2, 16

func (a *asm) splits() {
	p := a.args
	bins, stats, rows, stride := a.get(p.field("Bins")), a.get(p.field("Stats")), a.get(p.field("Rows")), a.get(p.field("Stride"))
	last := a.get(p.length("Stats"))
	a.DECQ(last)
	tries := []object{{"SplitTry", a.address(p.field("Tries"))}}
	for len(tries) < splitTries {
		tries = append(tries, a.neighbour(tries[len(tries)-1], 1))
	}
	for column := 0; column < splitColumns; column += a.lanes {
		binsOf := func(row op) vec {
			start := a.get(row)
			a.IMULQ(stride, start)
			return a.toFloat(a.apply(a.VPMOVZXBD, at(bins, start).Offset(column)))
		}
		var thresholds []vec
		for _, try := range tries {
			from, along := binsOf(try.field("A")), a.broadcast(try.field("Along"))
			threshold := a.addProduct(a.add(from, a.mul(a.sub(along, a.float(0.5)), a.float(0.5))), along, a.sub(binsOf(try.field("B")), from))
			a.store(try.field("Threshold").Offset(4*column), threshold)
			thresholds = append(thresholds, threshold)
		}
		gradients, curvatures := a.zeros(splitTries), a.zeros(splitTries)
		a.loop(imm(1), p.length("Rows"), func(i reg.GPVirtual) {
			row := a.GP64()
			a.MOVL(element(rows, i), row.As32())
			a.CMPQ(row, last)
			a.CMOVQGT(last, row)
			stat := mem{Base: stats, Index: row, Scale: 8}
			x, gradient, curvature := binsOf(row), a.broadcast(stat), a.broadcast(stat.Offset(4))
			for t, threshold := range thresholds {
				above := a.compare(x, greater, threshold)
				a.addSome(gradients[t], gradient, above)
				a.addSome(curvatures[t], curvature, above)
			}
		})
		for t, try := range tries {
			a.store(try.field("Gradient").Offset(4*column), gradients[t])
			a.store(try.field("Curvature").Offset(4*column), curvatures[t])
			a.store(try.field("Score").Offset(4*column), a.splitScore(gradients[t], curvatures[t]))
		}
	}
}

// splitScore returns the score of splits, from the sums on one side.
func (a *asm) splitScore(gradient, curvature vec) vec {
	p := a.args
	l2 := a.broadcast(p.field("L2"))
	score := func(gradient, curvature vec) vec { return a.div(a.mul(gradient, gradient), a.add(curvature, l2)) }
	otherGradient, otherCurvature := a.sub(a.broadcast(p.field("Total")), gradient), a.sub(a.broadcast(p.field("Total").Offset(4)), curvature)
	allowed := a.compare(a.atMost(curvature, otherCurvature), greater, a.broadcast(p.field("Least")))
	return a.keep(a.add(score(gradient, curvature), score(otherGradient, otherCurvature)), allowed)
}
