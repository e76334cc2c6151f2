package breed

import (
	"bytes"
	"encoding/gob"
	"fmt"
)

// Checkpoint returns the state after the last whole step.
func (r *Run) Checkpoint() ([]byte, error) {
	var buffer bytes.Buffer
	err := gob.NewEncoder(&buffer).Encode(r.state)
	return buffer.Bytes(), err
}

// Restore puts a new run into the state of a checkpoint.
func (r *Run) Restore(checkpoint []byte) (err error) {
	r.state, err = decode(checkpoint)
	return err
}

func decode(checkpoint []byte) (s state, err error) {
	if err := gob.NewDecoder(bytes.NewReader(checkpoint)).Decode(&s); err != nil {
		return s, fmt.Errorf("reading a stored population: %w", err)
	}
	return s, nil
}
