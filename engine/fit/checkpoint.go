package fit

import (
	"errors"

	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/train"
)

// version is that of checkpoint, and of the order in which a trainer holds its weights.
const version = 2

// A checkpoint is a run's [state] as it is stored.
type checkpoint struct {
	Try, Epochs, Earlier, Improved int
	Lowest, TryLowest              float64
	Current, Kept                  *stored.Model
	CurrentError, KeptError        float64
	StoppedBy                      job.Reason
	Trainer                        []byte
}

// Validate implements [stored.Value].
func (c *checkpoint) Validate() error {
	if c.Current == nil || c.Try < 0 || c.Earlier < 0 || c.Epochs < c.Earlier {
		return errors.New("it lacks its network, or its epochs are out of order")
	}
	return nil
}

// Checkpoint returns the state after the last step, which must have been whole.
func (r *Run) Checkpoint() (_ []byte, err error) {
	if r.broken {
		return nil, errBroken
	}
	c := checkpoint{
		Try: r.Try, Epochs: r.Epochs, Earlier: r.Earlier, Improved: r.Stopping.Improved, Lowest: r.Lowest, TryLowest: r.Stopping.Lowest,
		Current: (*stored.Model)(r.Current.Model), Kept: (*stored.Model)(r.Kept.Model), CurrentError: r.Current.Error, KeptError: r.Kept.Error,
		StoppedBy: r.StoppedBy, Trainer: r.Trainer,
	}
	if r.trainer != nil {
		if c.Trainer, err = r.trainer.MarshalBinary(); err != nil {
			return nil, err
		}
	}
	return stored.Encode(version, &c)
}

// Restore puts a new run into the state of a checkpoint from the same problem and config.
func (r *Run) Restore(data []byte) error {
	var c checkpoint
	if err := stored.Decode(data, version, &c); err != nil {
		return err
	}
	r.state = state{
		Try: c.Try, Epochs: c.Epochs, Earlier: c.Earlier, Lowest: c.Lowest, Stopping: train.EarlyStopping{Lowest: c.TryLowest, Improved: c.Improved},
		Current: candidate{(*model.Model)(c.Current), c.CurrentError}, Kept: candidate{(*model.Model)(c.Kept), c.KeptError},
		StoppedBy: c.StoppedBy, Trainer: c.Trainer,
	}
	return nil
}
