package nn

import (
	"slices"

	"github.com/netbreed/netbreed/engine/kernel"
)

// MaxColumns is the most patterns that a [Pass] takes at once. More would gain
// no speed, and push its buffers out of the cache.
const MaxColumns = 256

// A Pass is a network laid out for the kernels, with room for the values of a
// batch of patterns. Every matrix it reads or returns is [unit][batch]. It is
// for one goroutine at a time.
//
// The experts and then the gate are its stacks, numbered from 0.
type Pass struct {
	// Parameters holds every layer, in the order of [Network.Layers], as an
	// [input][node] matrix with padded rows and the biases as one more row.
	Parameters []float32
	// Gradient is laid out like Parameters. Only [Pass.LoadToLearn] provides it.
	Gradient []float32

	kernels  *kernel.Set
	team     Team // may be nil
	arena    kernel.Arena
	input    kernel.Matrix // followed by a row of ones
	mixed    kernel.Matrix // a modular network's output
	layers   []passLayer
	stacks   [][]passLayer
	runs     []run
	inactive []int
	chain    kernel.Chain
	pairs    kernel.Pairs
	bfloat16 bool
	learning bool
	modular  bool
	dropout  float32
	dropSeed uint64
	columns  int
}

// A passLayer is one layer's share of a Pass.
type passLayer struct {
	offset   int           // in Parameters
	weights  kernel.Matrix // [input][node]
	biases   []float32
	runs     []run
	inactive []int
	forward  kernel.Product

	// The input, which is the layer below, and the output are each followed by a
	// row of ones when learning. It makes the biases' gradient part of the weights'.
	input, output kernel.Matrix

	// For learning.
	delta      kernel.Matrix  // the slopes after Forward; the gradient at the net inputs after Backward
	errors     kernel.Matrix  // the gradient at the outputs
	net        *kernel.Matrix // of a first layer, where Backward left the gradient at its net inputs
	transposed kernel.Matrix  // delta as [batch][node]
	gradient   kernel.Product
	backward   kernel.Product // carries a gradient to the layer below
}

// A run is neighbouring nodes that share a function.
type run struct {
	from, to int
	Function
}

// NewPass returns a pass that has no network until one is loaded.
func NewPass(k *kernel.Set) *Pass { return &Pass{kernels: k} }

// Load copies n into p, for forward passes of up to the given number of columns.
// It reuses p's memory, so matrices that p returned before are void.
func (p *Pass) Load(n *Network, columns int) { p.load(n, columns, false) }

// LoadToLearn is like Load, and makes room for [Pass.Backward] too.
func (p *Pass) LoadToLearn(n *Network, columns int) { p.load(n, columns, true) }

func (p *Pass) load(n *Network, columns int, learning bool) {
	p.arena.Reset()
	p.bfloat16 = false
	p.columns, p.learning, p.modular, p.dropout = columns, learning, n.Gate != nil, 0
	layers, size := 0, 0
	for l := range n.Layers() {
		layers++
		size += (l.Inputs + 1) * kernel.Stride(l.Nodes())
	}
	p.Parameters, p.Gradient = p.arena.Floats(size), nil
	if learning {
		p.Gradient = p.arena.Floats(size)
	}
	p.input = p.values(n.Inputs())
	p.layers, p.stacks = slices.Grow(p.layers[:0], layers), p.stacks[:0]
	p.runs, p.inactive = p.runs[:0], p.inactive[:0]
	for _, expert := range n.Experts {
		p.addStack(expert)
	}
	if p.modular {
		p.addStack(Stack{*n.Gate})
		p.mixed = p.values(n.Outputs())
	}
}

// UseBFloat16 says whether p's products round their factors to bfloat16, where
// [kernel.Set.InBFloat16] can. Loading a network turns it off.
func (p *Pass) UseBFloat16(on bool) { p.bfloat16 = on }

// values returns a matrix for the outputs of so many units.
func (p *Pass) values(units int) kernel.Matrix {
	if !p.learning {
		return p.arena.Matrix(units, p.columns)
	}
	m := p.arena.Matrix(units+1, p.columns)
	for i := range m.Stride {
		m.Data[units*m.Stride+i] = 1
	}
	return m.Slice(0, units)
}

func (p *Pass) addStack(s Stack) {
	first, input := len(p.layers), p.input
	for i := range s {
		p.addLayer(&s[i], input)
		input = p.layers[first+i].output
	}
	stack := p.layers[first:]
	p.stacks = append(p.stacks, stack)
	if p.learning {
		p.prepareBackward(stack)
	}
}

func (p *Pass) addLayer(from *Layer, input kernel.Matrix) {
	nodes, offset := from.Nodes(), 0
	if len(p.layers) > 0 {
		offset = p.layers[len(p.layers)-1].end()
	}
	p.layers = append(p.layers, passLayer{offset: offset, input: input, output: p.values(nodes)})
	l := &p.layers[len(p.layers)-1]
	all := l.within(p.Parameters)
	l.weights, l.biases = all.Slice(0, from.Inputs), all.Row(from.Inputs)
	p.kernels.Transpose(l.weights, from.matrix(), nodes, from.Inputs)
	copy(l.biases, from.Biases)

	firstRun, firstInactive := len(p.runs), len(p.inactive)
	for node, f := range from.Functions {
		if node == 0 || f != from.Functions[node-1] {
			p.runs = append(p.runs, run{from: node, Function: f})
		}
		p.runs[len(p.runs)-1].to = node + 1
		if !from.IsActive(node) {
			p.inactive = append(p.inactive, node)
		}
	}
	l.runs, l.inactive = p.runs[firstRun:], p.inactive[firstInactive:]

	l.forward = kernel.Product{C: l.output, A: all.Data, RowStep: 1, InnerStep: all.Stride, Bias: l.biases}
	if l.fused() {
		l.forward.Function = l.runs[0].Kernel()
	}
}

// within returns the layer's part of a vector that is laid out like Parameters.
func (l *passLayer) within(vector []float32) kernel.Matrix {
	return kernel.Matrix{Data: vector[l.offset:l.end()], Rows: l.input.Rows + 1, Stride: kernel.Stride(l.output.Rows)}
}

func (l *passLayer) end() int { return l.offset + (l.input.Rows+1)*kernel.Stride(l.output.Rows) }

// fused reports whether the layer's product can apply its function too.
func (l *passLayer) fused() bool {
	return len(l.runs) == 1 && l.runs[0].Custom == nil && l.runs[0].T() == 1 && !l.softmax()
}

func (l *passLayer) softmax() bool { return l.runs[0].Activation == Softmax && l.runs[0].Custom == nil }

func (l *Layer) matrix() kernel.Matrix {
	return kernel.Matrix{Data: l.Weights, Rows: l.Nodes(), Stride: l.Inputs}
}

// Kernel returns the kernels' name for f, leaving aside its temperature. Softmax
// and custom functions have none, and are applied after Linear.
func (f Function) Kernel() kernel.Function {
	if f.Custom != nil {
		return kernel.Linear
	}
	switch f.Activation {
	case Sigmoid:
		return kernel.Sigmoid
	case Tanh:
		return kernel.Tanh
	case ReLU:
		return kernel.ReLU
	case SiLU:
		return kernel.SiLU
	case Step:
		return kernel.Step
	}
	return kernel.Linear
}

// Store copies p's weights and biases into n, which has the shape of the loaded network.
func (p *Pass) Store(n *Network) {
	i := 0
	for to := range n.Layers() {
		p.kernels.Transpose(to.matrix(), p.layers[i].weights, to.Inputs, to.Nodes())
		copy(to.Biases, p.layers[i].biases)
		i++
	}
}

// Input returns p's own matrix for a batch of inputs.
func (p *Pass) Input() *kernel.Matrix { return &p.input }

// Output returns the outputs of a stack, as of the last forward pass.
func (p *Pass) Output(stack int) kernel.Matrix { return p.top(stack).output }

func (p *Pass) top(stack int) *passLayer { return &p.stacks[stack][len(p.stacks[stack])-1] }
