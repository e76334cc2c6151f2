// Package service is Netbreed without its HTTP: it resolves specs, queues jobs
// and runs them to the end through crashes, alone or as one of many copies.
//
// The database is the truth. A job is a row there, and River delivers a ticket
// for it to some worker. That worker takes the lease on the row, restores the
// job's checkpoint, and commits a new one every few steps. Each commit checks
// the lease, so a ticket that comes twice or a worker that wakes late does no
// harm. When a worker's heartbeat stops, the others take its leases back.
package service

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"golang.org/x/sync/semaphore"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/store"
)

// closeTimeout is how long Close lets jobs try to hand back their leases.
const closeTimeout = 5 * time.Second

// Config is what [Open] needs.
type Config struct {
	DB      string       // the path of an SQLite file, or a postgres:// URL
	Workers int          // compute slots; 0 runs no jobs
	Kernel  string       // a name that kernel.Named knows; empty is "auto"
	Memory  int64        // the bytes that jobs may use together; 0 takes them from the machine
	Logger  *slog.Logger // nil logs nothing

	commitInterval time.Duration // tests shorten it, to interrupt short jobs
}

// A Service is one copy of Netbreed. It is safe for concurrent use.
type Service struct {
	store   *store.Store
	machine *compute.Machine
	log     *slog.Logger
	caches  caches
	metrics *metrics
	changes changes

	queue     *river.Client[*sql.Tx]
	self      store.Worker
	memory    *memory
	reading   *semaphore.Weighted // the bytes that requests hold of their bodies
	probation chan struct{}       // held by the one job that is on its last attempt
	tasks     tasks
	guests    guests
	interval  time.Duration // the least between a job's commits

	// Close ends working at once, and writing when the work has been put down.
	working, writing         context.Context
	stopWorking, stopWriting context.CancelFunc
	chores                   sync.WaitGroup
}

// Open opens the database, migrates it, and starts to run its jobs.
func Open(ctx context.Context, config Config) (*Service, error) {
	kernels, err := kernel.Named(cmp.Or(config.Kernel, "auto"))
	if err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, config.DB)
	if err != nil {
		return nil, err
	}
	s := &Service{
		store:   db,
		machine: compute.New(kernels, config.Workers),
		log:     cmp.Or(config.Logger, slog.New(slog.DiscardHandler)),
		metrics: newMetrics(db),
		self: store.Worker{
			ID:       store.NewID("worker"),
			Platform: kernels.Name + "_" + runtime.GOARCH,
			Slots:    config.Workers,
			Memory:   cmp.Or(config.Memory, memoryForJobs()),
		},
		probation: make(chan struct{}, 1),
		interval:  cmp.Or(config.commitInterval, commitInterval),
	}
	s.memory, s.reading = newMemory(s.self.Memory), semaphore.NewWeighted(s.self.Memory)
	s.writing, s.stopWriting = context.WithCancel(context.WithoutCancel(ctx))
	s.working, s.stopWorking = context.WithCancel(s.writing)
	if s.queue, err = s.newQueue(); err == nil && s.self.Slots > 0 {
		err = s.join(ctx)
	}
	if err != nil {
		s.stopWriting()
		return nil, errors.Join(err, db.Close())
	}
	return s, nil
}

// join makes this copy a worker.
func (s *Service) join(ctx context.Context) error {
	if err := s.store.Heartbeat(ctx, s.self); err != nil {
		return err
	}
	if err := s.queue.Start(s.working); err != nil {
		return err
	}
	s.chores.Go(s.keepLeases)
	s.chores.Go(s.watchLeases)
	s.chores.Go(s.eraseFragments)
	return nil
}

// Close puts running jobs down, so that another worker or the next start
// resumes them at once, and closes the database.
func (s *Service) Close() error {
	if s.writing.Err() != nil {
		return nil
	}
	s.stopWorking()
	defer time.AfterFunc(closeTimeout, s.stopWriting).Stop()
	var err error
	if s.self.Slots > 0 {
		err = s.queue.Stop(s.writing)
		s.chores.Wait()
		s.tasks.wait()
		err = errors.Join(err, s.store.Retire(s.writing, s.self.ID))
	}
	s.stopWriting()
	return errors.Join(err, s.store.Close())
}

// Ready checks that the database answers.
func (s *Service) Ready(ctx context.Context) error { return s.store.Ping(ctx) }

// Kernel returns the name of the kernels in use.
func (s *Service) Kernel() string { return s.machine.Kernels.Name }

// pause waits for d, or returns the error of ctx if that ends first.
func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
