package store

import (
	"context"

	"github.com/go-json-experiment/json/v1"
	"gorm.io/gorm"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
)

// A Result is what a job made.
type Result struct {
	// The id of the best network, if there is one.
	Network string `json:"network,omitempty"`
	// Its live weights and biases.
	Parameters int `json:"parameters"`
	// The job's running time, over all restarts, less what it waited for other jobs.
	Seconds float64 `json:"seconds"`
	job.Summary
}

// An Ending is how a job ends.
type Ending struct {
	Advance
	Status         Status
	Failure        string
	Result         []byte
	Warnings       []string // besides those that the job has
	Networks       []*Network
	Front          []FrontPoint
	KeepCheckpoint bool
}

// NewEnding encodes the outcome of a job.
func NewEnding(record *Job, outcome *job.Outcome, seconds float64) (e Ending, err error) {
	e.Status, e.Warnings = Succeeded, outcome.Warnings
	e.Advance = Advance{Progress: record.Progress, Seconds: seconds, Blobs: map[Blob][]byte{Artifact: outcome.Artifact}}

	networks := map[*model.Model]*Network{nil: {}}
	models := []*model.Model{outcome.Model}
	for _, entry := range outcome.Front {
		models = append(models, entry.Model)
	}
	for _, m := range models {
		if networks[m] == nil {
			if networks[m], err = record.NewNetwork(m); err != nil {
				return e, err
			}
			e.Networks = append(e.Networks, networks[m])
		}
	}
	for place, entry := range outcome.Front {
		e.Front = append(e.Front, FrontPoint{
			JobID: record.ID, Place: place, NetworkID: networks[entry.Model].ID,
			Parameters: entry.Parameters, Bytes: entry.Bytes, Error: entry.Error, Test: entry.Test,
		})
	}
	best := networks[outcome.Model]
	e.Result, err = json.Marshal(Result{best.ID, best.Structure.Parameters, seconds, outcome.Summary})
	return e, err
}

// Finish ends a job, and returns the status that it ended with. The holder of
// the record need not be a worker: the lease must only be where the record says.
func (s *Store) Finish(ctx context.Context, held *Job, e Ending) (Status, error) {
	_, err := s.changeOwnJob(ctx, held, func(tx *gorm.DB, j *Job) error {
		if j.Cancelling {
			e.Status, e.Failure = Cancelled, ""
		}
		j.Status, j.Failure, j.Result, j.Owner, j.FinishedAt = e.Status, e.Failure, e.Result, "", new(now())
		j.warn(e.Warnings...)
		spent := []Blob{FrontSoFar}
		if e.Result != nil {
			spent = append(spent, Best)
		}
		if !e.KeepCheckpoint {
			spent = append(spent, Checkpoint)
		}
		if err := chunksOf(tx, j.ID, spent...).Delete(&chunk{}).Error; err != nil {
			return err
		}
		if err := dropBatches(tx, j.ID); err != nil {
			return err
		}
		if err := dropTicket(tx, j.Ticket); err != nil {
			return err
		}
		if err := insertNetworks(tx, e.Networks); err != nil {
			return err
		}
		if err := insertAll(tx, e.Front); err != nil {
			return err
		}
		return e.apply(tx, j)
	})
	return e.Status, err
}
