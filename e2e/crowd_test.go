package e2e

import (
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

// BenchmarkCrowd posts sixty jobs of 3 s at once to one slot, and compares them with five that run alone.
func BenchmarkCrowd(b *testing.B) {
	s := start(b, storetest.SQLite(b), 1).withWaves(30_000)
	const spec = `{"kind":"evolve","seed":7,"data":{"dataset":"waves","target":"y"},"budget":{"seconds":3}}`
	report := func(name string, ids []string) {
		var scores []float64
		for _, id := range ids {
			scores = append(scores, *s.finish(id).Result.Test.R2)
		}
		b.Logf("%s: %.4f", name, scores)
		slices.Sort(scores)
		b.ReportMetric(scores[0], name+"-worst-R²")
		b.ReportMetric(scores[len(scores)/2], name+"-median-R²")
	}
	for b.Loop() {
		var alone, crowd []string
		for range 5 {
			alone = append(alone, s.finish(s.submit(spec)).ID)
		}
		for range 60 {
			crowd = append(crowd, s.submit(spec))
		}
		report("alone", alone)
		report("crowd", crowd)
	}
}

// inLongQueue does what users do while so many long jobs wait, and returns how long each thing took.
func inLongQueue(t testing.TB, db string, jobs int) map[string]time.Duration {
	s := start(t, db, 1)
	var ids []string
	for range jobs {
		ids = append(ids, s.submit(endlessJob))
	}
	s.underWay(ids[0])
	took := map[string]time.Duration{}
	timed := func(name string, do func()) {
		began := time.Now()
		do()
		took[name] = time.Since(began)
	}
	cancel := func(id string) service.Job { return decode[service.Job](t, s.post("/v1/jobs/"+id+"/cancel", "")) }
	var network string
	timed("xor", func() { network = s.finish(s.submit(`{"kind":"backprop",` + xor + `}`)).Result.Network })
	timed("evaluate", func() { s.post("/v1/networks/"+network+"/evaluate", `{"dataset":"xor"}`) })
	timed("cancel-queued", func() { cancel(ids[jobs-1]) })
	timed("cancel-running", func() {
		if j := cancel(ids[0]); j.Status != service.Cancelled || j.Result.Test == nil {
			t.Errorf("a cancel gave %s, with the result %+v", j.Status, j.Result)
		}
	})
	timed("sigterm", func() { s.stop(syscall.SIGTERM) })

	s = start(t, db, 1)
	s.underWay(ids[1])
	if lost, left := s.metric("netbreed_workers_lost_total"), s.metric("netbreed_jobs"); lost != 0 || int(left) != jobs-2 {
		t.Errorf("%g workers were lost, and %g of %d jobs are left", lost, left, jobs-2)
	}
	s.kill()
	return took
}

func TestALongQueueHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	inLongQueue(t, storetest.SQLite(t), 50)
}

func BenchmarkLongQueue(b *testing.B) {
	for name, db := range map[string]func(testing.TB) string{"sqlite": storetest.SQLite, "postgres": storetest.Postgres} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for what, took := range inLongQueue(b, db(b), 5000) {
					b.ReportMetric(took.Seconds()*1000, fmt.Sprint(what, "-ms"))
				}
			}
		})
	}
}
