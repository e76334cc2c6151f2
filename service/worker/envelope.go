package worker

import (
	"bytes"
	"encoding/gob"
	"fmt"
)

const envelopeVersion = 1

// An envelope is the stored form of a batch's tasks, or of their results.
type envelope struct {
	Version int
	Items   [][]byte
	Failure string // why there are no results
}

func (e envelope) encode() []byte {
	e.Version = envelopeVersion
	var buffer bytes.Buffer
	_ = gob.NewEncoder(&buffer).Encode(e) // these types always encode
	return buffer.Bytes()
}

func decodeEnvelope(data []byte) (e envelope, err error) {
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&e); err != nil {
		return e, fmt.Errorf("reading a batch: %w", err)
	}
	if e.Version != envelopeVersion {
		return e, fmt.Errorf("a batch is of version %d, and this worker reads %d", e.Version, envelopeVersion)
	}
	return e, nil
}
