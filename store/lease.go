package store

import (
	"context"

	"gorm.io/gorm"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/apperr"
)

// changeJob locks an unfinished job, lets change work on it, and saves it.
// Every write to a running job passes through here, and through a check of who
// holds the lease, which is how a late write is refused.
func (s *Store) changeJob(ctx context.Context, id string, change func(tx *gorm.DB, j *Job) error) (j *Job, err error) {
	err = s.write(ctx, func(tx *gorm.DB) error {
		j, err = take[Job](unfinished(tx).Clauses(forUpdate), "job", id)
		if apperr.KindOf(err) == apperr.NotFound {
			return ErrLeaseLost
		}
		if err != nil {
			return err
		}
		if err := change(tx, j); err != nil {
			return err
		}
		return tx.Select("*").Omit("id", "spec", "request_key", "dataset_id", "network_id").Updates(j).Error
	})
	s.changes.announce(id)
	return j, err
}

// changeOwnJob is changeJob for the worker that was given the record held.
func (s *Store) changeOwnJob(ctx context.Context, held *Job, change func(tx *gorm.DB, j *Job) error) (*Job, error) {
	return s.changeJob(ctx, held.ID, func(tx *gorm.DB, j *Job) error {
		if j.Owner != held.Owner {
			return ErrLeaseLost
		}
		return change(tx, j)
	})
}

// Claim gives w the lease on a job that no other worker holds, and returns the
// job as running. Otherwise it returns [ErrLeaseLost].
func (s *Store) Claim(ctx context.Context, id string, w Worker) (*Job, error) {
	return s.changeJob(ctx, id, func(tx *gorm.DB, j *Job) error {
		if j.Owner != "" && j.Owner != w.ID {
			return ErrLeaseLost
		}
		if j.Platform != "" && j.Platform != w.Platform {
			j.Warnings = append(j.Warnings, "the job began on "+j.Platform+" kernels and went on with "+w.Platform+
				", so its spec may not give the same network again")
		}
		if j.StartedAt == nil {
			j.StartedAt = new(now())
		}
		j.Status, j.Owner, j.Platform = Running, w.ID, w.Platform
		j.Attempts++
		return dropBatches(tx, id)
	})
}

// Release gives up the lease on a job, and enqueues it for another worker.
func (s *Store) Release(ctx context.Context, held *Job) error {
	_, err := s.changeOwnJob(ctx, held, func(tx *gorm.DB, j *Job) (err error) {
		j.Owner, j.Attempts = "", 0
		j.Ticket, err = s.reissue(tx, j.Ticket, Ticket{Job: j.ID}, j.Queue)
		return err
	})
	return err
}

// Restart discards all that a job has done, adds a warning, and returns the job as it then stands.
func (s *Store) Restart(ctx context.Context, held *Job, warning string) (*Job, error) {
	return s.changeOwnJob(ctx, held, func(tx *gorm.DB, j *Job) error {
		j.Progress, j.Seconds = job.Progress{}, 0
		j.warn(warning)
		if err := dropHistory(tx, j.ID); err != nil {
			return err
		}
		return chunksOf(tx, j.ID, Checkpoint, Best, FrontSoFar).Delete(&chunk{}).Error
	})
}

// An Advance is how far a job has come since its last commit.
type Advance struct {
	Progress job.Progress
	Seconds  float64 // in all
	History  History
	Blobs    map[Blob][]byte // an empty one is left as it was
}

func (a Advance) apply(tx *gorm.DB, j *Job) error {
	j.Progress, j.Seconds, j.Attempts = a.Progress, a.Seconds, 0
	for name, data := range a.Blobs {
		if err := putBlob(tx, j.ID, name, data); err != nil {
			return err
		}
	}
	return a.History.insert(tx)
}

// Commit records an advance, all or nothing. It is safe to repeat.
func (s *Store) Commit(ctx context.Context, held *Job, a Advance) error {
	_, err := s.changeOwnJob(ctx, held, a.apply)
	return err
}

// SetStage records the stage that a job is in, between commits.
func (s *Store) SetStage(ctx context.Context, held *Job, stage string) error {
	_, err := s.changeOwnJob(ctx, held, func(_ *gorm.DB, j *Job) error {
		j.Progress.Stage = stage
		return nil
	})
	return err
}
