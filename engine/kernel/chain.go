package kernel

// A Chain is layers that take one pattern at a time. With no batch to fill the
// vector lanes it puts the nodes there, and a whole pass is a single call.
// It holds scratch space, so it is for one goroutine at a time.
type Chain struct {
	links []link
}

// A Layer is what a [Chain] needs to know of one.
type Layer struct {
	Weights  Matrix // [input][node], with the biases as the last row and zeros as padding
	Nodes    int
	Function Function
	Gain     float32 // as in [Set.Activate]
	Softmax  bool    // follows the function
}

type link struct {
	Layer
	inputs int
	scaled bool      // Gain is not 1
	hidden bool      // there is a link above
	input  uintptr   //nolint:unused // where the assembly read this pattern's input
	gains  []float32 // Gain for each node and 0 after, which keeps errors out of the padding
	values []float32
	deltas []float32 // the slopes, and then the steps at the net inputs

	velocity, live Matrix // see [Chain.Steer]

	// The same as [node][input], kept up to date while learning.
	turned, turnedVelocity, turnedLive Matrix
}

// Reset removes every layer.
func (c *Chain) Reset() { c.links = c.links[:0] }

// Append puts l on top of c, with scratch space from a. It shares l's weights.
func (c *Chain) Append(a *Arena, l Layer, learning bool) {
	k := link{Layer: l, inputs: l.Weights.Rows - 1, scaled: l.Gain != 1, gains: a.Floats(l.Nodes), values: a.Floats(l.Nodes)}
	require(l.Weights.holds(l.Nodes) && k.inputs > 0 && (len(c.links) == 0 || k.inputs == c.top().Nodes))
	for node := range l.Nodes {
		k.gains[node] = l.Gain
	}
	if learning {
		k.deltas = a.Floats(l.Nodes)
	}
	if learning && len(c.links) > 0 {
		c.top().hidden = true
		k.turned = a.Matrix(l.Nodes, k.inputs)
	}
	c.links = append(c.links, k)
}

// Steer lets a layer of a learning chain gather momentum, and holds some of its
// weights still. Velocity keeps each weight's last step, and live is as in
// [Update]. Both are laid out like the weights.
func (c *Chain) Steer(a *Arena, layer int, velocity, live []float32) {
	l := &c.links[layer]
	if live == nil {
		live = a.Floats(len(l.Weights.Data))
		for i := range live {
			live[i] = 1
		}
	}
	l.velocity, l.live = Matrix{velocity, l.Weights.Rows, l.Weights.Stride}, Matrix{live, l.Weights.Rows, l.Weights.Stride}
	require(l.velocity.holds(l.Nodes) && l.live.holds(l.Nodes))
	if layer > 0 {
		l.turnedVelocity, l.turnedLive = a.Matrix(l.Nodes, l.inputs), a.Matrix(l.Nodes, l.inputs)
	}
}

func (c *Chain) top() *link { return &c.links[len(c.links)-1] }

type chainForward struct {
	links []link
	input []float32
}

// Forward returns c's outputs for one input. They last until c's next use.
func (s *Set) Forward(c *Chain, input []float32) []float32 {
	require(len(input) >= c.links[0].inputs)
	(&chainForward{c.links, input}).run(s)
	top := c.top()
	return top.values[:top.Nodes]
}

func (p *chainForward) portable() {
	input := p.input
	for i := range p.links {
		l := &p.links[i]
		values := l.values[:l.Nodes]
		copy(values, l.Weights.Row(l.inputs))
		for k, x := range input[:l.inputs] {
			addScaled(values, x, l.Weights.Row(k))
		}
		l.Function.apply(values, l.deltas, l.Gain)
		if l.Softmax {
			(&softmax{values, l.Nodes, 1, 1}).portable()
		}
		input = values
	}
}

type chainLearn struct {
	links           []link
	inputs, targets []float32
	rows            []int32
	rate, momentum  float32
	sum             float32
}

// Learn takes one step of gradient descent on half the squared error for each
// of the given rows of inputs and targets in turn, and returns the sum of the
// squared errors that it met. The chain must be learning, with no softmax.
// Momentum applies to the layers given to [Chain.Steer].
func (s *Set) Learn(c *Chain, inputs, targets []float32, rows []int32, rate, momentum float32) float32 {
	require(within(rows, min(len(inputs)/c.links[0].inputs, len(targets)/c.top().Nodes)))
	for i := range c.links {
		l := &c.links[i]
		require(l.deltas != nil && !l.Softmax)
		if i > 0 {
			s.Transpose(l.turned, l.Weights, l.inputs, l.Nodes)
		}
		if l.turnedVelocity.Data != nil {
			s.Transpose(l.turnedVelocity, l.velocity, l.inputs, l.Nodes)
			s.Transpose(l.turnedLive, l.live, l.inputs, l.Nodes)
		}
	}
	p := chainLearn{links: c.links, inputs: inputs, targets: targets, rows: rows, rate: rate, momentum: momentum}
	p.run(s)
	return p.sum
}

func (p *chainLearn) portable() {
	top := &p.links[len(p.links)-1]
	for _, row := range p.rows {
		input := p.inputs[int(row)*p.links[0].inputs:]
		(&chainForward{p.links, input}).portable()
		for node, target := range p.targets[int(row)*top.Nodes:][:top.Nodes] {
			miss := target - top.values[node]
			p.sum += miss * miss
			top.deltas[node] *= p.rate * miss
		}
		for i := len(p.links) - 1; i > 0; i-- {
			l, below := &p.links[i], &p.links[i-1]
			for k := range l.inputs {
				below.deltas[k] *= dot(l.deltas[:l.Nodes], l.Weights.Row(k))
			}
			l.learn(below.values, p.momentum)
		}
		p.links[0].learn(input, p.momentum)
	}
}

func (l *link) learn(input []float32, momentum float32) {
	for k, x := range input[:l.inputs] {
		l.step(k, x, momentum)
	}
	l.step(l.inputs, 1, momentum)
}

// step changes the weights from input k, whose value is x.
func (l *link) step(k int, x, momentum float32) {
	weights := l.Weights.Row(k)[:l.Nodes]
	if l.velocity.Data == nil {
		addScaled(weights, x, l.deltas)
		return
	}
	velocity, live := l.velocity.Row(k), l.live.Row(k)
	for i := range weights {
		velocity[i] = flushed(momentum*velocity[i] + x*l.deltas[i])
		weights[i] += live[i] * velocity[i]
	}
}

func addScaled(sums []float32, scale float32, values []float32) {
	for i, x := range values[:len(sums)] {
		sums[i] += scale * x
	}
}

func dot(a, b []float32) (sum float32) {
	for i, x := range b[:len(a)] {
		sum += a[i] * x
	}
	return sum
}
