package e2e

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

// everyKind holds jobs that each last for a few checkpoints. The search on a table has a test of its own.
var everyKind = map[string]string{
	"backprop on patterns": `{"kind":"backprop",` + xor + `,"network":{"hidden":[16]},
		"training":{"epochs":400000,"target_error":0,"shuffle":true,"momentum":0.5}}`,
	"backprop on a table": `{"kind":"backprop",` + penguins + `,"network":{"hidden":[32,32]},
		"training":{"epochs":10000,"patience":0,"dropout":0.1}}`,
	"modular on patterns": `{"kind":"modular",` + xor + `,"modular":{"experts":2,"restarts":2},
		"training":{"epochs":100000,"target_error":0}}`,
	"modular on a table": `{"kind":"modular",` + penguins + `,"network":{"hidden":[16]},"modular":{"experts":3,"restarts":1},
		"training":{"epochs":5000,"patience":0}}`,
	"evolve on patterns": `{"kind":"evolve",` + xor + `,"training":{"epochs":3000,"target_error":0},
		"evolution":{"population":20,"generations":20,"patience":0}}`,
	"landscape": `{"kind":"landscape",` + penguins + `,"network":{"hidden":[64,64]},
		"landscape":{"x":{"direction":"random","steps":151},"y":{"direction":"random","steps":151}}}`,
}

func TestKilledJobsEndWithTheBytesOfUnbrokenOnes(t *testing.T) {
	t.Parallel()
	const kills = 20
	rng, db := rand.New(rand.NewPCG(1, 2)), storetest.SQLite(t)
	jobs := map[string][]string{} // of each kind; the last may be unfinished
	for kill := range kills {
		// Every third start waits for all jobs to advance, so it has a slot for each, or they would run in turn to their ends.
		s := start(t, db, []int{1, 2, 6, 3, 1, 8}[kill%6])
		var running []service.Job
		for _, kind := range sortedKeys(everyKind) {
			if ids := jobs[kind]; len(ids) == 0 || s.job(ids[len(ids)-1]).Status.Final() {
				jobs[kind] = append(ids, s.submit(everyKind[kind]))
			}
			running = append(running, s.job(jobs[kind][len(jobs[kind])-1]))
		}
		// A job that dies too often in a row with no progress is meant to fail.
		if kill%service.MaxAttempts == service.MaxAttempts-1 {
			for _, j := range running {
				s.passes(j.ID, j.Progress.Step)
			}
		}
		time.Sleep(time.Duration(rng.Int64N(int64(500 * time.Millisecond))))
		s.kill()
	}

	s, reference := start(t, db, 2), start(t, storetest.SQLite(t), 2)
	for kind, ids := range jobs {
		want := reference.unbroken(everyKind[kind])
		for _, id := range ids {
			s.matches(id, want)
		}
	}
}

func TestASearchKilledAfterEachCheckpointEndsWithTheSameBytes(t *testing.T) {
	t.Parallel()
	const spec = `{"kind":"evolve",` + penguins + `,"evolution":{"generations":2}}`
	db := storetest.SQLite(t)
	s := start(t, db, 1)
	j, stages := s.job(s.submit(spec)), map[string]bool{}
	for kill := 0; ; kill++ {
		committed := s.job(j.ID).Progress.Seconds
		until(t, "the job commits", func() bool {
			j = s.job(j.ID)
			return j.Progress.Seconds > committed || j.Status.Final()
		})
		if j.Status.Final() {
			break
		}
		s.kill()
		s, stages[j.Progress.Stage] = start(t, db, 1+kill%2), true
	}
	// A stage that is over within a quarter of a second gets no checkpoint. Package service interrupts those too.
	if t.Log("killed while", sortedKeys(stages)); !stages["breeding"] || !stages["refitting"] {
		t.Error("the kills missed the first stage or the last")
	}
	s.matches(j.ID, start(t, storetest.SQLite(t), 2).unbroken(spec))
}

func TestTerminatedJobsAreHandedBack(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	s := start(t, db, 1)
	id := s.submit(endlessJob)
	// More often than a job may crash, with no time for a checkpoint in between.
	step := s.underWay(id).Progress.Step
	for range service.MaxAttempts + 1 {
		s.stop(syscall.SIGTERM)
		s = start(t, db, 1)
	}
	if resumed := s.job(id).Progress.Step; resumed < step || s.underWay(id).Progress.Step <= resumed {
		t.Errorf("the job did not go on from step %d", step)
	}
	if s.metric("netbreed_workers_lost_total") != 0 {
		t.Error("the job had to be taken back from its worker")
	}
}

func TestACancelledJobStaysCancelled(t *testing.T) {
	t.Parallel()
	db := storetest.SQLite(t)
	s := start(t, db, 1)
	before, after := s.submit(endlessJob), s.submit(endlessJob)
	s.underWay(before)
	s.underWay(after)
	answers := map[string]string{before: s.post("/v1/jobs/"+before+"/cancel", "")}
	s.kill()
	api := start(t, db, 0) // this one's worker is dead when it is asked
	answers[after] = api.post("/v1/jobs/"+after+"/cancel", "")
	api.kill()

	s = start(t, db, 1)
	s.finish(s.submit(smallJob))
	for id, want := range answers {
		s.get("/v1/networks/" + s.endsAs(id, service.Cancelled).Result.Network)
		if got := s.get("/v1/jobs/" + id); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

// capped returns a wrapper for [launch] that gives a process so many bytes of memory.
func capped(t *testing.T, bytes string) []string {
	if _, err := exec.LookPath("prlimit"); err != nil {
		t.Skip("there is no prlimit")
	}
	return []string{"prlimit", "--core=0", "--data=" + bytes, "env", "GOMAXPROCS=2"}
}

func TestAJobThatKeepsKillingItsProcessFails(t *testing.T) {
	t.Parallel()
	db, tooLittle := storetest.SQLite(t), capped(t, "300000000")
	api := start(t, db, 0)
	id := api.submit(`{"kind":"backprop",` + xor + `,"network":{"hidden":[4400,4400]},"training":{"optimizer":"adam"}}`)
	api.kill()
	for range service.MaxAttempts {
		until(t, "the job runs out of memory", launch(t, db, 1, tooLittle...).dead)
	}
	s := launch(t, db, 1, tooLittle...).ready()
	if j := s.endsAs(id, service.Failed); !strings.Contains(*j.Error, "died 3 times") {
		t.Errorf("the error is %q", *j.Error)
	}
	s.finish(s.submit(smallJob))
}
