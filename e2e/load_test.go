package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

const (
	endlessEvolution = `{"kind":"evolve",` + penguins + `,"training":{"epochs":50},"evolution":{"generations":1000000,"patience":0}}`

	// hugeMembers would take hours over its first generation.
	hugeMembers = `"kind":"evolve",` + xor + `,"training":{"epochs":10000000,"target_error":0},
		"evolution":{"population":4,"layers":[2,2],"nodes":[1000,1000]}`
)

// busy starts a server with four long jobs, and 50 clients that each poll ten
// times a second. stop ends the polling, and returns how long each poll took.
func busy(t testing.TB) (s *server, stop func() []time.Duration) {
	s = start(t, storetest.SQLite(t), 2)
	var paths []string
	for _, spec := range []string{endlessJob, endlessJob, endlessEvolution, endlessEvolution} {
		id := s.underWay(s.submit(spec)).ID
		paths = append(paths, "/v1/jobs/"+id, "/v1/jobs/"+id+"/stats")
	}
	paths = append(paths, "/v1/jobs")

	const clients, interval = 50, 100 * time.Millisecond
	var polling sync.WaitGroup
	took, done := make([][]time.Duration, clients), make(chan struct{})
	for c := range clients {
		polling.Go(func() {
			time.Sleep(interval * time.Duration(c) / clients)
			for n, tick := c, time.Tick(interval); ; n++ {
				path, began := paths[n%len(paths)], time.Now()
				if status, answer, err := s.try(http.MethodGet, path, nil); status != http.StatusOK || err != nil {
					t.Errorf("GET %s: %d %.300s %v", path, status, answer, err)
					return
				}
				took[c] = append(took[c], time.Since(began))
				select {
				case <-tick:
				case <-done:
					return
				}
			}
		})
	}
	stop = sync.OnceValue(func() []time.Duration {
		close(done)
		polling.Wait()
		return slices.Concat(took...)
	})
	t.Cleanup(func() { stop() })
	return s, stop
}

// Each of these does one thing on a busy server, and returns how long the user waited.

func newXORJob(s *server) time.Duration {
	began := time.Now()
	s.finish(s.submit(`{"kind":"backprop","data":{"dataset":"xor"}}`))
	return time.Since(began)
}

func cancelHugeMember(s *server) time.Duration {
	id := s.submit("{" + hugeMembers + "}")
	until(s.t, "the job starts", func() bool { return s.job(id).Status != service.Queued })
	time.Sleep(time.Second)
	began := time.Now()
	if j := decode[service.Job](s.t, s.post("/v1/jobs/"+id+"/cancel", "")); j.Status != service.Cancelled {
		s.t.Errorf("the job is %s after its cancel", j.Status)
	}
	return time.Since(began)
}

func overrunBudget(s *server) time.Duration {
	const budget = 2 * time.Second
	j := s.endsAs(s.submit(fmt.Sprintf(`{%s,"budget":{"seconds":%g}}`, hugeMembers, budget.Seconds())), service.Failed)
	if !strings.Contains(*j.Error, "budget.seconds ran out") {
		s.t.Errorf("the job's error is %q", *j.Error)
	}
	return time.Duration(j.Progress.Seconds*float64(time.Second)) - budget
}

func TestABusyServerAnswersEveryone(t *testing.T) {
	t.Parallel()
	s, _ := busy(t)
	newXORJob(s)
	cancelHugeMember(s)
	overrunBudget(s)
	if running := s.metric("netbreed_jobs"); running != 4 {
		t.Errorf("%g of the four long jobs are left", running)
	}
}

// BenchmarkBusyServer reports the polls' latency, and the worst of each other wait.
func BenchmarkBusyServer(b *testing.B) {
	s, stop := busy(b)
	var xor, cancel, overrun time.Duration
	for b.Loop() {
		for range 5 {
			xor, cancel, overrun = max(xor, newXORJob(s)), max(cancel, cancelHugeMember(s)), max(overrun, overrunBudget(s))
		}
	}
	polls := slices.Sorted(slices.Values(stop()))
	for unit, took := range map[string]time.Duration{
		"poll-p50-ms": polls[len(polls)/2], "poll-p99-ms": polls[len(polls)*99/100],
		"xor-ms": xor, "cancel-ms": cancel, "overrun-ms": overrun,
	} {
		b.ReportMetric(took.Seconds()*1000, unit)
	}
}
