package main

import (
	"bytes"
	"fmt"
	"log"
	"math/bits"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// avo knows only x86. So a kernel for NEON is built as if for AVX2 with four
// lanes and more registers, and once avo has allocated those, a lowering writes
// each instruction as arm64. Where NEON has a better way than a literal one, the
// operation in vector.go asks for it by name, with [asm.native].
//
// x86's registers keep their numbers, and the lowering has these to itself.
const (
	sumRegister  = "R19" // base plus index
	fullRegister = "R20" // that plus an offset
	poolRegister = "R21" // the constants

	firstTemporary, secondTemporary = "R22", "R23"

	loadedVector, workVector = 30, 31
)

type lowering struct {
	*bytes.Buffer
	aside   bytes.Buffer // code that seldom runs, which follows the function
	labels  int
	sum     mem // the base and index in sumRegister, if any
	tables  map[string][]uint32
	pool    []uint32
	offsets map[string]int // of the tables in the pool, in bytes
}

func lowerToNEON(file *ir.File, tables map[string][]uint32) []byte {
	l := lowering{Buffer: bytes.NewBufferString(generated), tables: tables, offsets: map[string]int{}}
	l.WriteString("#include \"textflag.h\"\n#include \"go_asm.h\"\n")
	for _, f := range file.Functions() {
		l.function(f)
	}
	l.WriteString("\n")
	for i, x := range l.pool {
		fmt.Fprintf(l, "DATA constants<>+%d(SB)/4, $0x%08x\n", 4*i, x)
	}
	fmt.Fprintf(l, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 4*len(l.pool))
	return l.Bytes()
}

func (l *lowering) function(f *ir.Function) {
	fmt.Fprintf(l, "\nTEXT ·%s(SB), NOSPLIT, $0-8\n", f.Name)
	l.emit("MOVD $constants<>(SB), %s", poolRegister)
	var previous string
	for _, node := range f.Nodes {
		switch node := node.(type) {
		case ir.Label:
			l.place(string(node))
			l.sum, previous = mem{}, ""
		case *ir.Comment:
			l.emit("// %s", node.Lines[0])
		case *ir.Instruction:
			if !l.vector(node.Opcode, node.Operands) {
				l.scalar(node.Opcode, node.Operands, previous)
				l.sum = mem{}
			}
			previous = node.Opcode
		}
	}
	l.Write(l.aside.Bytes())
	l.aside.Reset()
}

func (l *lowering) emit(format string, args ...any) { fmt.Fprintf(l, "\t"+format+"\n", args...) }

func (l *lowering) place(label string) { fmt.Fprintf(l, "\n%s:\n", label) }

func (l *lowering) newLabel(purpose string) string {
	l.labels++
	return fmt.Sprintf("%s_%d", purpose, l.labels)
}

// setAside moves what body emits out of the common path.
func (l *lowering) setAside(body func()) {
	common := l.Buffer
	l.Buffer = &l.aside
	body()
	l.Buffer = common
}

// index returns the number of a register that avo has allocated.
func index(o op) int { return int(o.(reg.Physical).PhysicalIndex()) }

// number is index for a register that must not be one of the lowering's own.
func number(o op) int {
	n := index(o)
	if n >= loadedVector {
		log.Fatal("NEON is out of registers")
	}
	return n
}

func general(o op) string { return fmt.Sprintf("R%d", number(o)) }

// pooled returns where a table lies among the constants.
func (l *lowering) pooled(name string, values []uint32) int {
	if _, ok := l.offsets[name]; !ok {
		l.offsets[name] = 4 * len(l.pool)
		l.pool = append(l.pool, values...)
	}
	return l.offsets[name]
}

// split returns m as a register and an offset from it, which is "" for none.
func (l *lowering) split(m mem) (base, offset string) {
	if m.Symbol.Static {
		return poolRegister, fmt.Sprint(l.pooled(m.Symbol.Name, l.tables[m.Symbol.Name]) + m.Disp)
	}
	base = general(m.Base)
	if m.Index != nil {
		if sum := (mem{Base: m.Base, Index: m.Index, Scale: m.Scale}); sum != l.sum {
			l.emit("ADD %s, %s, %s", scaledIndex(m), base, sumRegister)
			l.sum = sum
		}
		base = sumRegister
	}
	switch {
	case m.Symbol.Name != "":
		offset = fmt.Sprintf("(%s%+d)", m.Symbol.Name, m.Disp)
	case m.Disp != 0:
		offset = fmt.Sprint(m.Disp)
	}
	return base, offset
}

func scaledIndex(m mem) string {
	if m.Scale == 1 {
		return general(m.Index)
	}
	return fmt.Sprintf("%s<<%d", general(m.Index), bits.TrailingZeros8(m.Scale))
}

// memory returns m as the operand of a load or store of so many bytes.
func (l *lowering) memory(o op, size uint8) string {
	m := o.(mem)
	if m.Base == reg.FramePointer {
		return m.Asm()
	}
	bare := m.Symbol == operand.Symbol{} && m.Disp == 0
	if m.Index != nil && bare && size <= 8 && (m.Scale == 1 || m.Scale == size) {
		return fmt.Sprintf("(%s)(%s)", general(m.Base), scaledIndex(m))
	}
	base, offset := l.split(m)
	return fmt.Sprintf("%s(%s)", offset, base)
}

// pointer returns a register that points to m, for instructions that take no offset.
func (l *lowering) pointer(o op) string {
	base, offset := l.split(o.(mem))
	if offset == "" {
		return base
	}
	l.emit("ADD $%s, %s, %s", offset, base, fullRegister)
	return fullRegister
}
