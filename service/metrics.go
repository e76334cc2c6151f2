package service

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/netbreed/netbreed/store"
)

// Collector returns the metrics of the queue and of this instance's work.
func (s *Service) Collector() prometheus.Collector { return s.metrics }

func newMetrics(db *store.Store) *prometheus.Registry {
	registry := prometheus.NewRegistry()
	for _, status := range []Status{Queued, Running} {
		promauto.With(registry).NewGaugeFunc(prometheus.GaugeOpts{
			Name:        "netbreed_jobs",
			Help:        "Unfinished jobs, in all instances together.",
			ConstLabels: prometheus.Labels{"status": string(status)},
		}, func() float64 { return countJobs(db, status) })
	}
	return registry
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
