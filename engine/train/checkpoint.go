package train

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/netbreed/netbreed/engine/nn"
)

// checkpointFormat changes whenever the layout of a checkpoint does.
const checkpointFormat = 1

type checkpointHeader struct {
	Format, Parameters, State int64
	Progress                  progress
}

func (t *Trainer) header(at progress) checkpointHeader {
	state := -len(t.pass.Parameters)
	for _, floats := range t.vectors() {
		state += len(floats)
	}
	return checkpointHeader{checkpointFormat, int64(len(t.pass.Parameters)), int64(state), at}
}

// vectors returns all the floats that change as t runs.
func (t *Trainer) vectors() [][]float32 {
	vectors := append([][]float32{t.pass.Parameters, t.optimizer.state, t.stage.parameters}, t.optimizer.averages...)
	for _, s := range t.optimizer.shampoos {
		vectors = append(vectors, s.left.covariance.Data, s.left.root.Data, s.right.covariance.Data, s.right.root.Data)
	}
	return vectors
}

// MarshalBinary returns all that changes as t runs: its progress, the weights,
// and the state of the optimiser and the objective.
func (t *Trainer) MarshalBinary() ([]byte, error) {
	header := t.header(t.at)
	data := make([]byte, 0, int64(binary.Size(header))+4*(header.Parameters+header.State))
	data, err := binary.Append(data, binary.LittleEndian, header)
	if err != nil {
		return nil, err
	}
	for _, floats := range t.vectors() {
		data = nn.AppendFloats(data, floats...)
	}
	if t.settings.Objective == nil {
		return data, nil
	}
	state, err := t.settings.Objective.MarshalBinary()
	return append(data, state...), err
}

// UnmarshalBinary takes up the run that wrote data. The trainer must have been
// made from the same arguments, apart from the network's weights.
func (t *Trainer) UnmarshalBinary(data []byte) error {
	var header checkpointHeader
	n, err := binary.Decode(data, binary.LittleEndian, &header)
	at := header.Progress
	if err != nil || header != t.header(at) || int64(len(data)-n) < 4*(header.Parameters+header.State) ||
		at.Position < 0 || at.Position > int64(len(t.order)) {
		return errors.New("the checkpoint is not from a trainer of this network and these settings")
	}
	data = data[n:]
	for _, floats := range t.vectors() {
		for i := range floats {
			floats[i], data = math.Float32frombits(binary.LittleEndian.Uint32(data)), data[4:]
		}
	}
	t.at = at
	t.arrange()
	if t.settings.Objective == nil {
		return nil
	}
	return t.settings.Objective.UnmarshalBinary(data)
}
