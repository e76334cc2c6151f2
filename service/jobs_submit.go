package service

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"

	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/service/worker"
	"github.com/netbreed/netbreed/store"
)

// MaxQueuedJobs is the most jobs that may be queued or running at once.
const MaxQueuedJobs = 10_000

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
