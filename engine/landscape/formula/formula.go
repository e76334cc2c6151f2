// Package formula builds, parses, prints and evaluates formulas in x and y.
//
// There are two notations. The plain one writes e^(-x) and x^2, and gnuplot's
// writes exp(-x) and x**2. [Parse] reads both, and all arithmetic is real:
// 1/2 is a half in either.
package formula

import "math"

// An Expr is a formula. It never changes, so formulas may share parts.
type Expr struct {
	op    string // number, variable, or a key of operations
	value float64
	name  string
	args  []*Expr
}

// The operations that are not named by their own symbol.
const (
	number   = "number"
	variable = "variable"
	negate   = "unary -"
	choose   = "?:"
)

func literal(v float64) *Expr { return &Expr{op: number, value: v} }

func node(op string, args ...*Expr) *Expr { return &Expr{op: op, args: args} }

// Variable returns the variable called name. Only x, y and pi can be evaluated.
func Variable(name string) *Expr { return &Expr{op: variable, name: name} }

// Uses reports whether the variable called name occurs in e.
func (e *Expr) Uses(name string) bool {
	for _, arg := range e.args {
		if arg.Uses(name) {
			return true
		}
	}
	return e.name == name
}

// is reports whether e is the number v.
func (e *Expr) is(v float64) bool { return e.op == number && e.value == v }

// How tightly each form holds its operands, loosest first.
const (
	conditional = iota
	disjunction
	conjunction
	comparison
	additive
	multiplicative
	signed
	power
	atom
)

// An operation is an operator or, if it binds as an atom, a function.
type operation struct {
	arity int
	binds int
	run   func(dst []float64, args [3][]float64)
}

// operations is read-only. The functions are those that gnuplot has, and min and max.
var operations = map[string]operation{
	"+": {2, additive, func(dst []float64, args [3][]float64) {
		for i := range dst {
			dst[i] = args[0][i] + args[1][i]
		}
	}},
	"-": {2, additive, func(dst []float64, args [3][]float64) {
		for i := range dst {
			dst[i] = args[0][i] - args[1][i]
		}
	}},
	"*": {2, multiplicative, func(dst []float64, args [3][]float64) {
		for i := range dst {
			dst[i] = args[0][i] * args[1][i]
		}
	}},
	"/": {2, multiplicative, func(dst []float64, args [3][]float64) {
		for i := range dst {
			dst[i] = args[0][i] / args[1][i]
		}
	}},
	choose: {3, conditional, func(dst []float64, args [3][]float64) {
		for i := range dst {
			switch test := args[0][i]; {
			case math.IsNaN(test):
				dst[i] = test
			case test != 0:
				dst[i] = args[1][i]
			default:
				dst[i] = args[2][i]
			}
		}
	}},
	negate: {1, signed, func(dst []float64, args [3][]float64) {
		for i := range dst {
			dst[i] = -args[0][i]
		}
	}},
	"^":     binary(power, math.Pow),
	"<":     test(comparison, func(a, b float64) bool { return a < b }),
	"<=":    test(comparison, func(a, b float64) bool { return a <= b }),
	">":     test(comparison, func(a, b float64) bool { return a > b }),
	">=":    test(comparison, func(a, b float64) bool { return a >= b }),
	"==":    test(comparison, func(a, b float64) bool { return a == b }),
	"!=":    test(comparison, func(a, b float64) bool { return a != b }),
	"&&":    test(conjunction, func(a, b float64) bool { return a != 0 && b != 0 }),
	"||":    test(disjunction, func(a, b float64) bool { return a != 0 || b != 0 }),
	"abs":   function(math.Abs),
	"acos":  function(math.Acos),
	"asin":  function(math.Asin),
	"atan":  function(math.Atan),
	"atan2": binary(atom, math.Atan2),
	"ceil":  function(math.Ceil),
	"cos":   function(math.Cos),
	"cosh":  function(math.Cosh),
	"erf":   function(math.Erf),
	"exp":   function(math.Exp),
	"floor": function(math.Floor),
	"log":   function(math.Log),
	"log10": function(math.Log10),
	"max":   binary(atom, math.Max),
	"min":   binary(atom, math.Min),
	"sin":   function(math.Sin),
	"sinh":  function(math.Sinh),
	"sqrt":  function(math.Sqrt),
	"tan":   function(math.Tan),
	"tanh":  function(math.Tanh),
}

func function(f func(float64) float64) operation {
	return operation{1, atom, func(dst []float64, args [3][]float64) {
		for i := range dst {
			dst[i] = f(args[0][i])
		}
	}}
}

func binary(binds int, f func(a, b float64) float64) operation {
	return operation{2, binds, func(dst []float64, args [3][]float64) {
		for i := range dst {
			dst[i] = f(args[0][i], args[1][i])
		}
	}}
}

// test gives 1 where holds and 0 where not. What is undefined stays so.
func test(binds int, holds func(a, b float64) bool) operation {
	return binary(binds, func(a, b float64) float64 {
		switch {
		case math.IsNaN(a) || math.IsNaN(b):
			return math.NaN()
		case holds(a, b):
			return 1
		}
		return 0
	})
}
