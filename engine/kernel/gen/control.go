package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type (
	op    = operand.Op
	mem   = operand.Mem
	label = operand.LabelRef
)

// An asm emits kernels for one instruction set.
type asm struct {
	*build.Context
	isa
	args   object // of the current kernel
	labels int
	tables map[string][]uint32
	held   map[mem]vec // see [asm.holding]
}

// An object is a struct of package kernel that a register points to.
type object struct {
	typ     string
	pointer reg.Register
}

// field returns a field of o. For a slice or a Matrix, that is its data pointer.
func (o object) field(name string) mem {
	return mem{Symbol: operand.Symbol{Name: o.typ + "_" + name}, Base: o.pointer}
}

func (o object) length(slice string) mem  { return o.field(slice).Offset(8) }
func (o object) rows(matrix string) mem   { return o.field(matrix + "+Matrix_Rows") }
func (o object) stride(matrix string) mem { return o.field(matrix + "+Matrix_Stride") }

// get loads a pointer or an int into a new register.
func (a *asm) get(from op) reg.GPVirtual {
	r := a.GP64()
	a.MOVQ(from, r)
	return r
}

// bytes loads a count of floats, as a count of bytes.
func (a *asm) bytes(floats op) reg.GPVirtual {
	r := a.get(floats)
	a.SHLQ(operand.U8(2), r)
	return r
}

// address returns a new register that points to m.
func (a *asm) address(m mem) reg.GPVirtual {
	r := a.GP64()
	a.LEAQ(m, r)
	return r
}

func imm(n int) op { return operand.I32(n) }

// at is the memory offset bytes past base.
func at(base, offset reg.Register) mem { return mem{Base: base, Index: offset, Scale: 1} }

// element is float i of an array.
func element(array, i reg.Register) mem { return mem{Base: array, Index: i, Scale: 4} }

func (a *asm) newLabel(purpose string) label {
	a.labels++
	return label(fmt.Sprintf("%s_%d", purpose, a.labels))
}

func (a *asm) place(l label) { a.Label(string(l)) }

// loop emits body, and repeats it until a counter, which starts at 0 and grows
// by step, reaches limit. The body runs at least once.
func (a *asm) loop(step, limit op, body func(counter reg.GPVirtual)) {
	counter := a.get(imm(0))
	a.advance(counter, step, limit, func() { body(counter) })
}

// advance is loop with a counter that is already under way.
func (a *asm) advance(counter reg.Register, step, limit op, body func()) {
	top := a.newLabel("loop")
	a.place(top)
	body()
	a.ADDQ(step, counter)
	a.CMPQ(counter, limit)
	a.JLT(top)
}

// eachVector loops over so many floats, a vector at a time.
func (a *asm) eachVector(floats op, body func(i reg.GPVirtual)) { a.loop(imm(a.lanes), floats, body) }

// eachWhole moves i from 0 over so many floats, in as many whole steps as fit. The step is a power of two.
func (a *asm) eachWhole(i reg.Register, step int, floats op, body func()) {
	whole := a.get(floats)
	a.ANDQ(imm(-step), whole)
	a.choose(a.ifSet(whole, func() { a.advance(i, imm(step), whole, body) }))
}

// A loader returns one of the vectors of a run, from a row.
type loader func(row reg.Register, vector int) vec

// eachRun loops over rows of so many floats, some vectors at a time. Past their end it loads zeros.
func (a *asm) eachRun(floats op, vectors int, body func(i reg.Register, load loader)) {
	i := a.get(imm(0))
	place := func(row reg.Register, vector int) mem { return element(row, i).Offset(vector * a.size()) }
	a.eachWhole(i, vectors*a.lanes, floats, func() {
		body(i, func(row reg.Register, vector int) vec { return a.load(place(row, vector)) })
	})
	a.choose(a.ifBelow(i, floats, func() {
		tails := []mask{a.lanesBefore(floats, i)}
		for len(tails) < vectors {
			tails = append(tails, a.lanesBefore(floats, a.address(mem{Base: i, Disp: len(tails) * a.lanes})))
		}
		body(i, func(row reg.Register, vector int) vec {
			x := a.vec()
			a.loadSome(x, place(row, vector), tails[vector])
			return x
		})
	}))
}

// eachRow loops down one vector of columns, in matrices of the kernel's rows and
// stride. Its body gets an index for [element].
func (a *asm) eachRow(column reg.Register, body func(i reg.Register)) {
	i := a.get(column)
	a.loop(imm(1), a.args.field("rows"), func(reg.GPVirtual) {
		body(i)
		a.ADDQ(a.args.field("stride"), i)
	})
}

// upTo unrolls body for i from 0 to count-1, where count is from 1 to most.
func (a *asm) upTo(count reg.Register, most int, body func(i int)) {
	done := a.newLabel("enough")
	for i := range most {
		if i > 0 {
			a.CMPQ(count, imm(i))
			a.JEQ(done)
		}
		body(i)
	}
	a.place(done)
}

// lanesBefore picks the lanes of the vector at index i that lie before index end.
func (a *asm) lanesBefore(end op, i reg.Register) mask {
	left := a.get(end)
	a.SUBQ(i, left)
	return a.firstLanes(left)
}

// remaining returns min(total-done, most).
func (a *asm) remaining(total op, done reg.Register, most int) reg.GPVirtual {
	n, limit := a.get(total), a.get(imm(most))
	a.SUBQ(done, n)
	a.CMPQ(n, limit)
	a.CMOVQGT(limit, n)
	return n
}

// A branch is code that runs if its test, which sets the flags and jumps to
// the given label on failure, passes.
type branch struct {
	test func(fail label)
	body func()
}

// choose runs the first branch whose test passes. A nil test always does.
func (a *asm) choose(branches ...branch) {
	done := a.newLabel("end")
	for i, b := range branches {
		next := a.newLabel("else")
		if b.test != nil {
			b.test(next)
		}
		b.body()
		if i < len(branches)-1 {
			a.JMP(done)
		}
		a.place(next)
	}
	a.place(done)
}

func otherwise(body func()) branch { return branch{nil, body} }

// ifSet tests a pointer, a slice or an int for being other than zero.
func (a *asm) ifSet(field op, body func()) branch {
	return branch{func(fail label) { a.CMPQ(field, imm(0)); a.JEQ(fail) }, body}
}

func (a *asm) ifTrue(field mem, body func()) branch {
	return branch{func(fail label) { a.CMPB(field, operand.U8(0)); a.JEQ(fail) }, body}
}

func (a *asm) ifAbove(x op, n int, body func()) branch {
	return branch{func(fail label) { a.CMPQ(x, imm(n)); a.JLE(fail) }, body}
}

func (a *asm) ifBelow(x, limit op, body func()) branch {
	return branch{func(fail label) { a.CMPQ(x, limit); a.JGE(fail) }, body}
}

// ifIs tests a field for holding the named constant of package kernel.
func (a *asm) ifIs(field mem, name string, body func()) branch {
	return branch{func(fail label) {
		a.Instruction(&ir.Instruction{Opcode: "CMPQ", Operands: []op{field, goConstant{name: "const_" + name}}, Inputs: []op{field}})
		a.JNE(fail)
	}, body}
}

// neighbour returns the next (1) or previous (-1) element of the array that o is in.
func (a *asm) neighbour(o object, direction int) object {
	pointer, size := a.get(o.pointer), goConstant{name: o.typ + "__size"}
	opcode := map[int]string{1: "ADDQ", -1: "SUBQ"}[direction]
	a.Instruction(&ir.Instruction{Opcode: opcode, Operands: []op{size, pointer}, Inputs: []op{pointer}, Outputs: []op{pointer}})
	return object{o.typ, pointer}
}

// A goConstant is an immediate whose value comes from go_asm.h.
type goConstant struct {
	operand.U8
	name string
}

func (c goConstant) Asm() string { return "$" + c.name }
