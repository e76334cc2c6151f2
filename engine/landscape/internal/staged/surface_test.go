package staged_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/landscape/internal/staged"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// The error of the line y = weight·x + bias on two points, for three weights and two biases.
func Example() {
	line := func(weight, bias float32) *nn.Network {
		l := nn.NewLayer(nil, 1, 1, nn.Function{Activation: nn.Linear}, 0)
		l.Weights[0], l.Biases[0] = weight, bias
		return nn.Plain(l)
	}
	data := dataset.Patterns{Inputs: 1, Outputs: 1, X: []float32{0, 1}, Y: []float32{1, 3}}
	s := staged.New(kernel.Best(), line(0, 0), line(1, 0), line(0, 1), 2, func(_, _ int) dataset.Patterns { return data })

	errors := make([]float64, 6)
	err := s.Grid(context.Background(), 0, []float64{1, 2, 3}, []float64{0, 1}, errors)
	fmt.Println(errors, err)
	// Output: [5 2 1 1 0 1] <nil>
}

// A plane is the origin, the change per x and the change per y, and the data.
type plane struct {
	networks [3]*nn.Network
	data     dataset.Patterns
}

func newPlane(rng *rand.Rand, n *nn.Network, rows int) plane {
	p := plane{networks: [3]*nn.Network{n, n.Clone(), n.Clone()}}
	for _, along := range p.networks[1:] {
		for l := range along.Layers() {
			clear(l.Weights)
			clear(l.Biases)
		}
	}
	noise := func(n int) []float32 { return nn.NewLayer(rng, n, 1, nn.Function{}, 1).Weights }
	p.data = dataset.Patterns{Inputs: n.Inputs(), Outputs: n.Outputs(), X: noise(rows * n.Inputs()), Y: noise(rows * n.Outputs())}
	return p
}

func (p plane) surface(k *kernel.Set) *staged.Surface {
	d := p.data
	return staged.New(k, p.networks[0], p.networks[1], p.networks[2], d.Len(), func(from, to int) dataset.Patterns {
		return dataset.Patterns{Inputs: d.Inputs, Outputs: d.Outputs, X: d.X[from*d.Inputs : to*d.Inputs], Y: d.Y[from*d.Outputs : to*d.Outputs]}
	})
}

// oracle is the squared error at x, y by a whole forward pass in float64.
func (p plane) oracle(x, y float64) (sum float64) {
	var layers [3][]*nn.Layer
	for i, n := range p.networks {
		layers[i] = slices.Collect(n.Layers())
	}
	forward := func(index int, in []float64) []float64 {
		l, dx, dy := layers[0][index], layers[1][index], layers[2][index]
		out, total := make([]float64, l.Nodes()), 0.0
		for j := range out {
			net := float64(l.Biases[j]) + x*float64(dx.Biases[j]) + y*float64(dy.Biases[j])
			for i, v := range in {
				net += v * (float64(l.Row(j)[i]) + x*float64(dx.Row(j)[i]) + y*float64(dy.Row(j)[i]))
			}
			if l.IsActive(j) {
				out[j] = activate(l.Functions[j], net)
			}
			total += out[j]
		}
		for j := range out {
			if l.Functions[j].Activation == nn.Softmax && l.IsActive(j) {
				out[j] /= total
			}
		}
		return out
	}
	for row := range p.data.Len() {
		var in []float64
		for _, v := range p.data.Input(row) {
			in = append(in, float64(v))
		}
		gates, outputs, index := []float64{1}, make([]float64, p.data.Outputs), 0
		if p.networks[0].Gate != nil {
			gates = forward(len(layers[0])-1, in)
		}
		for e, expert := range p.networks[0].Experts {
			values := in
			for range expert {
				values, index = forward(index, values), index+1
			}
			for o, v := range values {
				outputs[o] += gates[e] * v
			}
		}
		for o, target := range p.data.Target(row) {
			sum += math.Pow(outputs[o]-float64(target), 2)
		}
	}
	return sum
}

func activate(f nn.Function, net float64) float64 {
	switch {
	case f.Custom != nil:
		return float64(f.Custom.At(float32(net)))
	case f.Activation == nn.Sigmoid:
		return 1 / (1 + math.Exp(-net/float64(f.T())))
	case f.Activation == nn.Tanh:
		return math.Tanh(net)
	case f.Activation == nn.ReLU:
		return max(net, 0)
	case f.Activation == nn.SiLU:
		return net / (1 + math.Exp(-net))
	case f.Activation == nn.Step:
		return max(math.Copysign(1, net), 0)
	case f.Activation == nn.Softmax:
		return math.Exp(net)
	}
	return net
}

var (
	linear    = nn.Function{Activation: nn.Linear}
	tanh      = nn.Function{Activation: nn.Tanh}
	softmax   = nn.Function{Activation: nn.Softmax}
	functions = []nn.Function{
		linear, tanh, {Activation: nn.Sigmoid}, {Activation: nn.Sigmoid, Temperature: 0.5}, {Activation: nn.ReLU},
		{Activation: nn.SiLU}, {Activation: nn.Step}, {Custom: &nn.Custom{At: func(v float32) float32 { return v / (1 + v*v) }}},
	}
)

func randomLayer(rng *rand.Rand, inputs, nodes int, f nn.Function) nn.Layer {
	l := nn.NewLayer(rng, inputs, nodes, f, 1)
	if rng.IntN(3) == 0 {
		for i := range l.Weights {
			l.Weights[i] *= float32(rng.IntN(2))
		}
	}
	if rng.IntN(4) == 0 {
		l.Active = slices.Repeat([]bool{true}, nodes)
		l.Active[rng.IntN(nodes)] = false
	}
	if f != softmax && rng.IntN(3) == 0 {
		l.Functions[rng.IntN(nodes)] = functions[rng.IntN(len(functions))]
	}
	return l
}

func randomPlane(rng *rand.Rand) plane {
	inputs, outputs, n := 1+rng.IntN(5), 1+rng.IntN(3), new(nn.Network)
	for range 1 + rng.IntN(2)*rng.IntN(3) {
		var stack nn.Stack
		width := inputs
		for range rng.IntN(3) {
			stack = append(stack, randomLayer(rng, width, 1+rng.IntN(6), functions[rng.IntN(len(functions))]))
			width = stack.Outputs()
		}
		top := []nn.Function{linear, linear, tanh, softmax}[rng.IntN(4)]
		n.Experts = append(n.Experts, append(stack, randomLayer(rng, width, outputs, top)))
	}
	if len(n.Experts) > 1 {
		n.Gate = new(nn.NewLayer(rng, inputs, len(n.Experts), softmax, 1))
	}
	p := newPlane(rng, n, []int{1, 5, 70, 1100}[rng.IntN(4)])
	for _, along := range p.networks[1:] {
		var all []*float32
		for l := range along.Layers() {
			for _, values := range [][]float32{l.Weights, l.Biases} {
				for i := range values {
					all = append(all, &values[i])
				}
			}
		}
		for range []int{0, 1, 1, 1, 1, 2, 3, 3 * len(all)}[rng.IntN(8)] {
			*all[rng.IntN(len(all))] = rng.Float32()
		}
	}
	return p
}

// check compares both ways of asking, on every kernel, with the oracle.
func check(t *testing.T, name string, p plane, xs, ys []float64) {
	t.Helper()
	var places [][2]float64
	var want []float64
	for _, y := range ys {
		for _, x := range xs {
			places, want = append(places, [2]float64{x, y}), append(want, p.oracle(x, y))
		}
	}
	for _, k := range kernel.Available() {
		s := p.surface(k)
		s.CacheOneChunk()
		for way, compute := range map[string]func(int, []float64) error{
			"grid":   func(part int, sums []float64) error { return s.Grid(t.Context(), part, xs, ys, sums) },
			"points": func(part int, sums []float64) error { return s.Points(t.Context(), part, places, sums) },
		} {
			got, sums := make([]float64, len(want)), make([]float64, len(want))
			for part := range s.Parts() {
				if err := compute(part, sums); err != nil {
					t.Fatal(err)
				}
				for i := range got {
					got[i] += sums[i]
				}
			}
			for i := range want {
				const rounding = 1e-6 // of an output, which a lone miss near 0 cannot average out
				if !(math.Abs(got[i]-want[i]) <= 1e-5*want[i]+rounding*math.Sqrt(want[i])) {
					t.Fatalf("%s, %s on %s: the error at %v is %g, want %g", name, way, k.Name, places[i], got[i], want[i])
				}
			}
		}
	}
}

func TestRandomPlanesMatchTheOracle(t *testing.T) {
	for seed := range uint64(400) {
		check(t, fmt.Sprint("seed ", seed), randomPlane(random.New(seed)), []float64{-1.1, 0.2, 0.9}, []float64{-0.7, 0.3, 1.2})
	}
}

// Two weights on all but the same input make a deep valley, where a product's terms cancel.
func TestAValleyKeepsItsDigits(t *testing.T) {
	rng := random.New(1)
	p := newPlane(rng, nn.Plain(nn.NewLayer(nil, 2, 1, linear, 0)), 2000)
	p.networks[1].Experts[0][0].Weights[0], p.networks[2].Experts[0][0].Weights[1] = 1, 1
	for row := range p.data.Len() {
		in := p.data.Input(row)
		in[1], p.data.Y[row] = in[0]+0.01*in[1], 0.01*p.data.Y[row]
	}
	check(t, "valley", p, []float64{-4, -2, 0, 2, 4}, []float64{-4, -2, 0, 2, 4})
}
