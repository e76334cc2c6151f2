package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A pairMode says whether each lane of a product's factors is two bfloat16
// numbers, and what then stands for the instructions of AVX512_BF16.
type pairMode int

const (
	unpaired pairMode = iota
	nativePairs
	emulatedPairs // in plain AVX-512, so that tests can run where the instructions cannot
)

// With its factors in pairs, the product is the same kernel over half as many k.
var bfloat16Kernels = []kernel{{"product", (*asm).product}, {"pairing", (*asm).pairing}}

func (set isa) withPairs(name string, mode pairMode) isa {
	set.Name, set.pairs = name, mode
	return set
}

func (a *asm) pairing() {
	p := a.args
	dst, src, dstStride, srcStride := a.get(p.field("dst")), a.get(p.field("src")), a.bytes(p.field("dstStride")), a.bytes(p.field("srcStride"))
	across := func() {
		a.loop(imm(1), p.field("rows"), func(reg.GPVirtual) {
			a.eachRun(p.field("columns"), 2, func(i reg.Register, load loader) {
				a.store(mem{Base: dst, Index: i, Scale: 2}, a.toBFloat16(load(src, 0), load(src, 1)))
			})
			a.ADDQ(srcStride, src)
			a.ADDQ(dstStride, dst)
		})
	}
	down := func() {
		order := make([]uint32, a.lanes) // lane j takes number j from each half
		for j := range order {
			order[j] = uint32(j | (a.lanes+j)<<16)
		}
		interleaving := a.load(a.table("interleaving", order))
		pairWith := func(second func(load loader) vec) func() {
			return func() {
				a.eachRun(p.field("columns"), 1, func(i reg.Register, load loader) {
					a.store(element(dst, i), a.apply(a.VPERMW, a.toBFloat16(load(src, 0), second(load)), interleaving))
				})
			}
		}
		a.loop(imm(2), p.field("rows"), func(row reg.GPVirtual) {
			next := a.address(at(src, srcStride))
			a.choose(
				a.ifBelow(a.address(mem{Base: row, Disp: 1}), p.field("rows"), pairWith(func(load loader) vec { return load(next, 0) })),
				otherwise(pairWith(func(loader) vec { return a.zero() })),
			)
			a.LEAQ(at(next, srcStride), src)
			a.ADDQ(dstStride, dst)
		})
	}
	a.choose(a.ifTrue(p.field("down"), down), otherwise(across))
}

// toBFloat16 returns the floats of low and then those of high, as bfloat16. The
// emulation follows Intel's manual: round to nearest even, a denormal number
// becomes a zero of its sign, and a NaN is cut short and made quiet.
func (a *asm) toBFloat16(low, high vec) vec {
	if a.pairs == nativePairs {
		return a.apply(a.native("vcvtne2ps2bf16"), low, high)
	}
	const exponent, quiet = 0xff << 23, 1 << 22
	convert := func(x vec) vec {
		rounded := a.addInt(a.addInt(x, a.bits(0x7fff)), a.and(a.shiftRight(x, 16), a.bits(1)))
		notDenormal, half := a.mask(), a.YMM()
		a.VPTESTMD(a.bits(exponent), x, notDenormal)
		rounded = a.blend(rounded, notDenormal, a.and(x, a.bits(signBit)))
		rounded = a.blend(a.apply(a.VORPS, a.bits(quiet), x), a.compare(x, unequal, x), rounded)
		a.VPMOVDW(a.shiftRight(rounded, 16), half)
		return half
	}
	return a.apply(a.VINSERTI64X4, operand.U8(1), convert(high), convert(low).AsZ())
}

// addPairs adds to each lane of sum the two products of its pairs in x and y. The
// emulation takes the upper one first, as Intel's manual does, and needs denormals flushed.
func (a *asm) addPairs(sum, x, y vec) {
	if a.pairs == nativePairs {
		a.accumulating("vdpbf16ps", x, y, sum)
		return
	}
	const upper = 0xffff << 16
	a.addProduct(sum, a.and(x, a.bits(upper)), a.and(y, a.bits(upper)))
	a.addProduct(sum, a.shiftLeft(x, 16), a.shiftLeft(y, 16))
}

// evexForms are the instructions that Go's assembler lacks. Both are EVEX.512.0F38.W0.
var evexForms = map[string]struct{ prefix, opcode int }{
	"vdpbf16ps":      {0b10, 0x52}, // F3
	"vcvtne2ps2bf16": {0b11, 0x72}, // F2
}

// encodeBFloat16 replaces them by their bytes, with GNU's syntax as a comment, which a test holds to those.
func encodeBFloat16(file *ir.File) {
	for _, function := range file.Functions() {
		for _, instruction := range function.Instructions() {
			form, ok := evexForms[instruction.Opcode]
			if !ok {
				continue
			}
			o := instruction.Operands
			rm, v, r := index(o[0]), index(o[1]), index(o[2])
			not := func(register, bit int) int { return ^register >> bit & 1 }
			p0 := not(r, 3)<<7 | not(rm, 4)<<6 | not(rm, 3)<<5 | not(r, 4)<<4 | 0b10
			p1 := (^v&15)<<3 | 1<<2 | form.prefix
			p2 := 0b10<<5 | not(v, 4)<<3
			modRM := 0b11<<6 | (r&7)<<3 | rm&7
			instruction.Opcode = fmt.Sprintf("LONG $0x%02x%02x%02x62; WORD $0x%02x%02x // %s %%zmm%d, %%zmm%d, %%zmm%d",
				p2, p1, p0, modRM, form.opcode, instruction.Opcode, rm, v, r)
			instruction.Operands = nil
		}
	}
}
