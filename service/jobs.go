package service

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/service/worker"
	"github.com/netbreed/netbreed/store"
)

// MaxAttempts is how many times in a row a job may crash its process before it fails.
const MaxAttempts = worker.MaxAttempts

// cancelTimeout is how long Cancel gives a worker to score the best network so far.
const cancelTimeout = 3 * time.Second

// A Status is a stage in the life of a job.
type Status = store.Status

// The statuses of a job. The last three are final.
const (
	Queued    = store.Queued
	Running   = store.Running
	Succeeded = store.Succeeded
	Failed    = store.Failed
	Cancelled = store.Cancelled
)

// A Job is a spec and what has come of it.
type Job struct {
	ID     string  `json:"id"`
	Kind   JobKind `json:"kind"`
	Name   string  `json:"name"`
	Status Status  `json:"status" swaggertype:"string" enums:"queued,running,succeeded,failed,cancelled"`
	// The spec with every default filled in. Posting it again gives the same network.
	Spec     Spec         `json:"spec"`
	Progress job.Progress `json:"progress"`
	// What the job made, once it has succeeded or been cancelled.
	Result *Result `json:"result" extensions:"x-nullable"`
	// What deserves a look, though it did not stop the job.
	Warnings []string `json:"warnings"`
	// Why the job failed.
	Error      *string    `json:"error" extensions:"x-nullable"`
	CreatedAt  time.Time  `json:"created_at"`
	StartedAt  *time.Time `json:"started_at" extensions:"x-nullable"`
	FinishedAt *time.Time `json:"finished_at" extensions:"x-nullable"`
}

// A Result is what a job made.
type Result = store.Result

func showJob(r *store.Job) (Job, error) {
	j := Job{
		ID: r.ID, Status: r.Status, Progress: r.Progress, Warnings: append([]string{}, r.Warnings...),
		CreatedAt: r.CreatedAt, StartedAt: r.StartedAt, FinishedAt: r.FinishedAt,
	}
	j.Progress.Seconds = r.Seconds
	if r.Failure != "" {
		j.Error = &r.Failure
	}
	err := json.Unmarshal(r.Spec, &j.Spec)
	j.Kind, j.Name = j.Spec.Kind, j.Spec.Name
	if err == nil && len(r.Result) > 0 {
		err = json.Unmarshal(r.Result, &j.Result)
	}
	return j, err
}

// Job returns a job.
func (s *Service) Job(ctx context.Context, id string) (*Job, error) {
	record, err := s.store.Job(ctx, id)
	if err != nil {
		return nil, err
	}
	j, err := showJob(record)
	return &j, err
}

// Request returns a job's spec without the defaults, so that they can adapt
// when it is changed. It has the job's own seed and dataset id.
func (s *Service) Request(ctx context.Context, id string) (*Spec, error) {
	j, err := s.Job(ctx, id)
	if err != nil {
		return nil, err
	}
	posted, err := s.store.Blob(ctx, id, store.Request)
	if posted == nil { // 0.1.0 kept none
		return &j.Spec, err
	}
	spec := new(Spec)
	err = json.Unmarshal(posted, spec)
	if spec.Seed = j.Spec.Seed; spec.Data != nil && spec.Data.Dataset != "" {
		spec.Data.Dataset = j.Spec.Data.Dataset
	}
	return spec, err
}

// Cancel stops a job, keeps its best network so far, and returns it as it
// ended. A job that has already ended is left as it is.
func (s *Service) Cancel(ctx context.Context, id string) (*Job, error) {
	if _, err := s.store.Job(ctx, id); err != nil {
		return nil, err
	}
	if err := s.store.RequestCancel(ctx, id); err != nil {
		return nil, err
	}
	s.worker.Cancel(id)
	for first := true; ; first = false {
		record, err := s.store.Job(ctx, id)
		switch {
		case err != nil:
		case record.Status.Final():
			return s.Job(ctx, id)
		case record.Owner != "" && first:
			_, err = s.Wait(ctx, id, cancelTimeout)
		default: // it has no worker, or one that does not answer
			err = s.worker.EndCancelled(ctx, record)
		}
		if err != nil && !errors.Is(err, store.ErrLeaseLost) {
			return nil, err
		}
	}
}

// DeleteJob deletes a job that has ended. The networks of its result and its front stay.
func (s *Service) DeleteJob(ctx context.Context, id string) error {
	return s.store.DeleteJob(ctx, id)
}
