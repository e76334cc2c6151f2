package dataset

import (
	"errors"
	"fmt"
)

// An Output is a target column: its classes, or how its numbers are scaled.
type Output struct {
	// The column's name.
	Name string `json:"name"`
	// The classes, in the order of the network's outputs.
	Classes []string `json:"classes,omitempty"`
	// A number's value is the network's output times deviation, plus mean.
	Mean float64 `json:"mean,omitempty"`
	// What one unit of the network's output is worth.
	Deviation float32 `json:"deviation,omitempty"`
}

// OutputWidth returns how many network outputs all of outputs take.
func OutputWidth(outputs []Output) int {
	width := 0
	for i := range outputs {
		width += max(len(outputs[i].Classes), 1)
	}
	return width
}

// Validate reports whether o can be decoded. Its error starts with the field at fault.
func (o *Output) Validate() error {
	switch {
	case o.Name == "":
		return errors.New("name must be the name of a column")
	case len(o.Classes) == 1:
		return errors.New("classes must list at least two classes")
	case len(o.Classes) > 0 && (o.Mean != 0 || o.Deviation != 0):
		return errors.New("classes take the place of mean and deviation; give one or the other")
	case len(o.Classes) == 0 && (o.Deviation <= 0 || !allFinite(float32(o.Mean), o.Deviation)):
		return errors.New("deviation must be above 0 and, like mean, finite; or give classes")
	}
	if err := allDiffer(o.Classes); err != nil {
		return fmt.Errorf("classes %w", err)
	}
	return nil
}
