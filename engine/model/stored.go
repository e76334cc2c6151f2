package model

import (
	"bytes"
	"encoding/gob"
	"fmt"
)

// stored is a Model without its methods, which gob would otherwise call.
type stored Model

// MarshalBinary returns a form of m that is quick to write and read.
func (m *Model) MarshalBinary() ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode((*stored)(m))
	return data.Bytes(), err
}

// UnmarshalBinary reads what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	var read stored
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&read); err != nil {
		return fmt.Errorf("reading a stored network: %w", err)
	}
	*m = Model(read)
	return nil
}
