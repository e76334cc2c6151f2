package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A vec is a vector register. Operations return a new one unless they say
// otherwise, and avo maps them all onto the real ones. An operand of type op
// may also be memory, or a constant.
type vec = reg.VecVirtual

func (a *asm) wide() bool { return a.lanes == 16 }
func (a *asm) arm() bool  { return a.lanes == 4 }

// size is a vector's length in bytes.
func (a *asm) size() int { return 4 * a.lanes }

func (a *asm) vec() vec {
	switch {
	case a.wide():
		return a.ZMM()
	case a.arm():
		return a.XMM()
	}
	return a.YMM()
}

// apply emits an instruction whose last operand is a new register.
func (a *asm) apply(instruction func(...op), sources ...op) vec {
	result := a.vec()
	instruction(append(sources, result)...)
	return result
}

// native returns an instruction that avo does not know, with its result last.
func (a *asm) native(opcode string) func(...op) {
	return func(o ...op) {
		last := len(o) - 1
		a.Instruction(&ir.Instruction{Opcode: opcode, Operands: o, Inputs: slices.Clone(o[:last]), Outputs: []op{o[last]}})
	}
}

// accumulating is native for an instruction that adds to its last operand.
func (a *asm) accumulating(opcode string, x, y, sum op) {
	a.Instruction(&ir.Instruction{Opcode: opcode, Operands: []op{x, y, sum}, Inputs: []op{x, y, sum}, Outputs: []op{sum}})
}

func (a *asm) load(from op) vec       { return a.apply(a.VMOVUPS, from) }
func (a *asm) store(to op, x vec)     { a.VMOVUPS(x, to) }
func (a *asm) broadcast(from op) vec  { return a.apply(a.VBROADCASTSS, from) }
func (a *asm) splat(x float32) vec    { return a.broadcast(a.constant(math.Float32bits(x))) }
func (a *asm) add(x vec, y op) vec    { return a.apply(a.VADDPS, y, x) }
func (a *asm) sub(x vec, y op) vec    { return a.apply(a.VSUBPS, y, x) }
func (a *asm) mul(x vec, y op) vec    { return a.apply(a.VMULPS, y, x) }
func (a *asm) div(x vec, y op) vec    { return a.apply(a.VDIVPS, y, x) }
func (a *asm) and(x vec, y op) vec    { return a.apply(a.VANDPS, y, x) }
func (a *asm) xor(x vec, y op) vec    { return a.apply(a.VXORPS, y, x) }
func (a *asm) addInt(x vec, y op) vec { return a.apply(a.VPADDD, y, x) }
func (a *asm) subInt(x vec, y op) vec { return a.apply(a.VPSUBD, y, x) }
func (a *asm) mulInt(x vec, y op) vec { return a.apply(a.VPMULLD, y, x) }
func (a *asm) toFloat(x vec) vec      { return a.apply(a.VCVTDQ2PS, x) }

func (a *asm) shiftLeft(x vec, n uint8) vec  { return a.apply(a.VPSLLD, operand.U8(n), x) }
func (a *asm) shiftRight(x vec, n uint8) vec { return a.apply(a.VPSRLD, operand.U8(n), x) }

// atLeast and atMost bound x, and leave a NaN as it is.
func (a *asm) atLeast(x op, floor vec) vec  { return a.apply(a.VMAXPS, x, floor) }
func (a *asm) atMost(x op, ceiling vec) vec { return a.apply(a.VMINPS, x, ceiling) }

// addProduct and subProduct change sum by x·y in place, and return it.
func (a *asm) addProduct(sum, x vec, y op) vec { a.VFMADD231PS(y, x, sum); return sum }
func (a *asm) subProduct(sum, x vec, y op) vec { a.VFNMADD231PS(y, x, sum); return sum }

// scalar loads a float for addScaled, which changes sum by that times x. NEON
// can multiply by one lane, and so spares itself the broadcast.
func (a *asm) scalar(from mem) vec {
	if a.arm() {
		return a.apply(a.VMOVSS, from)
	}
	return a.broadcast(from)
}

func (a *asm) addScaled(sum, scalar, x vec) {
	switch {
	case a.pairs != unpaired:
		a.addPairs(sum, scalar, x)
	case a.arm():
		a.accumulating("fmla by lane", scalar, x, sum)
	default:
		a.addProduct(sum, scalar, x)
	}
}

// mulAdd makes x into x·y + z in place, and returns it.
func (a *asm) mulAdd(x, y vec, z op) vec { a.VFMADD213PS(z, y, x); return x }

func (a *asm) clear(x vec) { a.VXORPS(x, x, x) }

func (a *asm) zero() vec {
	x := a.vec()
	a.clear(x)
	return x
}

func (a *asm) zeros(n int) []vec {
	all := make([]vec, n)
	for i := range all {
		all[i] = a.zero()
	}
	return all
}

// divideByRoot returns x/√y to at least 14 bits. AVX2's estimate has too few,
// and NEON's takes a step of Newton's method.
func (a *asm) divideByRoot(x, y vec) vec {
	switch {
	case a.wide():
		return a.mul(x, a.apply(a.VRSQRT14PS, y))
	case a.arm():
		estimate := a.apply(a.native("frsqrte"), y)
		return a.mul(a.mul(x, estimate), a.apply(a.native("frsqrts"), a.mul(estimate, estimate), y))
	}
	return a.div(x, a.apply(a.VSQRTPS, y))
}

// spreadInt returns n in every lane.
func (a *asm) spreadInt(n reg.GPVirtual) vec {
	low := a.XMM()
	a.VMOVD(n.As32(), low)
	return a.apply(a.VPBROADCASTD, low)
}

// laneSelectors returns an array whose element k has spreadLane pick lane k.
func (a *asm) laneSelectors() mem {
	if a.arm() {
		return a.table("lane_bytes", laneBytes(0, 1, 2, 3))
	}
	return a.laneNumbers()
}

// spreadLane returns one lane of x in every lane.
func (a *asm) spreadLane(x vec, selector mem) vec {
	if a.arm() {
		return a.apply(a.native("tbl"), a.broadcast(selector), x)
	}
	return a.apply(a.VPERMPS, x, a.broadcast(selector))
}

// fold combines the lanes of x with an instruction, and leaves the result in all.
func (a *asm) fold(instruction func(...op), x vec) vec {
	x = a.foldGroups(instruction, x)
	for _, order := range swaps {
		x = a.apply(instruction, a.apply(a.VPERMILPS, order, x), x)
	}
	return x
}

// foldGroups is fold over the groups of four lanes.
func (a *asm) foldGroups(instruction func(...op), x vec) vec {
	switch {
	case a.arm():
		return x
	case !a.wide():
		return a.apply(instruction, a.swapHalves(1, x, x), x)
	}
	for _, order := range swaps {
		x = a.apply(instruction, a.apply(a.VSHUFF32X4, order, x, x), x)
	}
	return x
}

// swaps reorder four things: the halves trade places, or the neighbours do.
var swaps = []operand.U8{0b01_00_11_10, 0b10_11_00_01}

// swapHalves picks two of the four halves of x and y. It is for AVX2 only.
func (a *asm) swapHalves(choice uint8, x, y vec) vec {
	result := a.vec()
	a.VPERM2F128(operand.U8(choice), y, x, result)
	return result
}

// A mask picks lanes: it is a mask register under AVX-512, and else a vector.
type mask = reg.Register

func (a *asm) mask() mask {
	if a.wide() {
		return a.K()
	}
	return a.vec()
}

// The predicates of [asm.compare].
const (
	unequal operand.U8 = 0x04 // true of NaN
	greater operand.U8 = 0x1e
)

func (a *asm) compare(x vec, predicate operand.U8, y op) mask {
	m := a.mask()
	a.VCMPPS(predicate, y, x, m)
	return m
}

// firstLanes picks the first n lanes, or all if n is more.
func (a *asm) firstLanes(n reg.GPVirtual) mask {
	m := a.mask()
	a.VPCMPGTD(a.laneNumbers(), a.spreadInt(n), m)
	return m
}

// maskBits returns m with a bit for each lane.
func (a *asm) maskBits(m mask) reg.GPVirtual {
	bits := a.GP64()
	if a.wide() {
		a.KMOVW(m, bits.As32())
	} else {
		a.VMOVMSKPS(m, bits.As32())
	}
	return bits
}

// keep returns x in the lanes that m picks, and 0 in the rest.
func (a *asm) keep(x vec, m mask) vec {
	if !a.wide() {
		return a.and(x, m)
	}
	result := a.vec()
	a.VMOVAPS_Z(x, m, result)
	return result
}

// addSome adds x to sum, in place, in the lanes that m picks.
func (a *asm) addSome(sum, x vec, m mask) {
	if a.wide() {
		a.VADDPS(x, sum, m, sum)
	} else {
		a.VADDPS(a.keep(x, m), sum, sum)
	}
}

// blend returns x in the lanes that m picks, and y in the rest.
func (a *asm) blend(x vec, m mask, y vec) vec {
	result := a.vec()
	if a.wide() {
		a.VBLENDMPS(x, y, m, result)
	} else {
		a.VBLENDVPS(m, x, y, result)
	}
	return result
}

// loadSome and storeSome touch no memory outside the lanes that m picks, which are the first.
func (a *asm) loadSome(to vec, from op, m mask) {
	if a.wide() {
		a.VMOVUPS_Z(from, m, to)
	} else {
		a.VMASKMOVPS(from, m, to)
	}
}

func (a *asm) storeSome(to mem, x vec, m mask) {
	if a.wide() {
		a.VMOVUPS(x, m, to)
	} else {
		a.VMASKMOVPS(x, m, to)
	}
}

const constantPrefix = "constant_"

func (a *asm) float(x float32) op { return a.bits(math.Float32bits(x)) }

// bits returns an operand that holds x in every lane: a register if it has or
// can get one, and else its place in memory.
func (a *asm) bits(x uint32) op {
	place := a.constant(x)
	if a.held != nil && a.held[place] == nil && len(a.held) < a.spare {
		a.held[place] = a.broadcast(place)
	}
	if held := a.held[place]; held != nil {
		return held
	}
	return place
}

func (a *asm) constant(x uint32) mem {
	copies := a.lanes
	if a.wide() {
		copies = 1 // see broadcastConstants
	}
	return a.table(fmt.Sprintf("%s%08x", constantPrefix, x), slices.Repeat([]uint32{x}, copies))
}

// holding lets the first few constants that body uses stay in registers, which
// spares the loads. No branch may skip a constant's first use and reach a later one.
func (a *asm) holding(body func()) {
	a.held = map[mem]vec{}
	body()
	a.held = nil
}

func (a *asm) laneNumbers() mem {
	numbers := make([]uint32, a.lanes)
	for i := range numbers {
		numbers[i] = uint32(i)
	}
	return a.table("lane_numbers", numbers)
}

func (a *asm) table(name string, values []uint32) mem {
	if a.tables[name] == nil {
		a.tables[name] = values
		a.StaticGlobal(name)
		a.DataAttributes(attr.RODATA | attr.NOPTR)
		for _, x := range values {
			a.AppendDatum(operand.U32(x))
		}
	}
	return operand.NewDataAddr(operand.NewStaticSymbol(name), 0)
}

// broadcastConstants has AVX-512 instructions spread their constant operands
// over the lanes themselves.
func (a *asm) broadcastConstants(file *ir.File) {
	for _, function := range file.Functions() {
		for _, instruction := range function.Instructions() {
			for _, o := range instruction.Operands {
				m, ok := o.(mem)
				if ok && a.wide() && strings.HasPrefix(m.Symbol.Name, constantPrefix) && instruction.Opcode != "VBROADCASTSS" {
					instruction.Suffixes = []string{"BCST"}
				}
			}
		}
	}
}
