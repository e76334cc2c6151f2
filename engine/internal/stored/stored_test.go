package stored_test

import (
	"errors"
	"testing"

	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
)

type value struct{ Model *stored.Model }

func (v *value) Validate() error {
	if v.Model == nil {
		return errors.New("no model")
	}
	return nil
}

func TestAValueReadsBackOnlyWholeAndAtItsVersion(t *testing.T) {
	m, _ := modeltest.Random(1)
	data := tabletest.Must(stored.Encode(3, &value{(*stored.Model)(m)}))
	var back value
	if err := stored.Decode(data, 3, &back); err != nil ||
		string(tabletest.Must((*model.Model)(back.Model).MarshalJSON())) != string(tabletest.Must(m.MarshalJSON())) {
		t.Errorf("it does not read back: %v", err)
	}
	if err := stored.Decode(data, 4, new(value)); !errors.Is(err, job.ErrOldCheckpoint) {
		t.Errorf("an older version: %v", err)
	}
	m.Inputs = m.Inputs[1:]
	for name, bad := range map[string][]byte{
		"newer": tabletest.Must(stored.Encode(4, &back)), "cut short": data[:len(data)/2], "empty": tabletest.Must(stored.Encode(3, new(value))),
		"mismatched": tabletest.Must(stored.Encode(3, &value{(*stored.Model)(m)})),
	} {
		if err := stored.Decode(bad, 3, new(value)); err == nil || errors.Is(err, job.ErrOldCheckpoint) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
