package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// transposition turns square blocks in registers. Masks keep the blocks at the
// edges inside both matrices.
func (a *asm) transposition() {
	p := a.args
	a.eachVector(p.field("count"), func(row reg.GPVirtual) {
		height := a.remaining(p.field("count"), row, a.lanes)
		inHeight, column := a.firstLanes(height), a.get(imm(0))
		rest := func() {
			a.advance(column, imm(a.lanes), p.field("columns"), func() { a.transposeBlock(row, column, height, inHeight) })
		}
		if !a.arm() {
			rest()
			return
		}
		a.choose(a.ifAbove(height, a.lanes-1, func() { a.transposeWholeBlocks(row, column) }))
		a.choose(a.ifBelow(column, p.field("columns"), rest))
	})
}

func (a *asm) transposeBlock(row, column, height reg.GPVirtual, inHeight mask) {
	p := a.args
	width := a.remaining(p.field("columns"), column, a.lanes)
	block := a.loadBlock(row, column, height, width)
	a.turn(block)

	stride, dst := a.bytes(p.field("dstStride")), a.get(column)
	a.IMULQ(stride, dst)
	a.ADDQ(p.field("dst"), dst)
	storeAll := func(store func(to mem, x vec)) func() {
		return func() {
			a.upTo(width, a.lanes, func(i int) {
				store(element(dst, row), block[i])
				a.ADDQ(stride, dst)
			})
		}
	}
	a.choose(
		a.ifBelow(height, imm(a.lanes), storeAll(func(to mem, x vec) { a.storeSome(to, x, inHeight) })),
		otherwise(storeAll(func(to mem, x vec) { a.store(to, x) })),
	)
}

// transposeWholeBlocks moves column on from 0, past the blocks that need no
// mask. NEON's blocks are too small to pay for finding their rows anew.
func (a *asm) transposeWholeBlocks(row, column reg.GPVirtual) {
	p := a.args
	sources := make([]reg.GPVirtual, a.lanes)
	for i := range sources {
		from := a.address(mem{Base: row, Disp: i})
		a.choose(a.ifSet(p.field("rows"), func() { a.MOVLQSX(element(a.get(p.field("rows")), from), from) }))
		a.IMULQ(p.field("srcStride"), from)
		sources[i] = a.address(element(a.get(p.field("src")), from))
	}
	dst, stride := a.address(element(a.get(p.field("dst")), row)), a.bytes(p.field("dstStride"))
	a.eachWhole(column, a.lanes, p.field("columns"), func() {
		block := make([]vec, a.lanes)
		for i, source := range sources {
			block[i] = a.load(element(source, column))
		}
		a.turn(block)
		for _, x := range block {
			a.store(mem{Base: dst}, x)
			a.ADDQ(stride, dst)
		}
	})
}

func (a *asm) loadBlock(row, column, height, width reg.GPVirtual) []vec {
	p := a.args
	const ahead = 256 // bytes. Gathered rows are too many streams for the processor's own prefetching
	block, inWidth := a.zeros(a.lanes), a.firstLanes(width)
	stride, src := a.bytes(p.field("srcStride")), a.address(element(a.get(p.field("src")), column))
	a.choose(
		a.ifSet(p.field("rows"), func() {
			rows := a.get(p.field("rows"))
			a.upTo(height, a.lanes, func(i int) {
				offset := a.GP64()
				a.MOVLQSX(element(rows, row).Offset(4*i), offset)
				a.IMULQ(stride, offset)
				a.loadSome(block[i], at(src, offset), inWidth)
				if !a.arm() {
					a.PREFETCHT0(at(src, offset).Offset(ahead))
				}
			})
		}),
		otherwise(func() {
			offset := a.get(row)
			a.IMULQ(stride, offset)
			a.upTo(height, a.lanes, func(i int) {
				a.loadSome(block[i], at(src, offset), inWidth)
				a.ADDQ(stride, offset)
			})
		}),
	)
	return block
}

// turn transposes a block: first each 4×4 square within it, then the squares' places.
func (a *asm) turn(block []vec) {
	for i := 0; i < a.lanes; i += 4 {
		r := block[i : i+4]
		low01, high01 := a.apply(a.VUNPCKLPS, r[1], r[0]), a.apply(a.VUNPCKHPS, r[1], r[0])
		low23, high23 := a.apply(a.VUNPCKLPS, r[3], r[2]), a.apply(a.VUNPCKHPS, r[3], r[2])
		r[0], r[1] = a.apply(a.VUNPCKLPD, low23, low01), a.apply(a.VUNPCKHPD, low23, low01)
		r[2], r[3] = a.apply(a.VUNPCKLPD, high23, high01), a.apply(a.VUNPCKHPD, high23, high01)
	}
	for distance := 4; distance < a.lanes; distance *= 2 {
		for i := range block {
			if i&distance == 0 {
				block[i], block[i+distance] = a.unzip(block[i], block[i+distance])
			}
		}
	}
}

// unzip sorts the groups of four lanes in x and y into the even and the odd ones.
func (a *asm) unzip(x, y vec) (even, odd vec) {
	if a.wide() {
		return a.apply(a.VSHUFF32X4, operand.U8(0b10_00_10_00), y, x), a.apply(a.VSHUFF32X4, operand.U8(0b11_01_11_01), y, x)
	}
	return a.swapHalves(0x20, x, y), a.swapHalves(0x31, x, y)
}
