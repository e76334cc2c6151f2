package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// An Output is a target column: its classes, its yes-or-no label, or how its numbers are scaled.
type Output struct {
	// The column's name.
	Name string `json:"name"`
	// The classes, in the order of the network's outputs.
	Classes []string `json:"classes,omitempty"`
	// Of two classes, the one that is looked for.
	Positive string `json:"positive,omitempty"`
	// The probability from which the positive class is answered. Without it, the likelier class is.
	Threshold float32 `json:"threshold,omitempty"`
	// For one of several yes-or-no targets: how no and yes are spelt. The output is the probability of yes.
	Labels []string `json:"labels,omitempty"`
	// A number's value is the network's output times deviation, plus mean.
	Mean float64 `json:"mean,omitempty"`
	// What one unit of the network's output is worth.
	Deviation float32 `json:"deviation,omitempty"`
	// For a number on a logarithmic scale: that value is asinh(number/unit).
	Unit float32 `json:"unit,omitempty"`
	// What a prediction on a logarithmic scale is multiplied by, to be right on average. Default 1.
	Smearing float32 `json:"smearing,omitempty"`
	// 1 if a prediction below 0 is raised to 0, and -1 if one above 0 is lowered to it.
	Sign int `json:"sign,omitempty"`
}

// OutputWidth returns how many network outputs all of outputs take.
func OutputWidth(outputs []Output) int {
	width := 0
	for i := range outputs {
		width += max(len(outputs[i].Classes), 1)
	}
	return width
}

// Numeric reports whether o is a number.
func (o *Output) Numeric() bool { return len(o.Classes) == 0 && len(o.Labels) == 0 }

// PositiveClass returns the place of the positive class among two: the second, if none is named.
func (o *Output) PositiveClass() int {
	if o.Positive == o.Classes[0] {
		return 0
	}
	return 1
}

// Decide returns the place of the class that o predicts, given the probability of each.
func Decide[T float32 | float64](o *Output, probabilities []T) int {
	if o.Threshold == 0 {
		return max(slices.Index(probabilities, slices.Max(probabilities)), 0)
	}
	if positive := o.PositiveClass(); float32(probabilities[positive]) >= o.Threshold {
		return positive
	}
	return 1 - o.PositiveClass()
}

// transform returns a number on o's scale, before it is standardised. The inverse
// hyperbolic sine is a logarithm that is also defined at 0 and below.
func (o *Output) transform(number float64) float64 {
	if o.Unit == 0 {
		return number
	}
	return math.Asinh(number / float64(o.Unit))
}

// Target returns the number that an encoded target stands for.
func (o *Output) Target(encoded float32) float64 {
	v := float64(encoded)*float64(o.Deviation) + o.Mean
	if o.Unit == 0 {
		return v
	}
	return float64(o.Unit) * math.Sinh(v)
}

// Prediction returns the number that a network's output predicts.
func (o *Output) Prediction(output float32) float64 {
	v := o.Target(output) * float64(cmp.Or(o.Smearing, 1))
	if v*float64(o.Sign) < 0 {
		return 0
	}
	return v
}

// Validate reports whether o can be decoded. Its error starts with the field at fault.
func (o *Output) Validate() error {
	switch {
	case o.Name == "":
		return errors.New("name must be the name of a column")
	case len(o.Classes) == 1:
		return errors.New("classes must list at least two classes")
	case len(o.Labels) > 0 && (len(o.Labels) != 2 || o.Labels[0] == o.Labels[1] || len(o.Classes) > 0):
		return errors.New("labels must be the two spellings of no and yes, in place of classes")
	case !o.Numeric() && (o.Mean != 0 || o.Deviation != 0 || o.Unit != 0 || o.Sign != 0):
		return errors.New("classes and labels take the place of mean, deviation, unit and sign; give one or the other")
	case o.Numeric() && (o.Deviation <= 0 || !allFinite(float32(o.Mean), o.Deviation)):
		return errors.New("deviation must be above 0 and, like mean, finite; or give classes")
	case o.Unit < 0 || o.Smearing < 0 || o.Unit == 0 && o.Smearing != 0 || !allFinite(o.Unit*o.Smearing):
		return errors.New("unit must be above 0, as must smearing, which needs it; or leave them out")
	case o.Sign < -1 || o.Sign > 1:
		return fmt.Errorf("sign must be 1 or -1, or left out; got %d", o.Sign)
	case o.Positive != "" && (len(o.Classes) != 2 || !slices.Contains(o.Classes, o.Positive)):
		return fmt.Errorf("positive must be one of two classes; got %.80q", o.Positive)
	case o.Threshold < 0 || o.Threshold > 1 || o.Threshold != 0 && o.Positive == "":
		return fmt.Errorf("threshold must be a probability of the class that positive names; got %g", o.Threshold)
	}
	if err := allDiffer(o.Classes); err != nil {
		return fmt.Errorf("classes %w", err)
	}
	return nil
}
