package store

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/apperr"
)

// A Status is a stage in the life of a job.
type Status string

// The statuses of a job. The last three are final.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Succeeded Status = "succeeded"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Final reports whether a job with this status has ended.
func (s Status) Final() bool { return s != Queued && s != Running }

func unfinished(db *gorm.DB) *gorm.DB {
	return db.Model(&Job{}).Where("status IN ('queued', 'running')")
}

// A Job is the record of one job.
type Job struct {
	ID       string
	Kind     string
	Status   Status
	Spec     []byte       // JSON
	Request  []byte       `gorm:"-"` // written with the job, and read as the blob of that name
	Warnings []string     `gorm:"serializer:json"`
	Progress job.Progress `gorm:"serializer:json"`
	Result   []byte       // JSON
	Failure  string       `gorm:"serializer:json"` // as JSON, since it may quote any bytes
	Memory   int64        // the bytes it needs
	Seconds  float64      // its running time so far

	// What it needs, by id, if anything.
	DatasetID, NetworkID, ParentID string
	Lineage                        Lineage `gorm:"-"` // written with the job, and not read back
	// Digests of its idempotency key, and of the request that came with the key.
	RequestKey, RequestHash []byte

	Queue      string // where it waits for a worker
	Ticket     int64  // its id in that queue
	Owner      string // the worker that holds its lease, if any
	Platform   string // the kind of kernel that it runs on
	Attempts   int    // starts since it last made progress or was released
	Cancelling bool   // whether it has been told to stop

	CreatedAt             time.Time
	StartedAt, FinishedAt *time.Time
}

// Claimable reports whether j needs a worker.
func (j *Job) Claimable() bool { return !j.Status.Final() && j.Owner == "" }

// warn adds the warnings that j does not have yet.
func (j *Job) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(j.Warnings, warning) {
			j.Warnings = append(j.Warnings, warning)
		}
	}
}

// ErrKeyTaken refuses a job whose request key another job has.
var ErrKeyTaken = apperr.Errorf(apperr.Conflict, "another job has this Idempotency-Key; send a new key")

// CreateJob stores j with its patterns and enqueues it, all or nothing.
func (s *Store) CreateJob(ctx context.Context, j *Job, patterns []byte) error {
	j.Status = Queued
	return s.write(ctx, func(tx *gorm.DB) (err error) {
		if err := j.lockDependencies(tx); err != nil {
			return err
		}
		if j.Ticket, err = s.enqueue(tx, Ticket{Job: j.ID}, j.Queue, backOfQueue); err != nil {
			return err
		}
		created := tx.Clauses(once).Create(j)
		if created.Error != nil {
			return created.Error
		}
		if created.RowsAffected == 0 {
			return ErrKeyTaken
		}
		if err := j.Lineage.hold(tx, j.ID); err != nil {
			return err
		}
		if err := putBlob(tx, j.ID, Request, j.Request); err != nil {
			return err
		}
		return putBlob(tx, j.ID, Patterns, patterns)
	})
}

// lockDependencies keeps what j needs from being deleted until tx ends.
func (j *Job) lockDependencies(tx *gorm.DB) (err error) {
	if j.DatasetID != "" {
		_, err = take[Dataset](tx.Clauses(forShare).Select("id").Where("ready"), "dataset", j.DatasetID)
	}
	if err == nil && j.NetworkID != "" {
		_, err = take[Network](tx.Clauses(forShare).Select("id"), "network", j.NetworkID)
	}
	if err == nil && j.ParentID != "" {
		_, err = take[Job](tx.Clauses(forShare).Select("id"), "job", j.ParentID)
	}
	return err
}

// Job returns a job.
func (s *Store) Job(ctx context.Context, id string) (*Job, error) {
	return take[Job](s.read(ctx), "job", id)
}

// JobByKey returns the job with the given request key, or nil.
func (s *Store) JobByKey(ctx context.Context, key []byte) (*Job, error) {
	found, err := newest[Job](s.read(ctx).Where("request_key = ?", key), "", 1)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// JobPatterns returns the patterns that were stored beside a job's spec, or nil.
func (s *Store) JobPatterns(ctx context.Context, id string) ([]byte, error) {
	if _, err := s.Job(ctx, id); err != nil {
		return nil, err
	}
	return s.Blob(ctx, id, Patterns)
}

// Jobs returns up to limit jobs older than the id before, newest first.
func (s *Store) Jobs(ctx context.Context, before string, limit int) ([]Job, error) {
	return newest[Job](s.read(ctx), before, limit)
}

// JobSpecs is [Store.Jobs] with only the id, status and spec of each, which spares reading the results.
func (s *Store) JobSpecs(ctx context.Context, before string, limit int) ([]Job, error) {
	return newest[Job](s.read(ctx).Select("id", "status", "spec"), before, limit)
}

// JobsByID returns those of the given jobs that exist, newest first.
func (s *Store) JobsByID(ctx context.Context, ids []string) ([]Job, error) {
	return newest[Job](s.read(ctx).Where("id IN ?", ids), "", len(ids))
}

// CountJobs returns how many jobs have one of the given statuses.
func (s *Store) CountJobs(ctx context.Context, statuses ...Status) (n int64, err error) {
	err = s.read(ctx).Model(&Job{}).Where("status IN ?", statuses).Count(&n).Error
	return n, userError(err)
}

// RequestCancel tells a job to stop, unless it has ended. From then on it can
// only end as cancelled.
func (s *Store) RequestCancel(ctx context.Context, id string) error {
	return s.write(ctx, func(tx *gorm.DB) error {
		return unfinished(tx).Where("id = ?", id).Update("cancelling", true).Error
	})
}

// DeleteJob deletes a job that has ended and that no unfinished job goes on
// from. Its result and its front stay, as does a champion that another job starts from.
func (s *Store) DeleteJob(ctx context.Context, id string) error {
	return s.erase(ctx, func(tx *gorm.DB) error {
		j, err := take[Job](tx.Clauses(forUpdate), "job", id)
		if err != nil {
			return err
		}
		if !j.Status.Final() {
			return apperr.Errorf(apperr.Conflict, "job %s is %s; cancel it first", id, j.Status)
		}
		if err := refuseIfNeeded(unfinished(tx).Where("parent_id = ?", id), "job", id); err != nil {
			return err
		}
		if err := dropHistory(tx, id); err != nil {
			return err
		}
		return execAll(tx, id, "DELETE FROM chunks WHERE holder_id = ?", "DELETE FROM jobs WHERE id = ?")
	})
}
