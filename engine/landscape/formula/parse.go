package formula

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

const (
	// MaxLength is the most bytes that a formula may have.
	MaxLength = 1 << 16
	// MaxDepth is how deeply operations may nest. A chain such as a+b-c is one level.
	MaxDepth = 100
)

// Parse reads a formula in x and y, in either notation. Its errors read on
// from the name of the field that holds text.
func Parse(text string) (*Expr, error) {
	switch {
	case len(text) > MaxLength:
		return nil, fmt.Errorf("may be at most %d bytes long; got %d", MaxLength, len(text))
	case strings.TrimSpace(text) == "":
		return nil, errors.New("is empty; write a formula such as x^2 + y^2")
	case strings.Contains(text, "//") || strings.Contains(text, "/*"): // the parser would skip the rest as a comment
		return nil, errors.New("has // or /*, which are not operators; divide with /")
	}
	tree, err := parser.ParseWithConfig(text, &conf.Config{})
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		return nil, fmt.Errorf("cannot be read at character %d: %.80s; write it like 2*x^2 + sin(y)", syntax.From+1, syntax.Message)
	} else if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	return convert(tree.Node, 1)
}

// convert turns the parser's tree into a formula, and refuses all but arithmetic.
func convert(n ast.Node, depth int) (*Expr, error) {
	if depth > MaxDepth {
		return nil, fmt.Errorf("may nest at most %d levels deep", MaxDepth)
	}
	switch n := n.(type) {
	case *ast.IntegerNode:
		return literal(float64(n.Value)), nil
	case *ast.FloatNode:
		return literal(n.Value), nil
	case *ast.IdentifierNode:
		return convertName(n.Value)
	case *ast.UnaryNode:
		switch n.Operator {
		case "+":
			return convert(n.Node, depth+1)
		case "-":
			return convertAll(negate, depth, n.Node)
		}
	case *ast.BinaryNode:
		return convertBinary(n, depth)
	case *ast.ConditionalNode:
		if n.Cond != n.Exp1 { // "a ?: b" holds a twice, and would double with each level
			return convertAll(choose, depth, n.Cond, n.Exp1, n.Exp2)
		}
	case *ast.BuiltinNode:
		return convertCall(n.Name, n.Arguments, depth)
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return convertCall(callee.Value, n.Arguments, depth)
		}
	}
	return nil, fmt.Errorf("is not arithmetic at character %d; use numbers, x, y, + - * / ^ and functions", n.Location().From+1)
}

func convertName(name string) (*Expr, error) {
	switch name {
	case "x", "y", "pi":
		return Variable(name), nil
	case "e":
		return node("exp", literal(1)), nil
	}
	return nil, fmt.Errorf("names %.40q; the variables are x and y, and the constants e and pi", name)
}

func convertBinary(n *ast.BinaryNode, depth int) (*Expr, error) {
	op := symbol(n)
	form, ok := operations[op]
	if !ok {
		return nil, fmt.Errorf("has the operator %s; use + - * / ^ **, && ||, a ? b : c and comparisons", op)
	}
	if base, ok := n.Left.(*ast.IdentifierNode); ok && op == "^" && base.Value == "e" {
		return convertAll("exp", depth, n.Right)
	}
	leftDepth := depth + 1
	if left, ok := n.Left.(*ast.BinaryNode); ok {
		switch binds := operations[symbol(left)].binds; {
		case op == "&&" && chained(left, n.Right):
			return nil, errors.New("chains comparisons; write a<b<c as a<b && b<c")
		case binds == form.binds && (binds == additive || binds == multiplicative):
			leftDepth = depth
		}
	}
	left, err := convert(n.Left, leftDepth)
	if err != nil {
		return nil, err
	}
	right, err := convert(n.Right, depth+1)
	return node(op, left, right), err
}

func symbol(n *ast.BinaryNode) string {
	if n.Operator == "**" {
		return "^"
	}
	return n.Operator
}

// chained reports whether the parser made left && right out of a<b<c, which
// means something else to gnuplot.
func chained(left *ast.BinaryNode, right ast.Node) bool {
	second, ok := right.(*ast.BinaryNode)
	return ok && left.Right == second.Left
}

func convertCall(name string, args []ast.Node, depth int) (*Expr, error) {
	f := operations[name]
	if f.binds != atom {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(operations)), func(op string) bool { return operations[op].binds != atom })
		return nil, fmt.Errorf("calls %.40q; the functions are %s", name, strings.Join(names, ", "))
	}
	if len(args) != f.arity {
		return nil, fmt.Errorf("gives %s %d arguments; it takes %d", name, len(args), f.arity)
	}
	return convertAll(name, depth, args...)
}

func convertAll(op string, depth int, args ...ast.Node) (*Expr, error) {
	e := node(op)
	for _, arg := range args {
		converted, err := convert(arg, depth+1)
		if err != nil {
			return nil, err
		}
		e.args = append(e.args, converted)
	}
	return e, nil
}
