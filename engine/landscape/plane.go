package landscape

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// A plane is the networks that a landscape runs through. Each weight and bias is
//
//	origin + x·along[0] + y·along[1]
type plane struct {
	origin *nn.Network
	along  [2]*nn.Network
	home   [2]float64 // where the given network lies; for tied weights, their mean
}

// The addresses of the random streams under a job's seed.
const (
	networkStream = iota
	directionStream
	searchStream
)

// newPlane lays the axes and fixed values of o through n, which it leaves unchanged.
func newPlane(n *nn.Network, o *Options, seed uint64) (*plane, error) {
	p := &plane{origin: n.Clone(), along: [2]*nn.Network{zeroed(n), zeroed(n)}}
	named := map[parameter]string{} // the field that names each
	claim := func(field, name string) (parameter, error) {
		at, err := find(n, name)
		if err != nil {
			return at, fmt.Errorf("%s %w", field, err)
		}
		if other, ok := named[at]; ok {
			return at, fmt.Errorf("%s names %s, which is in %s already; name each weight once", field, name, other)
		}
		named[at] = field
		return at, nil
	}

	origin := layersOf(p.origin)
	for i, a := range o.axes() {
		along := layersOf(p.along[i])
		for _, name := range a.Weights {
			at, err := claim("landscape."+axisNames[i]+".weights", name)
			if err != nil {
				return nil, err
			}
			p.home[i] += float64(*at.in(origin)) / float64(len(a.Weights))
			*at.in(origin), *at.in(along) = 0, 1
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Fixed)) {
		at, err := claim("landscape.fixed", name)
		if err != nil {
			return nil, err
		}
		if !(math.Abs(o.Fixed[name]) <= maxValue) {
			return nil, fmt.Errorf("landscape.fixed.%s must lie within ±%g; got %g", name, maxValue, o.Fixed[name])
		}
		*at.in(origin) = float32(o.Fixed[name])
	}
	for i, a := range o.axes() {
		if a.Direction != nil {
			randomDirection(random.New(seed, directionStream, uint64(i)), origin, layersOf(p.along[i]), named)
		}
	}
	return p, nil
}

// randomDirection gives each node of along a random direction as long as its weights and
// bias are in origin, or of length 1 if they are all 0. Named ones stay put. See
// Li, Xu, Taylor, Studer and Goldstein, "Visualizing the loss landscape of neural nets" (2018).
func randomDirection(rng *rand.Rand, origin, along []*nn.Layer, named map[parameter]string) {
	var moved []*float32
	for layer, l := range origin {
		for node := range l.Nodes() {
			var want, have float64 // squared lengths
			moved = moved[:0]
			for input := bias; input < l.Inputs && l.IsActive(node); input++ {
				at := parameter{layer, node, input}
				if _, held := named[at]; held || input != bias && !l.Connected(node, input) {
					continue
				}
				weight, step := float64(*at.in(origin)), rng.NormFloat64()
				want += weight * weight
				have += step * step
				*at.in(along) = float32(step)
				moved = append(moved, at.in(along))
			}
			scale := float32(math.Sqrt(cmp.Or(want, 1) / have))
			for _, step := range moved {
				*step *= scale
			}
		}
	}
}

// at returns the network at a point of the plane.
func (p *plane) at(point place) *nn.Network {
	n := p.origin.Clone()
	xs, ys := layersOf(p.along[0]), layersOf(p.along[1])
	for i, l := range layersOf(n) {
		blend(l.Weights, l.Weights, xs[i].Weights, ys[i].Weights, point)
		blend(l.Biases, l.Biases, xs[i].Biases, ys[i].Biases, point)
	}
	return n
}

// blend sets dst to origin + x·alongX + y·alongY.
func blend(dst, origin, alongX, alongY []float32, at place) {
	x, y := float32(at[0]), float32(at[1])
	for i := range dst {
		dst[i] = origin[i] + x*alongX[i] + y*alongY[i]
	}
}

func layersOf(n *nn.Network) []*nn.Layer { return slices.Collect(n.Layers()) }

func zeroed(n *nn.Network) *nn.Network {
	n = n.Clone()
	for l := range n.Layers() {
		clear(l.Weights)
		clear(l.Biases)
	}
	return n
}

// A parameter is the place of one weight or bias.
type parameter struct{ layer, node, input int }

// bias stands for the input of a parameter that is a bias.
const bias = -1

func (p parameter) in(layers []*nn.Layer) *float32 {
	if p.input == bias {
		return &layers[p.layer].Biases[p.node]
	}
	return &layers[p.layer].Row(p.node)[p.input]
}

// find returns the parameter called name, such as w3. Masked weights keep
// their numbers, so that pruning renames nothing.
func find(n *nn.Network, name string) (parameter, error) {
	var kind byte
	var number, weights, biases int
	if len(name) > 1 && name[1] >= '1' && name[1] <= '9' {
		kind = name[0]
		number, _ = strconv.Atoi(name[1:]) // on failure it is out of range, which is reported below
	}
	for i, l := range layersOf(n) {
		w, b := number-1-weights, number-1-biases
		weights, biases = weights+len(l.Weights), biases+l.Nodes()
		var at parameter
		switch {
		case kind == 'w' && w >= 0 && w < len(l.Weights):
			at = parameter{i, w / l.Inputs, w % l.Inputs}
		case kind == 'b' && b >= 0 && b < l.Nodes():
			at = parameter{i, b, bias}
		default:
			continue
		}
		if at.input != bias && !l.Connected(at.node, at.input) {
			return at, fmt.Errorf("names %s, a connection that is masked; choose another, or add the connection first", name)
		}
		if !l.IsActive(at.node) {
			return at, fmt.Errorf("names %s, whose node is inactive; choose another, or activate the node first", name)
		}
		return at, nil
	}
	return parameter{}, fmt.Errorf("names %.40q; this network has weights w1 to w%d and biases b1 to b%d", name, weights, biases)
}
