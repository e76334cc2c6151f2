package dataset

import (
	"errors"
	"fmt"
	"math"
)

// Patterns are rows of inputs, each with the outputs that it should give.
type Patterns struct {
	Inputs, Outputs int
	X, Y            []float32 // row-major
	Rows            []int32   // the rows in use, in order; nil means all
	// Weights says how much each row counts in training, around 1. Nil means all alike.
	Weights []float32
	// Lookups, if set, stands for further inputs that X leaves out.
	Lookups *Lookups
}

// NewPatterns copies one row of inputs and one of targets for each pattern.
func NewPatterns(inputs, targets [][]float32) (Patterns, error) {
	if len(inputs) == 0 {
		return Patterns{}, errors.New("data.inputs is empty; give one list of numbers for each pattern")
	}
	if len(targets) != len(inputs) {
		return Patterns{}, fmt.Errorf("data.inputs has %d rows but data.targets has %d; give one of each for every pattern", len(inputs), len(targets))
	}
	x, err := flatten("data.inputs", inputs)
	if err != nil {
		return Patterns{}, err
	}
	y, err := flatten("data.targets", targets)
	if err != nil {
		return Patterns{}, err
	}
	return Patterns{Inputs: len(inputs[0]), Outputs: len(targets[0]), X: x, Y: y}, nil
}

func flatten(field string, rows [][]float32) ([]float32, error) {
	width := len(rows[0])
	if width == 0 {
		return nil, fmt.Errorf("%s[0] is empty; give at least one number", field)
	}
	for i, row := range rows {
		if len(row) != width {
			return nil, fmt.Errorf("%s[%d] has %d values but %s[0] has %d; make the rows equally long", field, i, len(row), field, width)
		}
	}
	flat := make([]float32, 0, len(rows)*width)
	for i, row := range rows {
		for j, v := range row {
			if !(math.Abs(float64(v)) <= math.MaxFloat32) {
				return nil, fmt.Errorf("%s[%d][%d] must be a finite number; got %g", field, i, j, v)
			}
		}
		flat = append(flat, row...)
	}
	return flat, nil
}

// Len is the number of rows in use.
func (p Patterns) Len() int {
	switch {
	case p.Rows != nil:
		return len(p.Rows)
	case p.Lookups != nil:
		return len(p.Lookups.Positions) / p.Lookups.Columns
	case p.Inputs > 0:
		return len(p.X) / p.Inputs
	case p.Outputs > 0:
		return len(p.Y) / p.Outputs
	}
	return 0
}

// Subset picks rows by their position among those in use. It shares X and Y.
func (p Patterns) Subset(rows []int32) Patterns {
	picked := make([]int32, len(rows))
	for i, row := range rows {
		picked[i] = int32(p.row(int(row)))
	}
	p.Rows = picked
	return p
}

// Input is the inputs of the i-th row in use.
func (p Patterns) Input(i int) []float32 {
	return p.X[p.row(i)*p.Inputs:][:p.Inputs:p.Inputs]
}

// Target is the targets of the i-th row in use.
func (p Patterns) Target(i int) []float32 {
	return p.Y[p.row(i)*p.Outputs:][:p.Outputs:p.Outputs]
}

func (p Patterns) row(i int) int {
	if p.Rows == nil {
		return i
	}
	return int(p.Rows[i])
}
