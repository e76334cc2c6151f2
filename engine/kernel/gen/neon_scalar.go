package main

import (
	"log"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A width is how arm64 moves an integer of some size.
type width struct {
	move  string
	bytes uint8
}

var quad, long, signedLong, single = width{"MOVD", 8}, width{"MOVWU", 4}, width{"MOVW", 4}, width{"MOVBU", 1}

// An integerForm is arm64's counterpart of an x86 instruction on integers.
type integerForm struct {
	name string
	width
}

var (
	moves       = map[string]width{"MOVQ": quad, "MOVL": long, "MOVLQZX": long, "MOVLQSX": signedLong}
	comparisons = map[string]width{"CMPQ": quad, "CMPB": single}
	arithmetic  = map[string]integerForm{
		"ADDQ": {"ADD", quad}, "SUBQ": {"SUB", quad}, "IMULQ": {"MUL", quad}, "SHLQ": {"LSL", quad},
		"ANDQ": {"AND", quad}, "ANDL": {"ANDW", long}, "ORL": {"ORRW", long},
	}
	jumps = map[string]string{"JEQ": "BEQ", "JNE": "BNE", "JLT": "BLT", "JLE": "BLE", "JGE": "BGE"}
)

// scalar lowers an instruction on general registers, or a jump.
func (l *lowering) scalar(opcode string, o []op, previous string) {
	conditional := jumps[opcode] != "" || opcode == "CMOVQGT"
	if conditional && !slices.Contains([]string{"CMPQ", "CMPB", "DECQ"}, previous) {
		log.Fatalf("%s follows %s, which sets no flags under NEON", opcode, previous)
	}
	switch {
	case moves[opcode] != width{}:
		l.move(o[0], o[1], moves[opcode])
	case comparisons[opcode] != width{}:
		w := comparisons[opcode]
		l.emit("CMP %s, %s", l.integer(o[1], w, firstTemporary), l.integer(o[0], w, secondTemporary))
	case arithmetic[opcode] != integerForm{}:
		form := arithmetic[opcode]
		x, result := l.integer(o[0], form.width, firstTemporary), l.integer(o[1], form.width, secondTemporary)
		l.emit("%s %s, %s", form.name, x, result)
		if operand.IsMem(o[1]) {
			l.emit("%s %s, %s", form.move, result, l.memory(o[1], form.bytes))
		}
	case jumps[opcode] != "":
		l.emit("%s %s", jumps[opcode], o[0].Asm())
	case opcode == "JMP":
		l.emit("B %s", o[0].Asm())
	case opcode == "RET":
		l.emit("RET")
	case opcode == "DECQ":
		l.emit("SUBS $1, %s", general(o[0]))
	case opcode == "CMOVQGT":
		l.emit("CSEL GT, %s, %[2]s, %[2]s", l.integer(o[0], quad, firstTemporary), general(o[1]))
	case opcode == "LEAQ":
		l.emit("MOVD %s, %s", l.pointer(o[0]), general(o[1]))
	case opcode == "VCVTTSS2SIQ":
		l.emit("FCVTZSS F%d, %s", number(o[0]), general(o[1]))
	case opcode == "VSTMXCSR":
		l.emit("MRS FPCR, %s", firstTemporary)
		l.emit("MOVWU %s, %s", firstTemporary, l.memory(o[0], 4))
	case opcode == "VLDMXCSR":
		l.emit("MSR %s, FPCR", l.integer(o[0], long, firstTemporary))
	default:
		log.Fatalf("NEON has no lowering of %s", opcode)
	}
}

// integer returns o as a register or an immediate. From memory it goes into temporary.
func (l *lowering) integer(o op, w width, temporary string) string {
	switch o.(type) {
	case reg.Register:
		return general(o)
	case mem:
		l.emit("%s %s, %s", w.move, l.memory(o, w.bytes), temporary)
		return temporary
	}
	return o.Asm()
}

func (l *lowering) move(from, to op, w width) {
	switch {
	case operand.IsMem(from):
		l.integer(from, w, general(to))
	case !operand.IsMem(to):
		l.emit("%s %s, %s", w.move, l.integer(from, w, ""), general(to))
	case operand.IsRegister(from):
		l.emit("%s %s, %s", w.move, general(from), l.memory(to, w.bytes))
	default:
		l.emit("MOVD %s, %s", from.Asm(), firstTemporary)
		l.emit("%s %s, %s", w.move, firstTemporary, l.memory(to, w.bytes))
	}
}
