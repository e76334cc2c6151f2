package nn

import "github.com/netbreed/netbreed/engine/kernel"

// Propagation says how [Pass.Backward] treats the gradients it is given.
type Propagation struct {
	// Logits means that the experts' gradients are with respect to what their
	// softmax or sigmoid reads, as cross-entropy gives them, and not to their
	// outputs. The gate's always are.
	Logits bool
	// Literal passes each node's error down without its slope, which is not the gradient.
	Literal bool
	// Accumulate adds to Gradient in place of replacing it.
	Accumulate bool
}

func (p *Pass) prepareBackward(stack []passLayer) {
	for i := range stack {
		l := &stack[i]
		nodes := l.output.Rows
		l.delta = p.arena.Matrix(nodes, p.columns)
		l.errors = p.arena.Matrix(nodes, p.columns)
		l.transposed = p.arena.Matrix(p.columns, nodes)
		if l.fused() {
			l.forward.Slopes = l.delta.Data
		}
		withOnes := l.input.Data[:cap(l.input.Data)]
		l.gradient = kernel.Product{
			C: l.within(p.Gradient), B: l.transposed, Columns: nodes,
			A: withOnes, RowStep: l.input.Stride, InnerStep: 1,
		}
		l.backward = kernel.Product{A: l.weights.Data, RowStep: l.weights.Stride, InnerStep: 1}
	}
}

// OutputGradient returns the matrix in which [Pass.Backward] expects the
// gradient of the loss at a stack's outputs.
func (p *Pass) OutputGradient(stack int) kernel.Matrix { return p.top(stack).errors }

// Backward carries the output gradients down through the last forward pass,
// and leaves in Gradient the sum over its n columns.
func (p *Pass) Backward(n int, how Propagation) {
	for s, stack := range p.stacks {
		gate := p.modular && s == len(p.stacks)-1
		delta := p.outputDelta(p.top(s), n, how.Logits || gate)
		for i := len(stack) - 1; ; i-- {
			l := &stack[i]
			l.zeroInactive(delta)
			p.weightGradient(l, delta, n, how.Accumulate)
			if i == 0 {
				l.net = delta
				break
			}
			below := &stack[i-1]
			back := &l.backward
			back.Columns = n
			if how.Literal {
				l.zeroInactive(&l.errors)
				back.C, back.B, back.Merge = below.errors, l.errors, kernel.Replace
				p.product(back)
				p.kernels.Multiply(below.delta.Data, below.delta.Data, below.errors.Data)
			} else {
				back.C, back.B, back.Merge = below.delta, *delta, kernel.Multiply
				p.product(back)
			}
			delta = &below.delta
		}
	}
}

// InputGradient carries the last [Pass.Backward] on to the network's last inputs,
// as many as dst has rows.
func (p *Pass) InputGradient(dst kernel.Matrix, n int) {
	merge := kernel.Replace
	for _, stack := range p.stacks {
		l := &stack[0]
		weights := l.weights.Slice(l.weights.Rows-dst.Rows, l.weights.Rows)
		p.product(&kernel.Product{C: dst, B: *l.net, Columns: n, A: weights.Data, RowStep: weights.Stride, InnerStep: 1, Merge: merge})
		merge = kernel.Add
	}
}

// outputDelta returns the gradient at the net inputs of an output layer.
func (p *Pass) outputDelta(l *passLayer, n int, logits bool) *kernel.Matrix {
	switch {
	case logits:
		for _, r := range l.runs {
			if r.T() != 1 { // the logit is net/T
				p.kernels.Activate(kernel.Linear, 1/r.T(), l.errors.Slice(r.from, r.to).Data, nil)
			}
		}
		return &l.errors
	case l.softmax():
		p.kernels.SoftmaxGradient(l.delta, l.errors, l.output, n)
	default:
		p.kernels.Multiply(l.delta.Data, l.delta.Data, l.errors.Data)
	}
	return &l.delta
}

func (p *Pass) weightGradient(l *passLayer, delta *kernel.Matrix, n int, accumulate bool) {
	if delta.Rows <= kernel.Lanes/2 && n >= kernel.Lanes {
		withOnes := kernel.Matrix{Data: l.gradient.A, Rows: l.gradient.C.Rows, Stride: l.input.Stride}
		p.kernels.RowDots(l.gradient.C, withOnes, *delta, n, accumulate)
		return
	}
	p.transpose(l.transposed, *delta, n)
	l.gradient.B.Rows, l.gradient.Merge = n, kernel.Replace
	if accumulate {
		l.gradient.Merge = kernel.Add
	}
	p.product(&l.gradient)
}

// A Span is where one layer lies in [Pass.Parameters].
type Span struct {
	Nodes              int
	Start, Biases, End int
	First              bool      // it reads the network's inputs
	Gate               bool      // it is the gate
	Live               []float32 // from Start on, 1 for what may learn and 0 for the rest; nil: all may
}

// Spans describes the layers of the loaded network n. Masked weights may not
// learn, nor those into or out of an inactive node.
func (p *Pass) Spans(n *Network) []Span {
	spans := make([]Span, 0, len(p.layers))
	var below *Layer
	for from := range n.Layers() {
		l := &p.layers[len(spans)]
		span := Span{Start: l.offset, Biases: l.offset + len(l.weights.Data), End: l.end(), Nodes: from.Nodes(), Gate: from == n.Gate}
		span.First = &l.input.Data[0] == &p.input.Data[0]
		var activeInputs []bool
		if !span.First {
			activeInputs = below.Active
		}
		if from.Mask != nil || from.Active != nil || activeInputs != nil {
			span.Live = p.live(from, activeInputs)
		}
		spans, below = append(spans, span), from
	}
	return spans
}

func (p *Pass) live(l *Layer, activeInputs []bool) []float32 {
	live := p.arena.Matrix(l.Inputs+1, l.Nodes())
	for node := range l.Nodes() {
		if !l.IsActive(node) {
			continue
		}
		for input := range l.Inputs {
			if l.Connected(node, input) && (activeInputs == nil || activeInputs[input]) {
				live.Data[input*live.Stride+node] = 1
			}
		}
		live.Row(l.Inputs)[node] = 1
	}
	return live.Data
}
