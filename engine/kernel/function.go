package kernel

import "math"

// A Function is a node function that the kernels compute.
type Function int

// The node functions. Step has no derivative, and is given the slope 1.
const (
	Linear Function = iota
	ReLU
	Sigmoid
	Tanh
	SiLU
	Step
)

// expLimit bounds the exponential's argument, at about 1e±20. Node functions
// are flat by then, and products of their outputs stay clear of denormals.
const expLimit = 46

type activation struct {
	values, slopes []float32
	function       Function
	gain           float32
}

// Activate replaces each value x by f(gain·x), and writes the derivative with
// respect to x into slopes, unless that is nil. The values are whole vectors.
func (s *Set) Activate(f Function, gain float32, values, slopes []float32) {
	require(whole(values) && (slopes == nil || len(slopes) >= len(values)))
	(&activation{values, slopes, f, gain}).run(s)
}

func whole(values []float32) bool { return len(values) > 0 && len(values)%Lanes == 0 }

func (p *activation) portable() { p.function.apply(p.values, p.slopes, p.gain) }

func (f Function) apply(values, slopes []float32, gain float32) {
	for i, x := range values {
		x *= gain
		y, slope := x, float32(1)
		switch f {
		case ReLU:
			y, slope = max(x, 0), positive(x)
		case Sigmoid:
			y = 1 / (1 + exp(-x))
			slope = y - y*y
		case Tanh:
			y = 1 - 2/(1+exp(2*x))
			slope = 1 - y*y
		case SiLU:
			s := 1 / (1 + exp(-x))
			y = max(x, -expLimit) * s
			slope = s + y*(1-s)
		case Step:
			y = positive(x)
		}
		values[i] = y
		if slopes != nil {
			slopes[i] = gain * slope
		}
	}
}

func positive(x float32) float32 {
	if x > 0 {
		return 1
	}
	return 0
}

func sign(x float32) float32 { return positive(x) - positive(-x) }

// exp is the approximation that the assembly uses, which gen explains. It is
// several times as fast as math.Exp.
func exp(x float32) float32 {
	const b, c, rounder = 8.677606, 25.038427, 3<<22 + 127
	if x < -expLimit {
		x = -expLimit
	} else if x > expLimit {
		x = expLimit
	}
	rounded := float32(x*math.Log2E + rounder)
	r := float32(float64(x)*math.Log2E - float64(rounded-rounder))
	even, odd := r*r+c, b*r
	return math.Float32frombits(math.Float32bits(rounded)<<23) * (even + odd) / (even - odd)
}
