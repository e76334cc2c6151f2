// Package stored writes and reads the state that outlives a process: checkpoints,
// and the tasks that workers exchange.
//
// The encoding is gob, which matches fields by name and passes over the rest. So
// each thing has a struct of its own for it, apart from the types that compute,
// and a change to that struct takes a new version.
package stored

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Value can tell, once it is read, whether it is whole.
type Value interface{ Validate() error }

// magic starts every value. No gob stream starts with a zero, so none of the first release does.
const magic = 0

// Encode returns v under a version.
func Encode(version byte, v Value) ([]byte, error) {
	buffer := bytes.NewBuffer([]byte{magic, version})
	err := gob.NewEncoder(buffer).Encode(v)
	return buffer.Bytes(), err
}

// Version returns the version that data is of. The first had no mark.
func Version(data []byte) byte {
	if len(data) >= 2 && data[0] == magic {
		return data[1]
	}
	return 1
}

// Decode reads and validates a value of that version. For one of an earlier
// version, its error is [job.ErrOldCheckpoint].
func Decode(data []byte, version byte, v Value) error {
	switch has := Version(data); {
	case has < version:
		return job.ErrOldCheckpoint
	case has > version:
		return fmt.Errorf("the stored state is of version %d, from a newer Netbreed", has)
	}
	return Peek(data, v)
}

// Peek reads and validates the fields that v has in common with a value of any version.
func Peek(data []byte, v Value) error {
	if len(data) >= 2 && data[0] == magic {
		data = data[2:]
	}
	err := gob.NewDecoder(bytes.NewReader(data)).Decode(v)
	if err == nil {
		err = v.Validate()
	}
	if err != nil {
		return fmt.Errorf("the stored state is damaged: %w", err)
	}
	return nil
}

// A Model is stored as its network's binary form and its encoding's JSON. Each has
// a format of its own, and is validated as it is read.
type Model model.Model

type modelParts struct {
	Network  *nn.Network
	Encoding []byte
}

type encoding struct {
	Inputs  []dataset.Input  `json:"inputs"`
	Outputs []dataset.Output `json:"outputs"`
}

// GobEncode implements [gob.GobEncoder].
func (m *Model) GobEncode() ([]byte, error) {
	text, err := json.Marshal(encoding{m.Inputs, m.Outputs})
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = gob.NewEncoder(&data).Encode(modelParts{m.Network, text})
	return data.Bytes(), err
}

// GobDecode implements [gob.GobDecoder].
func (m *Model) GobDecode(data []byte) error {
	var parts modelParts
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&parts); err != nil || parts.Network == nil {
		return cmp.Or(err, errors.New("a model has no network"))
	}
	var e encoding
	if err := json.Unmarshal(parts.Encoding, &e); err != nil {
		return err
	}
	*m = Model{Network: parts.Network, Inputs: e.Inputs, Outputs: e.Outputs}
	return (*model.Model)(m).Validate()
}
