package breed

import (
	"errors"

	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
)

// version is that of the types in this file, and of trials and their results.
const version = 2

type checkpoint struct {
	Population *genome.StoredPopulation
	Split      uint64 // as [genome.LastGeneration] reads it
	Front      []storedEntry
	State      state
}

// state is all that changes as a textbook run goes on, besides its population, split and front.
type state struct {
	StoppedBy   job.Reason
	RowsTrained int64
	Warnings    []string
}

type storedEntry struct {
	Network *nn.Network
	Error   float64
}

// Validate implements [stored.Value].
func (c *checkpoint) Validate() error {
	for _, e := range c.Front {
		if e.Network == nil {
			return errors.New("an entry of the front has no network")
		}
	}
	if c.Population == nil && c.State.StoppedBy != "" {
		return errors.New("the run has ended without a population")
	}
	return c.Population.Validate()
}

// Checkpoint returns the state after the last whole step.
func (r *textbook) Checkpoint() ([]byte, error) {
	c := checkpoint{Population: genome.StorePopulation(r.population), Split: r.split, State: r.state}
	for _, e := range r.front {
		c.Front = append(c.Front, storedEntry{e.Model.Network, e.Error})
	}
	return stored.Encode(version, &c)
}

// Restore puts a new run into the state of a checkpoint.
func (r *textbook) Restore(data []byte) error {
	var c checkpoint
	if err := stored.Decode(data, version, &c); err != nil {
		return err
	}
	r.population, r.split, r.state, r.front = c.Population.Population(), c.Split, c.State, nil
	for _, e := range c.Front {
		r.front = append(r.front, r.entry(e.Network, e.Error))
	}
	return nil
}
