package landscape

import (
	"fmt"
	"math"
	"strings"
)

// MaxPoints is the most points that a grid may have.
const MaxPoints = 1 << 24

// Random is the direction of an axis that moves every weight at once.
const Random = "random"

const (
	defaultSteps = 101
	// maxValue keeps the ends of a range, and its width, finite in float32.
	maxValue = 1e30
)

// Options are the "landscape" section of a spec. Weights are named w1, w2, …
// and biases b1, b2, …, in order of layer, node and input.
type Options struct {
	// The first axis. With neither axis given, a network is crossed in two random directions.
	X *Axis `json:"x" extensions:"x-nullable"`
	// The second axis. Without it the landscape is a curve.
	Y *Axis `json:"y" extensions:"x-nullable"`
	// Values for weights, by name, in place of the network's own. No axis moves them.
	Fixed map[string]float64 `json:"fixed" extensions:"x-nullable"`
	// A formula in x and y to map, in place of data and a network.
	Expression *string `json:"expression" extensions:"x-nullable"`
	// Where gradient descent starts: [x], or [x, y]. By default where the network is, or in the middle.
	DescentFrom []float64 `json:"descent_from" extensions:"x-nullable"`
}

// An Axis says what changes along one side of a landscape, and how far.
type Axis struct {
	// The weights and biases that all take the axis's value.
	Weights []string `json:"weights" extensions:"x-nullable"`
	// In place of weights: every node moves in a random direction, by the axis's value times the length of its weights.
	Direction *string `json:"direction" enums:"random" extensions:"x-nullable"`
	// The lowest and the highest value. By default it is centred on the network.
	Range []float64 `json:"range" extensions:"x-nullable"`
	// How many evenly spaced values, both ends included. By default 101.
	Steps *int `json:"steps" extensions:"x-nullable"`
}

// axisNames are the axes as the spec and formulas call them.
var axisNames = [2]string{"x", "y"}

// axes returns the one or two axes of resolved options.
func (o *Options) axes() []*Axis {
	if o.Y == nil {
		return []*Axis{o.X}
	}
	return []*Axis{o.X, o.Y}
}

// clone returns a copy whose axes can be resolved without changing o's.
func (o Options) clone() Options {
	for _, axis := range []**Axis{&o.X, &o.Y} {
		if *axis != nil {
			*axis = new(**axis)
		}
	}
	return o
}

// points returns the size of the grid of resolved options.
func (o *Options) points() int {
	n := 1
	for _, a := range o.axes() {
		n *= *a.Steps
	}
	return n
}

// resolveGrid checks ranges, steps and the start of descent. What is unset
// follows from the network's own place on each axis, home, and the default range around it, reach.
func (o *Options) resolveGrid(home, reach [2]float64) error {
	axes := o.axes()
	for i, a := range axes {
		if err := a.resolve("landscape."+axisNames[i], home[i], reach[i]); err != nil {
			return err
		}
	}
	if n := o.points(); n > MaxPoints {
		return fmt.Errorf("landscape.x.steps times landscape.y.steps may be at most %d; got %d", MaxPoints, n)
	}
	if o.DescentFrom == nil {
		for i, a := range axes {
			if !a.holds(home[i]) {
				home[i] = (a.Range[0] + a.Range[1]) / 2
			}
			o.DescentFrom = append(o.DescentFrom, home[i])
		}
	}
	if len(o.DescentFrom) != len(axes) {
		return fmt.Errorf("landscape.descent_from must have one value for each axis, so %d; got %v", len(axes), o.DescentFrom)
	}
	for i, a := range axes {
		if !a.holds(o.DescentFrom[i]) {
			return fmt.Errorf("landscape.descent_from[%d] must lie in landscape.%s.range, %v; got %v", i, axisNames[i], a.Range, o.DescentFrom[i])
		}
	}
	return nil
}

func (a *Axis) resolve(field string, home, reach float64) error {
	if a.Range == nil {
		a.Range = []float64{home - reach, home + reach}
	}
	if a.Steps == nil {
		a.Steps = new(defaultSteps)
	}
	switch {
	case len(a.Range) != 2 || !(a.Range[0] < a.Range[1]):
		return fmt.Errorf("%s.range must be [low, high] with low below high; got %v", field, a.Range)
	case max(math.Abs(a.Range[0]), math.Abs(a.Range[1])) > maxValue:
		return fmt.Errorf("%s.range must lie within ±%g; got %v", field, maxValue, a.Range)
	case *a.Steps < 2 || *a.Steps > MaxPoints:
		return fmt.Errorf("%s.steps must be from 2 to %d; got %d", field, MaxPoints, *a.Steps)
	}
	return nil
}

func (a *Axis) holds(v float64) bool { return a.Range[0] <= v && v <= a.Range[1] }

// values returns the axis's steps. Weighting the ends, unlike adding up
// strides, lands exactly on round values such as 0.2 and on the middle.
func (a *Axis) values() []float64 {
	values := make([]float64, *a.Steps)
	low, high, last := a.Range[0], a.Range[1], len(values)-1
	for i := range values {
		values[i] = (float64(low*float64(last-i)) + float64(high*float64(i))) / float64(last)
	}
	values[0], values[last] = low, high
	return values
}

// label says in a few words what the axis called name moves.
func (a *Axis) label(name string) string {
	const most = 6
	switch {
	case a.Direction != nil:
		return name + " (random direction)"
	case len(a.Weights) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(a.Weights[:most], " = "), len(a.Weights)-most)
	case len(a.Weights) > 0:
		return strings.Join(a.Weights, " = ")
	}
	return name
}
