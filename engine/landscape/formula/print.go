package formula

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Notation is a way of writing formulas.
type Notation int

// The notations.
const (
	Plain   Notation = iota // e^(-x), x^2
	Gnuplot                 // exp(-x), x**2
)

// Format writes e in a notation. It reports false, and soon, if that takes
// more than limit bytes or e holds a number that is not finite.
func (e *Expr) Format(notation Notation, limit int) (string, bool) {
	p := printer{notation: notation, limit: limit}
	p.print(e, conditional)
	if p.failed {
		return "", false
	}
	return p.text.String(), true
}

type printer struct {
	notation Notation
	limit    int
	text     strings.Builder
	brackets int // how many are open
	failed   bool
}

func (p *printer) write(s string) {
	p.text.WriteString(s)
	p.failed = p.failed || p.text.Len() > p.limit
}

// print writes e, in brackets unless it binds at least as tightly as least.
func (p *printer) print(e *Expr, least int) {
	if p.failed {
		return
	}
	if p.notation == Gnuplot && (e.op == "max" || e.op == "min") { // gnuplot has neither
		beats := map[string]string{"max": ">", "min": "<"}[e.op]
		e = node(choose, node(beats, e.args...), e.args[0], e.args[1])
	}
	if p.binds(e) < least {
		p.open()
		defer p.close()
	}
	switch form := operations[e.op]; {
	case e.op == number:
		p.failed = math.IsNaN(e.value) || math.IsInf(e.value, 0)
		p.write(digits(e.value))
	case e.op == variable:
		p.write(e.name)
	case e.op == negate:
		p.write("-")
		p.print(e.args[0], power)
	case e.op == choose:
		p.print(truth(e.args[0]), disjunction)
		p.write(" ? ")
		p.print(e.args[1], disjunction)
		p.write(" : ")
		p.print(e.args[2], conditional)
	case e.op == "exp" && p.notation == Plain:
		p.write("e^")
		p.print(e.args[0], atom)
	case form.binds == atom:
		p.call(e)
	case form.binds == conjunction || form.binds == disjunction:
		p.print(truth(e.args[0]), conjunction)
		p.write(" " + e.op + " ")
		p.print(truth(e.args[1]), comparison)
	default:
		p.infix(e, form.binds)
	}
}

func (p *printer) binds(e *Expr) int {
	switch {
	case e.op == number && math.Signbit(e.value):
		return signed
	case e.op == number || e.op == variable:
		return atom
	case e.op == "exp" && p.notation == Plain:
		return power
	}
	return operations[e.op].binds
}

func (p *printer) open()  { p.write("("); p.brackets++ }
func (p *printer) close() { p.write(")"); p.brackets-- }

func (p *printer) call(e *Expr) {
	p.write(e.op)
	p.open()
	defer p.close()
	for i, arg := range e.args {
		if i > 0 {
			p.write(",")
		}
		p.print(arg, conditional)
	}
}

func (p *printer) infix(e *Expr, binds int) {
	left, right := binds, binds+1
	if binds == power || binds == comparison {
		left++
	}
	if p.binds(e.args[1]) == signed {
		right = max(right, power) // x*(-y), not x*-y
	}
	p.print(e.args[0], left)
	switch {
	case e.op == "/" && p.notation == Gnuplot && !e.args[1].isReal() && !e.args[0].isReal():
		p.write("*1.0/") // gnuplot divides whole numbers without a remainder
	case e.op == "^" && p.notation == Gnuplot:
		p.write("**")
	case binds == additive && p.brackets == 0:
		p.write(" " + e.op + " ")
	default:
		p.write(e.op)
	}
	p.print(e.args[1], right)
}

func digits(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

// truth returns e as the 0 or 1 that gnuplot wants in a condition.
func truth(e *Expr) *Expr {
	switch operations[e.op].binds {
	case comparison, conjunction, disjunction:
		return e
	}
	return node("!=", e, literal(0))
}

// isReal reports whether gnuplot is sure to hold e as a real number, even when
// x and y are given as whole ones.
func (e *Expr) isReal() bool {
	switch e.op {
	case number:
		return strings.ContainsAny(digits(e.value), ".e")
	case "+", "-", "*", "^", negate, "abs":
		return slices.ContainsFunc(e.args, (*Expr).isReal)
	case "floor", "ceil", "min", "max":
		return false
	}
	return e.op == "/" || e.name == "pi" || operations[e.op].binds == atom
}
