package main

import (
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (a *asm) elementwise() {
	p := a.args
	dst, x, y := a.get(p.field("dst")), a.get(p.field("a")), a.get(p.field("b"))
	dstStride, xStride, yStride := a.bytes(p.field("dstStride")), a.bytes(p.field("aStride")), a.bytes(p.field("bStride"))
	a.loop(imm(1), p.field("rows"), func(reg.GPVirtual) {
		a.eachVector(p.field("columns"), func(i reg.GPVirtual) {
			product := a.mul(a.load(element(x, i)), element(y, i))
			a.choose(a.ifTrue(p.field("add"), func() { a.VADDPS(element(dst, i), product, product) }))
			a.store(element(dst, i), product)
		})
		a.ADDQ(dstStride, dst)
		a.ADDQ(xStride, x)
		a.ADDQ(yStride, y)
	})
}

func (a *asm) rowScaling() {
	p := a.args
	dst, src, other := a.get(p.field("dst")), a.get(p.field("src")), a.get(p.field("other"))
	scales, dots, stride := a.get(p.field("scales")), a.get(p.field("dots")), a.bytes(p.field("stride"))
	a.loop(imm(1), p.field("rows"), func(row reg.GPVirtual) {
		a.choose(a.ifSet(dots, func() {
			total := a.fold(a.VADDPS, a.dots(p.field("columns"), []reg.GPVirtual{src}, []reg.GPVirtual{other})[0][0]).AsX()
			a.VADDSS(element(dots, row), total, total)
			a.VMOVSS(total, element(dots, row))
		}))
		scale := a.broadcast(element(scales, row))
		a.eachVector(p.field("columns"), func(i reg.GPVirtual) { a.store(element(dst, i), a.mul(scale, element(src, i))) })
		for _, pointer := range []reg.GPVirtual{dst, src, other} {
			a.ADDQ(stride, pointer)
		}
	})
}

// rowDots takes as few rows of b at a time as it has, up to four.
func (a *asm) rowDots() {
	rows := a.args.rows("b")
	a.choose(
		a.ifAbove(rows, 2, func() { a.dotBlocks(2, 4) }),
		a.ifAbove(rows, 1, func() { a.dotBlocks(4, 2) }),
		otherwise(func() { a.dotBlocks(4, 1) }),
	)
}

// dotBlocks covers c with blocks of a height and width.
func (a *asm) dotBlocks(height, width int) {
	p := a.args
	a.loop(imm(width), p.rows("b"), func(j reg.GPVirtual) {
		rights, exist := a.rowsFrom("b", j, width), a.lanesBefore(p.rows("b"), j)
		a.loop(imm(height), p.rows("a"), func(i reg.GPVirtual) {
			var totals []vec
			for sums := range slices.Chunk(slices.Concat(a.dots(p.field("columns"), a.rowsFrom("a", i, height), rights)...), 4) {
				totals = append(totals, a.totals(sums))
			}
			c := a.rowsFrom("c", i, 1)[0]
			a.upTo(a.remaining(p.rows("a"), i, height), height, func(row int) {
				const inOrder = 0b11_10_01_00
				first := row * width
				four := a.keep(a.apply(a.VPERMILPS, operand.U8(inOrder>>(first%4*2)), totals[first/4]), exist).AsX()
				a.choose(a.ifTrue(p.field("add"), func() { a.VADDPS(element(c, j), four, four) }))
				a.VMOVUPS(four, element(c, j))
				a.LEAQ(element(c, a.get(p.stride("c"))), c)
			})
		})
	})
}

// rowsFrom points at n rows of a matrix. Its last row stands in for those beyond.
func (a *asm) rowsFrom(matrix string, first reg.Register, n int) []reg.GPVirtual {
	pointers := make([]reg.GPVirtual, n)
	for i := range pointers {
		row := a.address(mem{Base: first, Disp: i + 1})
		a.CMPQ(row, a.args.rows(matrix))
		a.CMOVQGT(a.args.rows(matrix), row)
		a.DECQ(row)
		a.IMULQ(a.args.stride(matrix), row)
		pointers[i] = a.address(element(a.get(a.args.field(matrix)), row))
	}
	return pointers
}

// dots returns, for each pair of rows, a vector whose lanes add up to their dot product.
func (a *asm) dots(columns op, lefts, rights []reg.GPVirtual) [][]vec {
	sums := make([][]vec, len(lefts))
	for i := range sums {
		sums[i] = a.zeros(len(rights))
	}
	a.eachRun(columns, 1, func(_ reg.Register, load loader) {
		var factors []vec
		for _, left := range lefts {
			factors = append(factors, load(left, 0))
		}
		for j, right := range rights {
			x := load(right, 0)
			for i, factor := range factors {
				a.addProduct(sums[i][j], factor, x)
			}
		}
	})
	return sums
}

// totals adds up the lanes of each of four vectors, into the first four lanes of one.
func (a *asm) totals(x []vec) vec {
	first := a.add(a.apply(a.VUNPCKLPS, x[1], x[0]), a.apply(a.VUNPCKHPS, x[1], x[0]))
	second := a.add(a.apply(a.VUNPCKLPS, x[3], x[2]), a.apply(a.VUNPCKHPS, x[3], x[2]))
	return a.foldGroups(a.VADDPS, a.add(a.apply(a.VUNPCKLPD, second, first), a.apply(a.VUNPCKHPD, second, first)))
}
