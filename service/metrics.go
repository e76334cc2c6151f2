package service

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/netbreed/netbreed/store"
)

type metrics struct {
	registry      *prometheus.Registry
	jobsEnded     *prometheus.CounterVec
	rowsTrained   prometheus.Counter
	batchesTried  prometheus.Counter
	workersLost   prometheus.Counter
	commitSeconds prometheus.Histogram
}

// Collector returns the metrics of the queue and of this copy's work.
func (s *Service) Collector() prometheus.Collector { return s.metrics.registry }

func newMetrics(db *store.Store) *metrics {
	registry := prometheus.NewRegistry()
	auto := promauto.With(registry)
	counter := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Name: name, Help: help}
	}
	for _, status := range []Status{Queued, Running} {
		auto.NewGaugeFunc(prometheus.GaugeOpts{
			Name:        "netbreed_jobs",
			Help:        "Unfinished jobs, in all copies together.",
			ConstLabels: prometheus.Labels{"status": string(status)},
		}, func() float64 { return countJobs(db, status) })
	}
	return &metrics{
		registry:     registry,
		jobsEnded:    auto.NewCounterVec(counter("netbreed_jobs_ended_total", "Jobs that this copy ended."), []string{"kind", "status"}),
		rowsTrained:  auto.NewCounter(counter("netbreed_rows_trained_total", "Rows passed forward and backward for this copy's jobs.")),
		batchesTried: auto.NewCounter(counter("netbreed_batches_total", "Batches of members that this copy took from the queue and tried.")),
		workersLost:  auto.NewCounter(counter("netbreed_workers_lost_total", "Workers whose work this copy took back.")),
		commitSeconds: auto.NewHistogram(prometheus.HistogramOpts{
			Name:    "netbreed_commit_seconds",
			Help:    "Time taken to store a checkpoint with its statistics.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 8),
		}),
	}
}

// countJobs is NaN while the database does not answer, so that the other metrics still get out.
func countJobs(db *store.Store, status Status) float64 {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	n, err := db.CountJobs(ctx, status)
	if err != nil {
		return math.NaN()
	}
	return float64(n)
}
