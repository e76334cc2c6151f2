package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A table is a matrix in memory whose rows are weighted by the floats of a vector.
type table struct {
	data, stride   op // the stride is in floats
	rows           op
	columns        op
	factors        reg.Register
	velocity, live op // laid out like data
}

// eachPanel covers columns with panels of 8, 4, 2 or 1 vectors.
func (a *asm) eachPanel(columns op, body func(column reg.Register, vectors int)) {
	a.loop(imm(0), columns, func(column reg.GPVirtual) {
		left := a.get(columns)
		a.SUBQ(column, left)
		var widths []branch
		for vectors := 1; vectors <= 8; vectors *= 2 {
			cover := func() {
				body(column, vectors)
				a.ADDQ(imm(vectors*a.lanes), column)
			}
			if vectors < 8 {
				widths = append(widths, a.ifBelow(left, imm((2*vectors-1)*a.lanes+1), cover))
			} else {
				widths = append(widths, otherwise(cover))
			}
		}
		a.choose(widths...)
	})
}

// weigh sums the weighted rows of t, and then the next row too if it holds
// biases. It hands the sums to finish a panel at a time.
//
// A layer that fits one vector takes its factors from latest, which must hold
// them too: they are ready there well before they are in memory.
func (a *asm) weigh(t table, latest vec, biased bool, finish func(column reg.Register, sums []vec)) {
	a.eachPanel(t.columns, func(column reg.Register, vectors int) {
		top, stride, sums := a.address(element(a.get(t.data), column)), a.bytes(t.stride), a.zeros(vectors)
		if biased {
			offset := a.get(t.rows)
			a.IMULQ(stride, offset)
			for i, sum := range sums {
				a.VMOVUPS(at(top, offset).Offset(i*a.size()), sum)
			}
		}
		fromMemory := func() {
			a.addAllRows(sums, t, top, stride, func(k reg.Register, ahead int) vec {
				return a.broadcast(element(t.factors, k).Offset(4 * ahead))
			})
		}
		switch {
		case vectors*a.lanes >= 64:
			a.addNonzeroRows(sums, t, top, stride)
		case vectors > 1:
			fromMemory()
		default:
			a.choose(a.ifAbove(t.rows, a.lanes, fromMemory), a.ifAbove(t.columns, a.lanes, fromMemory), otherwise(func() {
				selectors := a.address(a.laneSelectors())
				a.addAllRows(sums, t, top, stride, func(k reg.Register, ahead int) vec {
					return a.spreadLane(latest, element(selectors, k).Offset(4*ahead))
				})
			}))
		}
		finish(column, sums)
	})
}

func (a *asm) addRow(sums []vec, factor vec, row mem) {
	for i, sum := range sums {
		a.addProduct(sum, factor, row.Offset(i*a.size()))
	}
}

// addAllRows is for narrow panels, which wait on their additions. It keeps
// several partial sums under way.
func (a *asm) addAllRows(sums []vec, t table, row, stride reg.Register, factor func(k reg.Register, ahead int) vec) {
	k := a.get(imm(0))
	addNext := func(parts ...[]vec) {
		for ahead, part := range parts {
			a.addRow(part, factor(k, ahead), mem{Base: row})
			a.ADDQ(stride, row)
		}
	}
	ways := min(4, 8/len(sums))
	a.choose(a.ifAbove(t.rows, ways-1, func() {
		parts := [][]vec{sums}
		for range ways - 1 {
			parts = append(parts, a.zeros(len(sums)))
		}
		last := a.get(t.rows)
		a.SUBQ(imm(ways-1), last)
		a.advance(k, imm(ways), last, func() { addNext(parts...) })
		for half := ways / 2; half > 0; half /= 2 {
			for way, part := range parts[:half] {
				for i, sum := range part {
					a.VADDPS(parts[way+half][i], sum, sum)
				}
			}
		}
	}))
	a.choose(a.ifBelow(k, t.rows, func() { a.advance(k, imm(1), t.rows, func() { addNext(sums) }) }))
}

// addNonzeroRows is for wide panels, which wait on memory. It skips the rows
// whose factor is zero, as half are after ReLU and most are for categories.
func (a *asm) addNonzeroRows(sums []vec, t table, top, stride reg.Register) {
	const group = 64
	a.loop(imm(group), t.rows, func(first reg.GPVirtual) {
		pending := a.get(imm(0))
		for i := 0; i < group; i += a.lanes {
			k, factors := a.address(mem{Base: first, Disp: i}), a.vec()
			a.loadSome(factors, element(t.factors, k), a.lanesBefore(t.rows, k))
			bits := a.maskBits(a.compare(factors, unequal, a.float(0)))
			a.SHLQ(operand.U8(i), bits)
			a.ORQ(bits, pending)
		}
		a.choose(a.ifSet(pending, func() {
			next, k := a.newLabel("nonzero"), a.GP64()
			a.place(next)
			a.TZCNTQ(pending, k)
			a.ADDQ(first, k)
			row := a.get(k)
			a.IMULQ(stride, row)
			a.ADDQ(top, row)
			a.addRow(sums, a.broadcast(element(t.factors, k)), mem{Base: row})
			a.ANDQ(a.address(mem{Base: pending, Disp: -1}), pending) // clears the lowest bit
			a.JNE(next)
		}))
	})
}
