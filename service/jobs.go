package service

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"time"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/service/worker"
	"github.com/netbreed/netbreed/store"
)

// MaxQueuedJobs is the most jobs that may be queued or running at once.
const MaxQueuedJobs = 10_000

// MaxAttempts is how many times in a row a job may take its process down with it before it fails.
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

// Submit queues a job. Once it returns, no crash loses the job.
//
// A key that is not empty makes the call safe to repeat: the same key and spec
// return the job that they first made, for as long as that job exists.
func (s *Service) Submit(ctx context.Context, spec Spec, key string) (*Job, error) {
	record := &store.Job{ID: store.NewID("job")}
	if key == "" {
		return s.create(ctx, spec, record)
	}
	request, err := json.Marshal(spec)
	if err != nil {
		return nil, err
	}
	record.RequestKey, record.RequestHash = digest([]byte(key)), digest(request)
	if j, err := s.replay(ctx, record); j != nil || err != nil {
		return j, err
	}
	j, err := s.create(ctx, spec, record)
	if errors.Is(err, store.ErrKeyTaken) { // by a retry that overtook this call
		if j, err := s.replay(ctx, record); j != nil || err != nil {
			return j, err
		}
	}
	return j, err
}

func digest(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:]
}

// replay returns the job that was made with record's key, if there is one.
func (s *Service) replay(ctx context.Context, record *store.Job) (*Job, error) {
	first, err := s.store.JobByKey(ctx, record.RequestKey)
	if first == nil {
		return nil, err
	}
	if !bytes.Equal(first.RequestHash, record.RequestHash) {
		return nil, apperr.Errorf(apperr.Conflict, "this Idempotency-Key was used for job %s, which has another spec; send a new key", first.ID)
	}
	j, err := showJob(first)
	return &j, err
}

func (s *Service) create(ctx context.Context, spec Spec, record *store.Job) (*Job, error) {
	waiting, err := s.store.CountJobs(ctx, Queued, Running)
	if err != nil {
		return nil, err
	}
	if waiting >= MaxQueuedJobs {
		return nil, apperr.Errorf(apperr.Busy, "%d jobs are queued or running, which is the limit; wait for some to end, or cancel them", MaxQueuedJobs)
	}
	p, err := s.planToFit(ctx, spec)
	if err != nil {
		return nil, err
	}
	resolved, patterns := p.stored(record.ID)
	if record.Spec, err = json.Marshal(resolved); err != nil {
		return nil, err
	}
	if patterns != nil {
		spec.Data = resolved.Data
	}
	if record.Request, err = json.Marshal(spec); err != nil {
		return nil, err
	}
	record.Kind, record.Warnings, record.Memory = string(spec.Kind), p.Warnings, p.need()
	record.Queue = worker.QueueFor(p.seconds())
	record.DatasetID, record.NetworkID, record.ParentID = p.Dataset, p.Network, p.Job
	record.Lineage = p.Lineage
	if err := s.store.CreateJob(ctx, record, patterns); err != nil {
		return nil, err
	}
	j, err := showJob(record)
	return &j, err
}

// replan makes the plan of a stored job again.
func (s *Service) replan(ctx context.Context, record *store.Job) (*worker.Plan, error) {
	var spec Spec
	if err := json.Unmarshal(record.Spec, &spec); err != nil {
		return nil, err
	}
	p, err := s.plan(ctx, spec, capacity{s.machine.Slots(), record.Memory}) // which gives the same plan on any worker
	if err != nil {
		return nil, err
	}
	return &worker.Plan{Start: p.Start, Seconds: p.Spec.Budget.Seconds, NeedsNetwork: spec.Kind != KindLandscape}, nil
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

// Jobs lists jobs, newest first.
func (s *Service) Jobs(ctx context.Context, q Query) (Page[Job], error) {
	return list(q,
		func(cursor string, limit int) ([]store.Job, error) { return s.store.Jobs(ctx, cursor, limit) },
		func(r *store.Job) string { return r.ID },
		showJob)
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
	for patient := true; ; patient = false {
		record, err := s.store.Job(ctx, id)
		switch {
		case err != nil:
		case record.Status.Final():
			return s.Job(ctx, id)
		case record.Owner != "" && patient:
			_, err = s.Wait(ctx, id, cancelTimeout)
		default: // it has no worker, or one that does not answer
			err = s.worker.Salvage(ctx, record)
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
