package main

import (
	"fmt"
	"log"
	"strings"

	"github.com/mmcloughlin/avo/operand"
)

// A vectorForm is a NEON instruction on registers: d is the result, and n and m
// the sources. Go's assembler lacks most of those on floats. They are written as
// their encoding, with Arm's own syntax as a comment, which a test holds to it.
type vectorForm struct {
	syntax   string
	encoding uint32 // with the registers 0; none if the syntax is Go's
}

// vectorForms is keyed by the x86 instruction that does the same, or else by its own name.
var vectorForms = map[string]vectorForm{
	"VADDPS":       {"fadd v{d}.4s, v{n}.4s, v{m}.4s", 0x4e20d400},
	"VSUBPS":       {"fsub v{d}.4s, v{n}.4s, v{m}.4s", 0x4ea0d400},
	"VMULPS":       {"fmul v{d}.4s, v{n}.4s, v{m}.4s", 0x6e20dc00},
	"VDIVPS":       {"fdiv v{d}.4s, v{n}.4s, v{m}.4s", 0x6e20fc00},
	"VMAXPS":       {"fmax v{d}.4s, v{n}.4s, v{m}.4s", 0x4e20f400}, // but a NaN on either side wins
	"VMINPS":       {"fmin v{d}.4s, v{n}.4s, v{m}.4s", 0x4ea0f400},
	"VPMULLD":      {"mul v{d}.4s, v{n}.4s, v{m}.4s", 0x4ea09c00},
	"VPCMPGTD":     {"cmgt v{d}.4s, v{n}.4s, v{m}.4s", 0x4ea03400},
	"VCVTDQ2PS":    {"scvtf v{d}.4s, v{n}.4s", 0x4e21d800},
	"VFMADD231PS":  {syntax: "VFMLA V{m}.S4, V{n}.S4, V{d}.S4"},
	"VFNMADD231PS": {syntax: "VFMLS V{m}.S4, V{n}.S4, V{d}.S4"},
	"VANDPS":       {syntax: "VAND V{m}.B16, V{n}.B16, V{d}.B16"},
	"VXORPS":       {syntax: "VEOR V{m}.B16, V{n}.B16, V{d}.B16"},
	"VPADDD":       {syntax: "VADD V{m}.S4, V{n}.S4, V{d}.S4"},
	"VPSUBD":       {syntax: "VSUB V{m}.S4, V{n}.S4, V{d}.S4"},
	"VUNPCKLPS":    {syntax: "VZIP1 V{m}.S4, V{n}.S4, V{d}.S4"},
	"VUNPCKHPS":    {syntax: "VZIP2 V{m}.S4, V{n}.S4, V{d}.S4"},
	"VUNPCKLPD":    {syntax: "VZIP1 V{m}.D2, V{n}.D2, V{d}.D2"},
	"VUNPCKHPD":    {syntax: "VZIP2 V{m}.D2, V{n}.D2, V{d}.D2"},
	"VPBROADCASTD": {syntax: "VDUP V{n}.S[0], V{d}.S4"},

	"fmla by lane": {"fmla v{d}.4s, v{n}.4s, v{m}.s[0]", 0x4f801000},
	"fmaxnm":       {"fmaxnm v{d}.4s, v{n}.4s, v{m}.4s", 0x4e20c400},
	"fcmgt":        {"fcmgt v{d}.4s, v{n}.4s, v{m}.4s", 0x6ea0e400},
	"fcmeq":        {"fcmeq v{d}.4s, v{n}.4s, v{m}.4s", 0x4e20e400},
	"frsqrts":      {"frsqrts v{d}.4s, v{n}.4s, v{m}.4s", 0x4ea0fc00},
	"frsqrte":      {"frsqrte v{d}.4s, v{n}.4s", 0x6ea1d800},
	"frintz":       {"frintz v{d}.4s, v{n}.4s", 0x4ea19800},
	"fneg":         {"fneg v{d}.4s, v{n}.4s", 0x6ea0f800},
	"mvn":          {"mvn v{d}.16b, v{n}.16b", 0x6e205800},
	"uaddlp":       {"uaddlp v{d}.8h, v{n}.16b", 0x6e202800},
	"mov":          {syntax: "VMOV V{n}.B16, V{d}.B16"},
	"bsl":          {syntax: "VBSL V{m}.B16, V{n}.B16, V{d}.B16"},
	"tbl":          {syntax: "VTBL V{m}.B16, [V{n}.B16], V{d}.B16"},
}

func (l *lowering) form(name string, d, n, m int) {
	f := vectorForms[name]
	text := strings.NewReplacer("{d}", fmt.Sprint(d), "{n}", fmt.Sprint(n), "{m}", fmt.Sprint(m)).Replace(f.syntax)
	if f.encoding == 0 {
		l.emit("%s", text)
	} else {
		l.word(f.encoding, d, n, m, text)
	}
}

func (l *lowering) word(encoding uint32, d, n, m int, text string) {
	l.emit("WORD $0x%08x // %s", encoding|uint32(m<<16|n<<5|d), text)
}

// source returns the register that holds o, and loads it first if it is memory.
func (l *lowering) source(o op) int {
	if !operand.IsMem(o) {
		return number(o)
	}
	l.emit("FMOVQ %s, F%d", l.memory(o, 16), loadedVector)
	return loadedVector
}

// vector lowers an instruction on vectors, and reports whether it was one.
func (l *lowering) vector(opcode string, o []op) bool {
	switch opcode {
	case "VZEROUPPER":
	case "VMOVUPS", "VMOVAPS":
		l.moveVector("FMOVQ", 16, o[0], o[1])
	case "VMOVSS":
		l.moveVector("FMOVS", 4, o[0], o[1])
	case "VMASKMOVPS":
		l.moveSome(o[0], number(o[1]), o[2])
	case "VMOVD":
		l.emit("FMOVS %s, F%d", general(o[0]), number(o[1]))
	case "VBROADCASTSS":
		if o[0].(mem).Symbol.Static { // a constant fills a vector already
			l.moveVector("FMOVQ", 16, o[0], o[1])
		} else {
			l.emit("VLD1R (%s), [V%d.S4]", l.pointer(o[0]), number(o[1]))
		}
	case "VPMOVZXBD":
		l.moveVector("FMOVS", 4, o[0], o[1])
		l.emit("VUXTL V%[1]d.B8, V%[1]d.H8", number(o[1]))
		l.emit("VUXTL V%[1]d.H4, V%[1]d.S4", number(o[1]))
	case "VADDSS":
		l.emit("FMOVS %s, F%d", l.memory(o[0], 4), loadedVector)
		l.form("VADDPS", number(o[2]), number(o[1]), loadedVector)
	case "VFMSUB231PS":
		l.form("fneg", workVector, number(o[2]), 0)
		l.form("VFMADD231PS", workVector, number(o[1]), l.source(o[0]))
		l.form("mov", number(o[2]), workVector, 0)
	case "VFMADD213PS":
		l.copyToWork(o[0])
		l.form("VFMADD231PS", workVector, number(o[1]), number(o[2]))
		l.form("mov", number(o[2]), workVector, 0)
	case "VBLENDVPS":
		l.copyToWork(o[0])
		l.form("bsl", workVector, number(o[1]), number(o[2]))
		l.form("mov", number(o[3]), workVector, 0)
	default:
		if len(o) > 0 && operand.IsIMM8(o[0]) && operand.IsXMM(o[len(o)-1]) {
			l.withImmediate(opcode, o[0].(operand.U8), o[1:])
			return true
		}
		return l.plain(opcode, o)
	}
	return true
}

// plain lowers an instruction that is in vectorForms, and reports whether it was.
func (l *lowering) plain(opcode string, o []op) bool {
	_, known := vectorForms[opcode]
	switch {
	case !known:
	case opcode == "VXORPS" && o[0] == o[1]:
		l.emit("VMOVI $0, V%d.B16", number(o[2]))
	case len(o) == 2:
		l.form(opcode, number(o[1]), l.source(o[0]), 0)
	default:
		l.form(opcode, number(o[2]), number(o[1]), l.source(o[0]))
	}
	return known
}

func (l *lowering) withImmediate(opcode string, x operand.U8, o []op) {
	d, n := number(o[len(o)-1]), number(o[len(o)-2])
	switch {
	case opcode == "VPSLLD":
		l.emit("VSHL $%d, V%d.S4, V%d.S4", x, n, d)
	case opcode == "VPSRLD":
		l.emit("VUSHR $%d, V%d.S4, V%d.S4", x, n, d)
	case opcode == "VPSRAD":
		l.word(0x4f000400, d, n, 64-int(x), fmt.Sprintf("sshr v%d.4s, v%d.4s, #%d", d, n, x))
	case opcode == "VROUNDPS" && x == towardZero:
		l.form("frintz", d, n, 0)
	case opcode == "VCMPPS" && x == greater:
		l.form("fcmgt", d, n, l.source(o[0]))
	case opcode == "VCMPPS" && x == unequal:
		l.form("fcmeq", d, n, l.source(o[0]))
		l.form("mvn", d, d, 0)
	case opcode == "VPERMILPS":
		order := laneBytes(int(x&3), int(x>>2&3), int(x>>4&3), int(x>>6))
		l.emit("FMOVQ %d(%s), F%d", l.pooled(x.Asm(), order), poolRegister, loadedVector)
		l.form("tbl", d, n, loadedVector)
	default:
		log.Fatalf("NEON has no lowering of %s %s", opcode, x.Asm())
	}
}

// laneBytes returns the indices by which tbl picks the given lanes.
func laneBytes(lanes ...int) []uint32 {
	indices := make([]uint32, len(lanes))
	for i, lane := range lanes {
		indices[i] = 0x03020100 + 0x04040404*uint32(lane)
	}
	return indices
}

func (l *lowering) moveVector(move string, size uint8, from, to op) {
	switch {
	case operand.IsMem(from):
		l.emit("%s %s, F%d", move, l.memory(from, size), number(to))
	case operand.IsMem(to):
		l.emit("%s F%d, %s", move, number(from), l.memory(to, size))
	case number(from) != number(to):
		l.form("mov", number(to), number(from), 0)
	}
}

func (l *lowering) copyToWork(o op) {
	if operand.IsMem(o) {
		l.emit("FMOVQ %s, F%d", l.memory(o, 16), workVector)
	} else {
		l.form("mov", workVector, number(o), 0)
	}
}

// moveSome loads or stores the first lanes of a vector. NEON has no masked
// moves, so unless the mask has all four it goes lane by lane.
func (l *lowering) moveSome(from op, mask int, to op) {
	loading, place := operand.IsMem(from), to
	if loading {
		place = from
	}
	pointer, some, last, done := l.pointer(place), l.newLabel("some"), l.newLabel("last"), l.newLabel("moved")
	unless := func(lane int, label string) {
		l.emit("VMOV V%d.S[%d], %s", mask, lane, firstTemporary)
		l.emit("CBZ %s, %s", firstTemporary, label)
	}
	unless(3, some)
	l.moveVector("FMOVQ", 16, from, to)
	l.place(done)

	l.setAside(func() {
		l.place(some)
		l.emit("MOVD %s, %s", pointer, secondTemporary)
		l.emit("VMOVI $0, V%d.B16", workVector)
		for lane := range 3 {
			unless(lane, last)
			if loading {
				l.emit("VLD1.P 4(%s), V%d.S[%d]", secondTemporary, workVector, lane)
			} else {
				l.emit("VST1.P V%d.S[%d], 4(%s)", number(from), lane, secondTemporary)
			}
		}
		l.place(last)
		if loading {
			l.form("mov", number(to), workVector, 0)
		}
		l.emit("B %s", done)
	})
}
