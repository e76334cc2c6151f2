package mixture

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// A GateInput is a column of a table, or an input of patterns. In JSON it is a
// string or a number.
type GateInput struct {
	Column string
	Index  int // if Column is empty
}

// MarshalJSON writes the column's name, or else the index.
func (in GateInput) MarshalJSON() ([]byte, error) {
	if in.Column != "" {
		return json.Marshal(in.Column)
	}
	return json.Marshal(in.Index)
}

// UnmarshalJSON reads a name or an index.
func (in *GateInput) UnmarshalJSON(data []byte) error {
	*in = GateInput{Index: -1}
	if json.Unmarshal(data, &in.Column) == nil && in.Column != "" || json.Unmarshal(data, &in.Index) == nil && in.Index >= 0 {
		return nil
	}
	return fmt.Errorf("modular.gate_inputs must list column names, or indexes from 0; got %.40s", data)
}

// resolveGateInputs checks the gate's inputs, and spells columns as the table does.
func (o *Options) resolveGateInputs(p *problem.Problem) error {
	if o.GateInputs == nil {
		return nil
	}
	if len(o.GateInputs) == 0 {
		return errors.New("modular.gate_inputs is empty; list at least one input, or leave it out for all")
	}
	o.GateInputs = slices.Clone(o.GateInputs)
	inputs, width := p.Fit(dataset.Standard, p.Train), p.InputWidth(dataset.Standard)
	for i, in := range o.GateInputs {
		field := fmt.Sprintf("modular.gate_inputs[%d]", i)
		if !p.Tabular() {
			if in.Column != "" || in.Index < 0 || in.Index >= width {
				return fmt.Errorf("%s must be the index of one of the patterns' inputs, from 0 to %d", field, width-1)
			}
			continue
		}
		if in.Column == "" {
			return fmt.Errorf("%s must be the name of a column, in quotes; got %d", field, in.Index)
		}
		column, err := p.Table().Column(in.Column)
		if err != nil {
			return fmt.Errorf("%s: %w", field, err)
		}
		if !slices.ContainsFunc(inputs, func(in dataset.Input) bool { return in.Name == column.Name }) {
			return fmt.Errorf("%s names %q, which is a target, ignored or constant; name a column that the network reads", field, column.Name)
		}
		o.GateInputs[i] = GateInput{Column: column.Name}
	}
	return nil
}

// Restrict disconnects gate from all but o's gate inputs. Inputs is the
// network's encoding, or nil on patterns.
func (o *Options) Restrict(gate *nn.Layer, inputs []dataset.Input) {
	if o.GateInputs == nil {
		return
	}
	var mask []bool
	if inputs == nil {
		mask = make([]bool, gate.Inputs)
		for _, in := range o.GateInputs {
			mask[in.Index] = true
		}
	}
	for _, in := range inputs {
		read := slices.Contains(o.GateInputs, GateInput{Column: in.Name})
		mask = append(mask, slices.Repeat([]bool{read}, in.Width())...)
	}
	for node := range gate.Nodes() {
		gate.SetConnectivity(node, mask)
	}
}
