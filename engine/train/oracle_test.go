package train_test

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/train"
)

// An oracle is a stack trained the plain way, in float64.
type oracle struct {
	stack         nn.Stack
	weights       [][][]float64 // [layer][node][input], with the bias last
	mean, squares [][][]float64
	steps         float64
}

func newOracle(s nn.Stack) *oracle {
	o := &oracle{stack: s}
	o.weights, o.mean, o.squares = o.zeros(), o.zeros(), o.zeros()
	o.each(func(l, node, input int) { o.weights[l][node][input] = parameter(s, l, node, input) })
	return o
}

func parameter(s nn.Stack, l, node, input int) float64 {
	if input == s[l].Inputs {
		return float64(s[l].Biases[node])
	}
	return float64(s[l].Row(node)[input])
}

func (o *oracle) zeros() [][][]float64 {
	all := make([][][]float64, len(o.stack))
	for l, layer := range o.stack {
		for range layer.Nodes() {
			all[l] = append(all[l], make([]float64, layer.Inputs+1))
		}
	}
	return all
}

func (o *oracle) each(visit func(l, node, input int)) {
	for l, layer := range o.stack {
		for node := range layer.Nodes() {
			for input := range layer.Inputs + 1 {
				visit(l, node, input)
			}
		}
	}
}

func (o *oracle) live(l, node, input int) bool {
	layer := &o.stack[l]
	return layer.IsActive(node) &&
		(input == layer.Inputs || layer.Connected(node, input) && (l == 0 || o.stack[l-1].IsActive(input)))
}

func exactly(f nn.Function, x float64) (y, slope float64) {
	t := float64(f.T())
	s, positive := 1/(1+math.Exp(-x/t)), 0.0
	if x > 0 {
		positive = 1
	}
	switch {
	case f.Custom == sine:
		return math.Sin(x), math.Cos(x)
	case f.Custom == bareSine:
		return math.Sin(x), 1
	case f.Activation == nn.Sigmoid:
		return s, s * (1 - s) / t
	case f.Activation == nn.Tanh:
		return math.Tanh(x), 1 - math.Tanh(x)*math.Tanh(x)
	case f.Activation == nn.ReLU:
		return x * positive, positive
	case f.Activation == nn.SiLU:
		return x * s, s + x*s*(1-s)
	case f.Activation == nn.Step:
		return positive, 1
	case f.Activation == nn.Softmax:
		return math.Exp(x), 1
	}
	return x, 1
}

var (
	bareSine = &nn.Custom{At: func(x float32) float32 { return float32(math.Sin(float64(x))) }}
	sine     = &nn.Custom{At: bareSine.At, Slope: func(x float32) float32 { return float32(math.Cos(float64(x))) }}
)

// forward returns the input and every layer's outputs, and every layer's slopes.
func (o *oracle) forward(x []float32) (values, slopes [][]float64) {
	values = [][]float64{make([]float64, len(x))}
	for i := range x {
		values[0][i] = float64(x[i])
	}
	for l, layer := range o.stack {
		y, slope, sum := make([]float64, layer.Nodes()), make([]float64, layer.Nodes()), 0.0
		for node, row := range o.weights[l] {
			if layer.IsActive(node) {
				y[node], slope[node] = exactly(layer.Functions[node], dot(values[l], row)+row[layer.Inputs])
				sum += y[node]
			}
		}
		if layer.Functions[0].Activation == nn.Softmax {
			for node := range y {
				y[node] /= sum
			}
		}
		values, slopes = append(values, y), append(slopes, slope)
	}
	return values, slopes
}

func (o *oracle) outputs(x []float32) []float64 {
	values, _ := o.forward(x)
	return values[len(o.stack)]
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

func (o *oracle) loss(x, targets []float32, loss train.LossName) (sum float64) {
	for node, y := range o.outputs(x) {
		t := float64(targets[node])
		switch {
		case loss != train.CrossEntropy:
			sum += (y - t) * (y - t) / 2
		case o.stack[len(o.stack)-1].Functions[0].Activation == nn.Softmax:
			sum -= t * math.Log(y)
		default:
			sum -= t*math.Log(y) + (1-t)*math.Log(1-y)
		}
	}
	return sum
}

// backward adds one pattern's gradient to sum.
func (o *oracle) backward(sum [][][]float64, x, targets []float32, s train.Settings) {
	values, slopes := o.forward(x)
	top := len(o.stack) - 1
	y := values[top+1]
	errors := slices.Clone(y)
	for node, t := range targets {
		errors[node] -= float64(t)
	}
	for l := top; l >= 0; l-- {
		below := make([]float64, o.stack[l].Inputs)
		for node, err := range errors {
			f, delta := o.stack[l].Functions[node], err*slopes[l][node]
			switch {
			case !o.stack[l].IsActive(node):
				continue
			case l == top && s.Loss == train.CrossEntropy:
				delta = err / float64(f.T())
				err = delta
			case f.Activation == nn.Softmax:
				delta = y[node] * (err - dot(y, errors))
			}
			if s.Rule != train.Literal {
				err = delta
			}
			for input, x := range values[l] {
				sum[l][node][input] += delta * x
				below[input] += err * o.weights[l][node][input]
			}
			sum[l][node][len(below)] += delta
		}
		errors = below
	}
}

// epoch trains on data in order, and returns the mean loss.
func (o *oracle) epoch(data dataset.Patterns, s train.Settings) (loss float64) {
	steps := float64(s.Epochs * ((data.Len() + s.BatchSize - 1) / s.BatchSize))
	for from := 0; from < data.Len(); from += s.BatchSize {
		gradient, rows := o.zeros(), min(s.BatchSize, data.Len()-from)
		for i := from; i < from+rows; i++ {
			loss += o.loss(data.Input(i), data.Target(i), s.Loss) / float64(data.Len())
			o.backward(gradient, data.Input(i), data.Target(i), s)
		}
		rate := s.LearningRate
		if s.Schedule == train.Cosine {
			rate *= min(1, 20*(o.steps+1)/steps) * (1 + math.Cos(math.Pi*o.steps/steps)) / 2
		}
		o.steps++
		o.each(func(l, node, input int) {
			if o.live(l, node, input) {
				o.update(l, node, input, gradient[l][node][input]/float64(rows), rate, s)
			}
		})
	}
	return loss
}

func (o *oracle) update(l, node, input int, g, rate float64, s train.Settings) {
	w, mean, square := &o.weights[l][node][input], &o.mean[l][node][input], &o.squares[l][node][input]
	if input < o.stack[l].Inputs {
		if l == 0 && *w != 0 {
			g += math.Copysign(s.InputL1, *w)
		}
		*w -= rate * s.WeightDecay * *w
	}
	if s.Optimizer != train.Adam {
		*mean = s.Momentum**mean + g
		*w -= rate * *mean
		return
	}
	*mean += (1 - s.Momentum) * (g - *mean)
	*square += (1 - s.Beta2) * (g*g - *square)
	*w -= rate * *mean / (1 - math.Pow(s.Momentum, o.steps)) / math.Sqrt(max(*square, 1e-16)/(1-math.Pow(s.Beta2, o.steps)))
}
