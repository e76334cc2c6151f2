package landscape

import (
	"strconv"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/landscape/formula"
	"github.com/netbreed/netbreed/engine/nn"
)

const (
	// maxReadable is the longest closed form that is given, in characters. It
	// also bounds the terms, taken together.
	maxReadable = 2000
	// maxSymbolic bounds rows times weights for which a closed form is tried.
	maxSymbolic = 4096
)

// closedForm returns the sum of squared errors over data, divided by divisor, as a
// formula in x and y. It returns nil if that is too long to read.
func closedForm(p *plane, data dataset.Patterns, divisor float64) *Expression {
	origin, xs, ys := layersOf(p.origin), layersOf(p.along[0]), layersOf(p.along[1])
	x, y := formula.Variable("x"), formula.Variable("y")
	number := func(at parameter, in []*nn.Layer) *formula.Expr { return formula.Number(float64(*at.in(in))) }
	terms := squaredErrors(p.origin, data, func(at parameter) *formula.Expr {
		return formula.Sum(number(at, origin), formula.Product(number(at, xs), x), formula.Product(number(at, ys), y))
	})
	if terms == nil {
		return nil
	}
	sum := formula.Sum(terms...)
	if divisor != 1 {
		sum = formula.Apply("/", sum, formula.Number(divisor))
	}
	e := written(sum, maxReadable)
	if e != nil {
		e.Terms = namedTerms(p.origin, data)
		for row := range e.Terms {
			e.Inputs, e.Targets = append(e.Inputs, data.Input(row)), append(e.Targets, data.Target(row))
		}
	}
	return e
}

// written returns e in both notations, or nil if the plain one is longer than limit.
func written(e *formula.Expr, limit int) *Expression {
	plain, short := e.Format(formula.Plain, limit)
	gnuplot, fits := e.Format(formula.Gnuplot, formula.MaxLength)
	if !short || !fits {
		return nil
	}
	return &Expression{Plain: plain, Gnuplot: gnuplot}
}

// namedTerms returns each pattern's squared error in the names of n's weights.
func namedTerms(n *nn.Network, data dataset.Patterns) []string {
	layers := layersOf(n)
	terms := squaredErrors(n, data, func(at parameter) *formula.Expr {
		var weights, biases int
		for _, l := range layers[:at.layer] {
			weights, biases = weights+len(l.Weights), biases+l.Nodes()
		}
		if at.input == bias {
			return formula.Variable("b" + strconv.Itoa(biases+at.node+1))
		}
		return formula.Variable("w" + strconv.Itoa(weights+at.node*layers[at.layer].Inputs+at.input+1))
	})
	var texts []string
	room := maxReadable
	for _, term := range terms {
		text, ok := term.Format(formula.Plain, room)
		if !ok {
			return nil
		}
		texts = append(texts, text)
		room -= len(text)
	}
	return texts
}

// squaredErrors returns a formula for each pattern's squared error, with each
// parameter as weight gives it, or nil if there is none that could be read.
func squaredErrors(n *nn.Network, data dataset.Patterns, weight func(parameter) *formula.Expr) []*formula.Expr {
	pass := symbolicPass{layers: layersOf(n), weight: weight}
	terms := make([]*formula.Expr, data.Len())
	for row := range terms {
		outputs := pass.network(n, numbers(data.Input(row)))
		if outputs == nil {
			return nil
		}
		for i, target := range numbers(data.Target(row)) {
			outputs[i] = formula.Square(formula.Sum(target, formula.Negative(outputs[i])))
		}
		terms[row] = formula.Sum(outputs...)
	}
	return terms
}

func numbers(values []float32) []*formula.Expr {
	all := make([]*formula.Expr, len(values))
	for i, v := range values {
		all[i] = formula.Number(float64(v))
	}
	return all
}

// A symbolicPass is the forward pass on formulas. Its methods return nil when
// a node has no formula, or one too long to read.
type symbolicPass struct {
	layers []*nn.Layer
	weight func(parameter) *formula.Expr
}

func (s symbolicPass) network(n *nn.Network, inputs []*formula.Expr) []*formula.Expr {
	experts, next := make([][]*formula.Expr, len(n.Experts)), 0
	for i, expert := range n.Experts {
		experts[i] = inputs
		for range expert {
			experts[i] = s.layer(next, experts[i])
			next++
			if experts[i] == nil {
				return nil
			}
		}
	}
	if n.Gate == nil {
		return experts[0]
	}
	gates := s.layer(next, inputs)
	if gates == nil {
		return nil
	}
	outputs := make([]*formula.Expr, n.Outputs())
	for o := range outputs {
		shares := make([]*formula.Expr, len(gates))
		for i, gate := range gates {
			shares[i] = formula.Product(experts[i][o], gate)
		}
		outputs[o] = formula.Sum(shares...)
	}
	return outputs
}

func (s symbolicPass) layer(index int, inputs []*formula.Expr) []*formula.Expr {
	l := s.layers[index]
	nets := make([]*formula.Expr, l.Nodes())
	for node := range nets {
		var parts []*formula.Expr
		for i, input := range inputs {
			if l.Connected(node, i) {
				parts = append(parts, formula.Product(s.weight(parameter{index, node, i}), input))
			}
		}
		nets[node] = formula.Sum(append(parts, s.weight(parameter{index, node, bias}))...)
	}
	outputs := make([]*formula.Expr, len(nets))
	for node, f := range l.Functions {
		switch {
		case !l.IsActive(node):
			outputs[node] = formula.Number(0)
		case f.Custom != nil:
			return nil
		case f.Activation == nn.Softmax:
			outputs[node] = softmax(l, nets, node)
		default:
			outputs[node] = activation(f, nets[node])
		}
		if _, short := outputs[node].Format(formula.Plain, maxReadable); !short {
			return nil
		}
	}
	return outputs
}

func activation(f nn.Function, net *formula.Expr) *formula.Expr {
	switch f.Activation {
	case nn.Sigmoid:
		if f.T() != 1 {
			net = formula.Apply("/", net, formula.Number(float64(f.T())))
		}
		return logistic(formula.Negative(net))
	case nn.SiLU:
		return formula.Product(net, logistic(formula.Negative(net)))
	case nn.Tanh:
		return formula.Apply("tanh", net)
	case nn.ReLU:
		return formula.Apply("max", formula.Number(0), net)
	case nn.Step:
		return formula.Apply(">", net, formula.Number(0))
	}
	return net
}

// softmax divides through by the node's own exponential, so that an overflow gives 0 and not ∞/∞.
func softmax(l *nn.Layer, nets []*formula.Expr, node int) *formula.Expr {
	var leads []*formula.Expr
	for other, net := range nets {
		if other != node && l.IsActive(other) {
			leads = append(leads, formula.Sum(net, formula.Negative(nets[node])))
		}
	}
	return logistic(leads...)
}

// logistic returns 1/(1 + e^a + e^b + …).
func logistic(exponents ...*formula.Expr) *formula.Expr {
	one := formula.Number(1)
	parts := []*formula.Expr{one}
	for _, exponent := range exponents {
		parts = append(parts, formula.Apply("exp", exponent))
	}
	return formula.Apply("/", one, formula.Sum(parts...))
}
