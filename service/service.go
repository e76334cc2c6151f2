// Package service is Netbreed without its HTTP: it keeps datasets and networks,
// resolves specs, and queues jobs for package worker to run.
package service

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/internal/cache"
	"github.com/netbreed/netbreed/internal/memory"
	"github.com/netbreed/netbreed/service/worker"
	"github.com/netbreed/netbreed/store"
)

// Config is what [Open] needs.
type Config struct {
	DB      string       // the path of an SQLite file, or a postgres:// URL
	Workers int          // compute slots; 0 runs no jobs
	Kernel  string       // a name that kernel.Named knows; empty is "auto"
	Memory  int64        // the bytes that jobs and requests may reserve together; 0 takes them from the machine
	Logger  *slog.Logger // nil logs nothing

	commitInterval time.Duration // tests shorten it, to interrupt short jobs
}

// A Service is one instance of Netbreed. It is safe for concurrent use.
type Service struct {
	store    *store.Store
	machine  *compute.Machine
	worker   *worker.Worker
	memory   *memory.Pool
	tables   cache.Cache[*dataset.Table]
	networks cache.Cache[*cachedNetwork]
	metrics  *prometheus.Registry
	drain    func() error // once
}

// Open opens the database, migrates it, and starts to run its jobs. It also
// gives the garbage collector the process's memory limit.
func Open(ctx context.Context, config Config) (*Service, error) {
	kernels, err := kernel.Named(cmp.Or(config.Kernel, "auto"))
	if err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, config.DB)
	if err != nil {
		return nil, err
	}
	s := &Service{store: db, machine: compute.New(kernels, config.Workers), metrics: newMetrics(db)}
	s.shareMemory(config.Memory)
	s.worker, err = worker.Start(ctx, worker.Config{
		Store: db, Machine: s.machine, Slots: config.Workers, Memory: s.memory,
		Logger: cmp.Or(config.Logger, slog.New(slog.DiscardHandler)), Metrics: s.metrics,
		Plan: s.replan, UserError: invalid, CommitInterval: config.commitInterval,
		KeepsCheckpoint: func(j *store.Job) bool { return JobKind(j.Kind) == KindEvolve },
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.drain = sync.OnceValue(s.worker.Stop)
	return s, nil
}

// Drain stops and releases running jobs, so that another worker or the next start resumes
// them at once, and takes no more. Requests are still answered. Close reports any failure.
func (s *Service) Drain() { _ = s.drain() }

// Close drains the service, and closes the database.
func (s *Service) Close() error { return errors.Join(s.drain(), s.store.Close()) }

// Ready checks that the database answers, and takes writes.
func (s *Service) Ready(ctx context.Context) error { return s.store.Ping(ctx) }

// Kernel returns the name of the kernels in use.
func (s *Service) Kernel() string { return s.machine.Kernels.Name }
