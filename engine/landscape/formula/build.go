package formula

import (
	"math"
	"slices"
	"strconv"
)

// The functions of this file build formulas that are short to read: they work
// out what is constant, drop factors of 1 and merge like terms.

// Number returns v, rounded to the digits that a float32 holds.
func Number(v float64) *Expr {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(float32(v)), 'g', -1, 32), 64) // reads all that FormatFloat writes
	return literal(rounded)
}

// Apply returns an operator, such as "/", or a function, such as "tanh", applied to args.
func Apply(op string, args ...*Expr) *Expr {
	var values [3][]float64
	for i, arg := range args {
		if arg.op != number {
			return node(op, args...)
		}
		values[i] = []float64{arg.value}
	}
	var result [1]float64
	operations[op].run(result[:], values)
	return Number(result[0])
}

// Negative returns -e.
func Negative(e *Expr) *Expr {
	if e.op == negate {
		return e.args[0]
	}
	return Apply(negate, e)
}

// Square returns e^2.
func Square(e *Expr) *Expr {
	if e.op == negate {
		e = e.args[0]
	}
	return Apply("^", e, literal(2))
}

// Product returns a*b.
func Product(a, b *Expr) *Expr {
	if b.op == number {
		a, b = b, a
	}
	switch {
	case a.is(0):
		return a
	case a.is(1):
		return b
	case a.is(-1):
		return Negative(b)
	case b.op == "/" && b.args[0].is(1):
		return node("/", a, b.args[1])
	}
	return Apply("*", a, b)
}

// Sum returns the sum of parts. Like terms merge where the first of them stood.
func Sum(parts ...*Expr) *Expr {
	var all terms
	for _, part := range parts {
		all.add(1, part)
	}
	var sum *Expr
	for _, t := range all {
		switch {
		case t.factor == 0:
		case sum == nil:
			sum = Product(Number(t.factor), t.of)
		case t.factor < 0:
			sum = node("-", sum, Product(Number(-t.factor), t.of))
		default:
			sum = node("+", sum, Product(Number(t.factor), t.of))
		}
	}
	if sum == nil {
		return literal(0)
	}
	return sum
}

// A term is a multiple of a formula. A constant is a multiple of 1.
type term struct {
	factor float64
	of     *Expr
}

type terms []term

// add takes factor*e apart into terms, and adds each to its like.
func (ts *terms) add(factor float64, e *Expr) {
	switch {
	case e.op == "+":
		ts.add(factor, e.args[0])
		ts.add(factor, e.args[1])
	case e.op == "-":
		ts.add(factor, e.args[0])
		ts.add(-factor, e.args[1])
	case e.op == negate:
		ts.add(-factor, e.args[0])
	case e.op == "*" && e.args[0].op == number:
		ts.add(factor*e.args[0].value, e.args[1])
	case e.op == "/" && e.args[0].op == number && !e.args[0].is(1):
		ts.add(factor*e.args[0].value, node("/", literal(1), e.args[1]))
	case e.op == number && !e.is(1):
		ts.add(factor*e.value, literal(1))
	default:
		if i := slices.IndexFunc(*ts, func(t term) bool { return equal(t.of, e) }); i >= 0 {
			(*ts)[i].factor += factor
		} else {
			*ts = append(*ts, term{factor, e})
		}
	}
}

func equal(a, b *Expr) bool {
	return a == b || a.op == b.op && a.name == b.name &&
		math.Float64bits(a.value) == math.Float64bits(b.value) && slices.EqualFunc(a.args, b.args, equal)
}
