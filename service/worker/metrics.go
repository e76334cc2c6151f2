package worker

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	jobsEnded     *prometheus.CounterVec
	rowsTrained   prometheus.Counter
	batchesDone   prometheus.Counter
	workersLost   prometheus.Counter
	commitSeconds prometheus.Histogram
}

func newMetrics(registry prometheus.Registerer) metrics {
	auto := promauto.With(registry)
	counter := func(name, help string) prometheus.CounterOpts {
		return prometheus.CounterOpts{Name: name, Help: help}
	}
	return metrics{
		jobsEnded:   auto.NewCounterVec(counter("netbreed_jobs_ended_total", "Jobs that this instance ended."), []string{"kind", "status"}),
		rowsTrained: auto.NewCounter(counter("netbreed_rows_trained_total", "Rows passed forward and backward for this instance's jobs.")),
		batchesDone: auto.NewCounter(counter("netbreed_batches_total", "Batches of a job's tasks that this instance took from the queue and did.")),
		workersLost: auto.NewCounter(counter("netbreed_workers_lost_total", "Workers whose work this instance took back.")),
		commitSeconds: auto.NewHistogram(prometheus.HistogramOpts{
			Name:    "netbreed_commit_seconds",
			Help:    "Time taken to store a checkpoint with its statistics.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 8),
		}),
	}
}
