// Package model joins a network to the encoding of its table, so that it
// predicts from raw rows, can be scored, and is whole in one file.
package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/conformal"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Model is a network and what its inputs and outputs mean. Inputs and
// Outputs are both nil for a network that takes patterns as they are. Models
// are never changed once made, so they may share their parts.
type Model struct {
	Network *nn.Network
	Inputs  []dataset.Input
	Outputs []dataset.Output
	Ranges  []Range // one for each input, or nil if they are not known
	// Calibration gives intervals for one number. It is nil if no errors on held-out rows are known.
	Calibration *conformal.Calibration
}

// Tabular reports whether m was made from a table.
func (m *Model) Tabular() bool { return len(m.Inputs) > 0 }

// Classes returns the labels of m's outputs, or nil if they are numbers or yes-or-no labels.
func (m *Model) Classes() []string {
	if len(m.Outputs) == 0 {
		return nil
	}
	return m.Outputs[0].Classes
}

// Numeric reports whether m predicts the numbers of a table.
func (m *Model) Numeric() bool { return len(m.Outputs) > 0 && m.Outputs[0].Numeric() }

// RawInputs returns how many values make a raw row: one per column, or per input of a pattern.
func (m *Model) RawInputs() int {
	if m.Tabular() {
		return len(m.Sources())
	}
	return m.Network.Inputs()
}

// Floor is the least that an output counts for when outputs become probabilities.
const Floor = metric.Floor

// Normalises reports whether m has classes whose outputs are not probabilities
// already. They become so when raised to [Floor] and divided by their sum.
func (m *Model) Normalises() bool {
	return len(m.Classes()) > 0 && slices.ContainsFunc(m.Network.Experts, func(expert nn.Stack) bool {
		return expert[len(expert)-1].Functions[0].Activation != nn.Softmax
	})
}

// normalise turns rows of outputs into probabilities.
func normalise(outputs []float32, classes int) {
	for row := range slices.Chunk(outputs, classes) {
		var sum float32
		for _, y := range row {
			sum += max(y, Floor)
		}
		for j, y := range row {
			row[j] = max(y, Floor) / sum
		}
	}
}

// Wanted returns the columns that a table must be read with for m to predict from it.
func (m *Model) Wanted() []dataset.Wanted {
	return append(m.Sources(), m.seriesWanted()...)
}

// Validate reports whether m's inputs and outputs are sound and fit its network.
func (m *Model) Validate() error {
	if len(m.Inputs) == 0 && len(m.Outputs) == 0 {
		return nil
	}
	if len(m.Inputs) == 0 || len(m.Outputs) == 0 {
		return errors.New("inputs and outputs go together; give both, or neither for a network that takes patterns")
	}
	names := make(map[string]bool, len(m.Inputs))
	for i, in := range m.Inputs {
		if err := in.Validate(); err != nil {
			return fmt.Errorf("inputs[%d].%w", i, err)
		}
		if names[in.Name] {
			return fmt.Errorf("inputs[%d].name %q is there twice; list each column once", i, in.Name)
		}
		names[in.Name] = true
	}
	if err := dataset.ValidateWindows(m.Inputs); err != nil {
		return err
	}
	for i, o := range m.Outputs {
		if err := o.Validate(); err != nil {
			return fmt.Errorf("outputs[%d].%w", i, err)
		}
		if len(o.Classes) > 0 && len(m.Outputs) > 1 {
			return fmt.Errorf("outputs[%d] has classes, so it must be the only output", i)
		}
		if o.Numeric() != m.Numeric() {
			return fmt.Errorf("outputs[%d] must have labels if the first has, and none if it has none", i)
		}
	}
	if features := dataset.Width(m.Inputs); features != m.Network.Inputs() {
		return fmt.Errorf("inputs list %d features, but the first layer reads %d values; make them agree", features, m.Network.Inputs())
	}
	if values := dataset.OutputWidth(m.Outputs); values != m.Network.Outputs() {
		return fmt.Errorf("outputs need %d values, but the last layer has %d nodes; make them agree", values, m.Network.Outputs())
	}
	if m.Calibration != nil {
		if err := m.Calibration.Validate(m.Network.Inputs()); err != nil {
			return fmt.Errorf("calibration.%w", err)
		}
	}
	return m.validateRanges()
}
