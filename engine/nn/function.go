package nn

import (
	"errors"
	"fmt"
	"math"
)

// An Activation names a node function.
type Activation string

// The node functions. Softmax is for a whole output layer, or the gate.
const (
	Sigmoid Activation = "sigmoid"
	Tanh    Activation = "tanh"
	ReLU    Activation = "relu"
	SiLU    Activation = "silu"
	Linear  Activation = "linear"
	Step    Activation = "step"
	Softmax Activation = "softmax"
)

// Validate reports whether a is one of the node functions. Its error reads on
// from the name of the field that holds a.
func (a Activation) Validate() error {
	switch a {
	case Sigmoid, Tanh, ReLU, SiLU, Linear, Step, Softmax:
		return nil
	}
	return fmt.Errorf("must be sigmoid, tanh, relu, silu, linear, step or, for outputs, softmax; got %q", a)
}

// A Function turns a node's net input into its output. Functions are comparable.
type Function struct {
	Activation Activation
	// Temperature is T in the sigmoid 1/(1+exp(-net/T)); 0 means 1.
	Temperature float32
	// Custom, if set, takes the place of Activation.
	Custom *Custom
}

// NewFunction returns the function a, at the given temperature if it is the sigmoid.
func NewFunction(a Activation, temperature float32) Function {
	if a != Sigmoid || temperature == 1 {
		temperature = 0
	}
	return Function{Activation: a, Temperature: temperature}
}

// A Custom is a node function supplied by the program. It runs one value at a
// time, and a network that holds one cannot be stored or exported.
type Custom struct {
	At func(net float32) float32
	// Slope is the derivative of At. If nil, errors pass through the node
	// unscaled, as in the perceptron rule.
	Slope func(net float32) float32
}

// The range of a sigmoid's temperature.
const (
	MinTemperature = 1e-6
	maxTemperature = 1e6
)

// ValidateTemperature reports whether a sigmoid can have temperature t. Its
// error reads on from the name of the field that holds t.
func ValidateTemperature(t float32) error {
	if !(t >= MinTemperature && t <= maxTemperature) {
		return fmt.Errorf("must be from %g to %g; got %g", MinTemperature, maxTemperature, t)
	}
	return nil
}

// T returns the temperature in effect.
func (f Function) T() float32 {
	if f.Temperature == 0 {
		return 1
	}
	return f.Temperature
}

func (f Function) validate() error {
	if f.Custom != nil {
		if f.Custom.At == nil {
			return errors.New("custom function needs At")
		}
		return nil
	}
	if err := f.Activation.Validate(); err != nil {
		return fmt.Errorf("activation %w", err)
	}
	if err := ValidateTemperature(f.T()); err != nil {
		return fmt.Errorf("temperature %w", err)
	}
	if f.T() != 1 && f.Activation != Sigmoid {
		return fmt.Errorf("temperature applies to sigmoid nodes only, not %s; leave it out", f.Activation)
	}
	return nil
}

// tangent returns the line that stands in for f when its layer is removed:
// its value and slope at 0, with slope 1 where it has none.
func (f Function) tangent() (value, slope float64) {
	switch {
	case f.Custom != nil && f.Custom.Slope != nil:
		return float64(f.Custom.At(0)), float64(f.Custom.Slope(0))
	case f.Custom != nil:
		return float64(f.Custom.At(0)), 1
	case f.Activation == Sigmoid:
		return 0.5, 0.25 / float64(f.T())
	case f.Activation == SiLU:
		return 0, 0.5
	}
	return 0, 1
}

func (f Function) isSoftmax() bool { return f.Custom == nil && f.Activation == Softmax }

func (f Function) neverNegative() bool {
	return f.Custom == nil && (f.Activation == Sigmoid || f.Activation == ReLU || f.Activation == Step)
}

func finite(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 }
