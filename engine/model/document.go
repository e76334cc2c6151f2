package model

import (
	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/conformal"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Document is a model as JSON holds it.
type Document struct {
	// The id under which the service keeps the network. Ignored on import.
	ID string `json:"id,omitempty"`
	nn.Document
	// The columns that a network made from a table reads, and how each is encoded.
	Inputs []dataset.Input `json:"inputs,omitempty"`
	// The columns that it predicts.
	Outputs []dataset.Output `json:"outputs,omitempty"`
	// What training saw of each input. A prediction warns of rows that lie outside it.
	Ranges []Range `json:"ranges,omitempty"`
	// The errors on held-out rows, from which a prediction gets its interval.
	Calibration *conformal.Calibration `json:"calibration,omitempty"`
}

// Document returns m's JSON form, which shares m's memory.
func (m *Model) Document() (Document, error) {
	network, err := m.Network.Document()
	network.Structure = new(m.Structure())
	return Document{Document: network, Inputs: m.Inputs, Outputs: m.Outputs, Ranges: m.Ranges, Calibration: m.Calibration}, err
}

// Model returns the model that d describes, or what is wrong with d.
func (d *Document) Model() (*Model, error) {
	network, err := d.Network()
	if err != nil {
		return nil, err
	}
	m := &Model{Network: network}
	if len(d.Inputs) == 0 && len(d.Outputs) == 0 {
		return m, nil
	}
	m.Inputs, m.Outputs, m.Ranges, m.Calibration = d.Inputs, d.Outputs, d.Ranges, d.Calibration
	if err := m.Validate(); err != nil {
		return nil, err
	}
	return m, nil
}

// MarshalJSON writes m's [Document]. Every figure reads back exactly.
func (m *Model) MarshalJSON() ([]byte, error) {
	d, err := m.Document()
	if err != nil {
		return nil, err
	}
	return jsonv1.Marshal(d)
}

// UnmarshalJSON reads and validates a [Document]. An unknown field is an error.
func (m *Model) UnmarshalJSON(data []byte) error {
	var d Document
	// Fields from a newer format are better explained by its number.
	if err := json.Unmarshal(data, &d, json.RejectUnknownMembers(true)); err != nil && d.Format <= nn.Format {
		return err
	}
	read, err := d.Model()
	if err == nil {
		*m = *read
	}
	return err
}
