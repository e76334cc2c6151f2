package e2e

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

// withWaves uploads the table of [largeEvolution].
func (s *server) withWaves(rows int) *server {
	rng := rand.New(rand.NewPCG(1, 2))
	table := []byte("a,b,y\n")
	for range rows {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		table = fmt.Appendf(table, "%.5f,%.5f,%.5f\n", a, b, math.Sin(a*b))
	}
	s.post("/v1/datasets?name=waves", string(table))
	return s
}

// largeEvolution has generations that are long enough to send out in batches.
func largeEvolution(population, epochs, generations int) string {
	return fmt.Sprintf(`{"kind":"evolve","seed":7,"data":{"dataset":"waves","target":"y"},"training":{"epochs":%d},
		"evolution":{"population":%d,"generations":%d,"patience":0,"layers":[2,2],"nodes":[40,56]}}`, epochs, population, generations)
}

// helps waits until a worker has tried another batch.
func (s *server) helps(id string) {
	s.t.Helper()
	before := s.metric("netbreed_batches_total")
	until(s.t, "the worker tries a batch", func() bool {
		if s.job(id).Status.Final() {
			s.t.Fatalf("the job ended without this worker's help: %s", s.get("/v1/jobs/"+id))
		}
		return s.metric("netbreed_batches_total") > before
	})
}

func (s *server) signal(signal syscall.Signal) { must(s.t, s.process.Signal(signal)) }

func TestAJobOutlivesItsWorkersAndItsDatabase(t *testing.T) {
	t.Parallel()
	const rows = 2000
	db, spec := startPostgres(t), largeEvolution(8, 16, 14)
	api, leader := start(t, db.url, 0).withWaves(rows), start(t, db.url, 1)
	id := api.underWay(api.submit(spec)).ID

	t.Log("a worker that tries the job's batches is killed")
	helper := start(t, db.url, 1)
	helper.helps(id)
	helper.kill()
	helper = start(t, db.url, 1)
	helper.helps(id)
	api.underWay(id)

	t.Log("PostgreSQL crashes and comes back")
	db.control("restart", "--mode=immediate")
	for _, s := range []*server{api, leader, helper} {
		s.answers("/readyz", http.StatusOK)
	}
	api.answers("/v1/jobs/"+id, http.StatusOK) // a read may yet meet a connection from before the crash
	api.underWay(id)

	t.Log("the job's own worker is frozen, and the one that takes over is killed")
	leader.signal(syscall.SIGSTOP)
	thaw := time.Now().Add(20 * time.Second)
	until(t, "the other worker takes over", func() bool { return helper.metric("netbreed_rows_trained_total") > 0 })
	api.underWay(id)
	helper.kill()
	want := start(t, storetest.SQLite(t), 2).withWaves(rows).unbroken(spec)
	time.Sleep(time.Until(thaw))

	t.Log("the frozen worker wakes with a stale run, and must start from the checkpoint")
	leader.signal(syscall.SIGCONT)
	until(t, "the late worker is refused", func() bool { return strings.Contains(leader.log(), "lost the lease") })

	t.Log("another worker helps with the stages after breeding")
	helper = start(t, db.url, 1)
	until(t, "breeding ends", func() bool { return api.job(id).Progress.Stage != "breeding" })
	helper.helps(id)
	api.matches(id, want)
}

func TestEightWorkersRunEachJobOnce(t *testing.T) {
	t.Parallel()
	const jobs = 500
	db := startPostgres(t)
	workers := make([]*server, 8)
	for i := range workers {
		workers[i] = launch(t, db.url, 1) // together, on an empty database
	}
	for _, w := range workers {
		w.ready()
	}
	var ids []string
	for i := range jobs {
		ids = append(ids, workers[i%len(workers)].submit(smallJob))
	}
	var rows float64
	for _, id := range ids {
		rows += float64(workers[0].finish(id).Result.RowsTrained)
	}
	sum := func(metric string) (sum float64) {
		for _, w := range workers {
			sum += w.metric(metric)
		}
		return sum
	}
	until(t, "the workers have counted every job", func() bool { return sum("netbreed_jobs_ended_total") >= jobs })
	if ended, trained := sum("netbreed_jobs_ended_total"), sum("netbreed_rows_trained_total"); ended != jobs || trained != rows {
		t.Errorf("the workers ended %g jobs and trained %g rows, want %d and %g", ended, trained, jobs, rows)
	}
	networks := decode[service.Page[struct{}]](t, workers[0].get("/v1/networks?limit=1000"))
	if len(networks.Items) != jobs {
		t.Errorf("there are %d networks, want %d", len(networks.Items), jobs)
	}
}

// BenchmarkTwoWorkers runs one large job on one worker and then on two, each
// pinned to a core. Both runs must give the bytes of a single process on SQLite.
func BenchmarkTwoWorkers(b *testing.B) {
	if _, err := exec.LookPath("taskset"); err != nil || runtime.NumCPU() < 2 {
		b.Skip("it needs taskset and two cores")
	}
	db, spec := startPostgres(b), largeEvolution(64, 12, 12)
	api, want := start(b, db.url, 0).withWaves(30_000), start(b, storetest.SQLite(b), 2).withWaves(30_000).unbroken(spec)
	for b.Loop() {
		var workers []*server
		var seconds []float64
		for core := range 2 {
			workers = append(workers, launch(b, db.url, 1, "taskset", "--cpu-list", fmt.Sprint(core)).ready())
			j := api.finish(api.submit(spec))
			api.matches(j.ID, want)
			seconds = append(seconds, j.FinishedAt.Sub(j.CreatedAt).Seconds())
		}
		var batches, commits, committing float64
		for _, w := range workers {
			batches += w.metric("netbreed_batches_total")
			commits += w.metric("netbreed_commit_seconds_count")
			committing += w.metric("netbreed_commit_seconds_sum")
			w.stop(syscall.SIGTERM)
		}
		b.ReportMetric(seconds[0], "one-s")
		b.ReportMetric(seconds[1], "two-s")
		b.ReportMetric(seconds[0]/seconds[1], "speed-up")
		b.ReportMetric(batches, "batches")
		b.ReportMetric((2*seconds[1]-seconds[0])*1000/batches, "ms/batch") // all the core time that two workers lose
		b.ReportMetric(committing*1000/commits, "ms/checkpoint")
	}
}
