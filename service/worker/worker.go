// Package worker runs jobs to their end through crashes, alone or in a cluster.
//
// The database is the truth. A job is a row there, and River delivers a ticket
// for it to some worker with a place free. That worker takes the lease on the
// row, restores the job's checkpoint, and commits a new one every few steps.
// Each commit checks the lease, so a ticket that comes twice or a worker that
// wakes late does no harm. When a worker's heartbeat stops, the others take its leases back.
package worker

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/internal/cache"
	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/store"
)

// stopTimeout is how long Stop lets jobs try to hand back their leases.
const stopTimeout = 4 * time.Second

// A Plan says how to run a job.
type Plan struct {
	Start        func(job.Remote) (job.Run, error)
	Seconds      *float64 // its budget, if it has one
	NeedsNetwork bool     // whether it has failed if it makes none
}

// Config is what [Start] needs.
type Config struct {
	Store   *store.Store
	Machine *compute.Machine
	Slots   int          // 0 runs no jobs
	Memory  *memory.Pool // shared with requests
	Logger  *slog.Logger
	Metrics prometheus.Registerer

	Plan            func(context.Context, *store.Job) (*Plan, error)
	UserError       func(error) error     // makes an [apperr.Error] of a run's error, if it is fit to show
	KeepsCheckpoint func(*store.Job) bool // whether a later job may warm-start from this one's last checkpoint
	CommitInterval  time.Duration         // the least between a job's commits; 0 is the default
}

// A Worker takes jobs and batches from the queue.
type Worker struct {
	Config
	self        store.Worker
	queue       *river.Client[*sql.Tx]
	admission   *memory.Admission
	lastAttempt chan struct{} // held by the one job that is on its last attempt
	tasks       tasks
	ownRuns     sync.Map               // by job, the runs that this worker leads
	runs        cache.Cache[cachedRun] // those of other workers' jobs, to do batches on
	metrics     metrics

	// Stop ends working at once, and writing once the jobs are released.
	working, writing         context.Context
	stopWorking, stopWriting context.CancelFunc
	background               sync.WaitGroup
}

// Start starts a worker.
func Start(ctx context.Context, config Config) (*Worker, error) {
	config.CommitInterval = cmp.Or(config.CommitInterval, commitInterval)
	w := &Worker{Config: config, admission: memory.NewAdmission(config.Memory), lastAttempt: make(chan struct{}, 1), metrics: newMetrics(config.Metrics)}
	w.self = store.Worker{
		ID: store.NewID("worker"), Platform: w.Machine.Kernels.Name + "_" + runtime.GOARCH, Slots: w.Slots, Memory: w.admission.Most(),
	}
	w.writing, w.stopWriting = context.WithCancel(context.WithoutCancel(ctx))
	w.working, w.stopWorking = context.WithCancel(w.writing)
	if w.Slots > 0 {
		if err := w.join(ctx); err != nil {
			w.stopWriting()
			return nil, err
		}
	}
	return w, nil
}

func (w *Worker) join(ctx context.Context) error {
	if err := w.Store.Heartbeat(ctx, w.self); err != nil {
		return err
	}
	// What was running before a crash goes ahead of what was queued.
	if err := w.recoverWork(ctx); err != nil {
		return err
	}
	if err := w.startQueue(); err != nil {
		return err
	}
	w.background.Go(w.keepLeases)
	w.background.Go(w.watchLeases)
	w.background.Go(w.eraseFragments)
	return nil
}

// Stop stops and releases running jobs, so that another worker or the next start resumes
// them at once. A second call does nothing.
func (w *Worker) Stop() error {
	if w.working.Err() != nil {
		return nil
	}
	defer w.stopWriting()
	if w.stopWorking(); w.Slots == 0 {
		return nil
	}
	defer time.AfterFunc(stopTimeout, w.stopWriting).Stop()
	err := w.queue.Stop(w.writing) // which waits for the tasks
	w.background.Wait()
	return errors.Join(err, w.Store.Retire(w.writing, w.self.ID))
}

// Self describes the worker as others see it.
func (w *Worker) Self() store.Worker { return w.self }

// Cancel stops a job at once, if this worker has it. Others learn of a cancel from the store.
func (w *Worker) Cancel(id string) {
	if t := w.tasks.all()[id]; t != nil {
		t.cancel(errCancelled)
	}
}
