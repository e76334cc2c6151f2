package fit

import (
	"bytes"
	"encoding/gob"
	"fmt"
)

// Checkpoint returns the state after the last step, which must have been whole.
func (r *Run) Checkpoint() ([]byte, error) {
	if r.broken {
		return nil, errBroken
	}
	saved := r.state
	if r.trainer != nil {
		var err error
		if saved.Trainer, err = r.trainer.MarshalBinary(); err != nil {
			return nil, err
		}
	}
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(saved)
	return data.Bytes(), err
}

// Restore puts a new run into the state of a checkpoint from the same problem and config.
func (r *Run) Restore(checkpoint []byte) error {
	var saved state
	if err := gob.NewDecoder(bytes.NewReader(checkpoint)).Decode(&saved); err != nil {
		return fmt.Errorf("reading the checkpoint: %w", err)
	}
	r.state = saved
	return nil
}
