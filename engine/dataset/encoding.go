package dataset

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"
)

// An Encoding is a way to turn a column of numbers into network inputs.
type Encoding string

// The encodings of numbers.
const (
	Standard Encoding = "standard" // mean 0, deviation 1
	Robust   Encoding = "robust"   // by median and quartiles, with a smooth clip
	Rank     Encoding = "rank"     // by place among the fitted values
	Bins4    Encoding = "bins4"    // robust, and a ramp over each of 4 quantile bins
	Bins16   Encoding = "bins16"
	Bins64   Encoding = "bins64"
	Cuts     Encoding = "cuts" // robust, and a step wherever a tree splits the column
)

// Validate reports whether e is one of the encodings. Its error reads on from
// the name of the field that holds e.
func (e Encoding) Validate() error {
	switch e {
	case Standard, Robust, Rank, Bins4, Bins16, Bins64, Cuts:
		return nil
	}
	return fmt.Errorf("must be standard, robust, rank, bins4, bins16, bins64 or cuts; got %q", e)
}

// Bins returns the most ramps that e adds to a number.
func (e Encoding) Bins() int {
	switch e {
	case Bins4:
		return 4
	case Bins16, Cuts:
		return 16
	case Bins64:
		return 64
	}
	return 0
}

// An Input is a column of a table and the features that a network reads from it.
type Input struct {
	// The column's name.
	Name string `json:"name"`
	// The column's type: number, category, date or time.
	Type Type `json:"type"`
	// The categories it knows. Any other turns all of its features off.
	Categories []string `json:"categories,omitempty"`
	// A date counts as the days since this moment.
	Origin time.Time `json:"origin,omitzero"`
	// Taken from each number first, where single precision would otherwise blur them.
	Offset float64 `json:"offset,omitempty"`
	// How the table spelt its cells, so that further rows are read alike.
	Format Format `json:"format,omitzero"`
	// The rows that are read together, and the summary of them that this input is, if any.
	Window Window `json:"window,omitzero"`
	// The encoding that chose a number's features.
	Encoding Encoding `json:"encoding,omitempty"`
	// What stands in for a missing number or date.
	Fill float32 `json:"fill,omitempty"`
	// The network inputs that come from this column, in order.
	Features []Feature `json:"features"`
}

// Width returns how many network inputs come from in.
func (in *Input) Width() int { return len(in.Features) }

// Width returns how many network inputs come from all of inputs.
func Width(inputs []Input) int {
	width := 0
	for i := range inputs {
		width += inputs[i].Width()
	}
	return width
}

// Parameters returns how many figures of inputs are learned.
func Parameters(inputs []Input) (count int) {
	for i := range inputs {
		for j := range inputs[i].Features {
			count += inputs[i].Features[j].Parameters()
		}
	}
	return count
}

// Validate reports whether in can be encoded. Its error starts with the field at fault.
func (in *Input) Validate() error {
	switch {
	case in.Name == "":
		return errors.New("name must be the name of a column")
	case in.Type != Number && in.Type != Category && in.Type != Date && in.Type != Time:
		return fmt.Errorf("type must be number, category, date or time; got %q", in.Type)
	case in.Type != Category && len(in.Categories) > 0:
		return fmt.Errorf("categories belong to a category, not a %s; leave them out", in.Type)
	case in.Type == Category && in.Fill != 0:
		return errors.New("fill belongs to a number or a date; leave it out")
	case in.Type != Date && !in.Origin.IsZero():
		return fmt.Errorf("origin belongs to a date, not a %s; leave it out", in.Type)
	case in.Type != Number && in.Offset != 0:
		return fmt.Errorf("offset belongs to a number, not a %s; leave it out", in.Type)
	case !allFinite(in.Fill, float32(in.Offset), in.Format.Mark):
		return errors.New("fill and offset must be finite")
	case !slices.Contains([]string{"", "point", "comma"}, in.Format.Decimal):
		return fmt.Errorf("format.decimal must be point or comma; got %q", in.Format.Decimal)
	case !slices.Contains([]string{"", "dmy", "mdy"}, in.Format.Dates):
		return fmt.Errorf("format.dates must be dmy or mdy; got %q", in.Format.Dates)
	case !slices.Contains([]string{"", "clock", "h:mm", "m:ss"}, in.Format.Time):
		return fmt.Errorf("format.time must be clock, h:mm or m:ss; got %q", in.Format.Time)
	case len(in.Features) == 0:
		return errors.New("features must list at least one feature")
	}
	if err := in.Window.validate(in); err != nil {
		return fmt.Errorf("window.%w", err)
	}
	if in.Encoding != "" {
		if err := in.Encoding.Validate(); err != nil {
			return fmt.Errorf("encoding %w", err)
		}
	}
	if err := allDiffer(in.Categories); err != nil {
		return fmt.Errorf("categories %w", err)
	}
	taken := make([]bool, len(in.Categories))
	for i, f := range in.Features {
		if err := f.validate(in); err != nil {
			return fmt.Errorf("features[%d].%w", i, err)
		}
		if f.Kind == Equals {
			if taken[f.Index] {
				return fmt.Errorf("features[%d].index %d already has a feature", i, f.Index)
			}
			taken[f.Index] = true
		}
	}
	return nil
}

func allDiffer(labels []string) error {
	seen := make(map[string]bool, len(labels))
	for _, label := range labels {
		if seen[label] {
			return fmt.Errorf("must all differ; %q is there twice", label)
		}
		seen[label] = true
	}
	return nil
}

func allFinite(values ...float32) bool {
	for _, v := range values {
		if !(math.Abs(float64(v)) <= math.MaxFloat32) {
			return false
		}
	}
	return true
}
