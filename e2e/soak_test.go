package e2e

import (
	"math"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/store/storetest"
)

var smallJobs = []string{
	smallJob,
	`{"kind":"backprop",` + penguins + `,"network":{"hidden":[4]},"training":{"epochs":5}}`,
	`{"kind":"modular",` + xor + `,"modular":{"restarts":0},"training":{"epochs":20}}`,
	`{"kind":"evolve",` + xor + `,"training":{"epochs":5},"evolution":{"population":4,"generations":2}}`,
	`{"kind":"landscape",` + xor + `,"landscape":{"x":{"weights":["w1"],"steps":5}}}`,
}

// churn runs n small jobs, ten at a time, each with a seed of its own.
func (s *server) churn(n int) {
	for first := 0; first < n; first += 10 {
		var ids []string
		for i := first; i < first+10; i++ {
			ids = append(ids, s.submit(strings.Replace(smallJobs[i%len(smallJobs)], `"seed":7,`, "", 1)))
		}
		for _, id := range ids {
			s.get("/v1/jobs/" + id + "/events")
			s.finish(id)
		}
	}
}

// gauges are what must stay flat. Each has its slack, for pools that fill late and work in passing.
var gauges = []struct {
	metric, unit string
	scale, slack float64
}{
	{"go_memstats_next_gc_bytes", "heap-MB", 1 << 20, 16}, // twice what the last collection left
	{"process_resident_memory_bytes", "resident-MB", 1 << 20, 48},
	{"go_goroutines", "goroutines", 1, 20},
	{"process_open_fds", "files", 1, 20},
}

// soak runs a fifth of n jobs to warm a server up, then the rest, and returns the gauges after each part.
func soak(t testing.TB, n int) (warm, end []float64) {
	s := start(t, storetest.SQLite(t), 2)
	settle := func(jobs int) (lowest []float64) {
		s.churn(jobs)
		for _, gauge := range gauges {
			least := math.Inf(1)
			for range 10 {
				least = min(least, s.metric(gauge.metric)/gauge.scale)
			}
			lowest = append(lowest, least)
		}
		return lowest
	}
	warm, end = settle(n/5), settle(n-n/5)
	for i, gauge := range gauges {
		if warm[i] == 0 || end[i] > warm[i]+gauge.slack {
			t.Errorf("%s went from %.0f to %.0f", gauge.unit, warm[i], end[i])
		}
	}
	return warm, end
}

func TestSmallJobsLeakNothing(t *testing.T) {
	t.Parallel()
	soak(t, 500)
}

// BenchmarkSoak reports each gauge after 1,000 jobs and after 5,000.
func BenchmarkSoak(b *testing.B) {
	for b.Loop() {
		warm, end := soak(b, 5000)
		for i, gauge := range gauges {
			b.ReportMetric(warm[i], gauge.unit+"@1000")
			b.ReportMetric(end[i], gauge.unit+"@5000")
		}
	}
}
