package service

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/internal/apperr"
	"github.com/netbreed/netbreed/store"
	"github.com/netbreed/netbreed/store/storetest"
)

const (
	quickJob   = `{"kind":"backprop","seed":1,"data":{"dataset":"xor"},"training":{"epochs":50}}`
	endlessJob = `{"kind":"backprop","seed":1,"data":{"dataset":"penguins","target":"species"},
		"network":{"hidden":[16]},"training":{"epochs":1000000,"patience":0}}`
	quickEvolution = `{"kind":"evolve","seed":7,"data":{"dataset":"xor"},"training":{"epochs":20},
		"evolution":{"population":7,"elite":2,"generations":6,"patience":0}}`
	endlessEvolution = `{"kind":"evolve","seed":7,"data":{"dataset":"penguins","target":"species"},"training":{"epochs":2},
		"evolution":{"population":6,"generations":100000,"patience":0}}`

	// forever is longer than any job of these tests takes, however slow the machine.
	forever = 2 * time.Minute
)

// onBoth runs test in parallel on each kind of database.
func onBoth(t *testing.T, test func(t *testing.T, db string)) {
	t.Parallel()
	storetest.Each(t, test)
}

// open starts a service that commits after every step.
func open(t testing.TB, config Config) *Service {
	t.Helper()
	if config.DB == "" {
		config.DB = storetest.SQLite(t)
	}
	config.commitInterval = cmp.Or(config.commitInterval, time.Nanosecond)
	s, err := Open(t.Context(), config)
	noError(t, err)
	t.Cleanup(func() { noError(t, s.Close()) })
	return s
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refusedAs(t *testing.T, err error, kind apperr.Kind, mention string) {
	t.Helper()
	if apperr.KindOf(err) != kind || !strings.Contains(err.Error(), mention) {
		t.Fatalf("got error %v of kind %d, want one of kind %d that mentions %q", err, apperr.KindOf(err), kind, mention)
	}
}

func specOf(t testing.TB, text string) Spec {
	t.Helper()
	var spec Spec
	noError(t, Decode([]byte(text), &spec))
	return spec
}

func submit(t testing.TB, s *Service, spec string) string {
	t.Helper()
	j, err := s.Submit(t.Context(), specOf(t, spec), "")
	noError(t, err)
	return j.ID
}

// endsAs waits for a job to end with the given status.
func endsAs(t testing.TB, s *Service, id string, want Status) *Job {
	t.Helper()
	j, err := s.Wait(t.Context(), id, forever)
	noError(t, err)
	if j.Status != want {
		t.Fatalf("the job is %s, want %s; its error is %q", j.Status, want, orZero(j.Error))
	}
	return j
}

func finish(t testing.TB, s *Service, id string) *Job {
	t.Helper()
	return endsAs(t, s, id, Succeeded)
}

// reach waits until a job has committed the given step, and is still running.
func reach(t *testing.T, s *Service, id string, step int) {
	t.Helper()
	for u, err := range s.Follow(t.Context(), id, -1) {
		noError(t, err)
		if u.Job.Status.Final() {
			t.Fatalf("the job is %s at step %d, before it could be interrupted: %s", u.Job.Status, u.Job.Progress.Step, orZero(u.Job.Error))
		}
		if u.Job.Progress.Step >= step {
			return
		}
	}
}

// execute runs SQL behind the service's back.
func execute(t *testing.T, s *Service, statement string) {
	t.Helper()
	noError(t, s.store.Queue().GetExecutor().Exec(t.Context(), statement))
}

// crash leaves a job as a worker would that took it and was killed.
func crash(t *testing.T, s *Service, id string) {
	t.Helper()
	_, err := s.store.Claim(t.Context(), id, store.Worker{ID: "killed", Platform: s.worker.Self().Platform})
	noError(t, err)
}

// everything returns all that a job made, less ids and times, one part to a line.
func everything(t *testing.T, s *Service, id string) []string {
	t.Helper()
	ctx := t.Context()
	var parts []string
	add := func(name string, v any, err error) {
		noError(t, err)
		text, err := json.Marshal(v)
		noError(t, err)
		parts = append(parts, fmt.Sprintf("%s: %s", name, text))
	}
	addNetwork := func(name, id string) {
		if id != "" {
			m, err := s.store.Model(ctx, id)
			add(name, m, err)
		}
	}
	j := finish(t, s, id)
	stats, err := s.Stats(ctx, id, Query{})
	add("statistics", stats, err)
	for _, stat := range stats.Items {
		if j.Kind == KindEvolve {
			members, champion, err := s.store.Generation(ctx, id, stat.Step)
			add("generation", members, err)
			addNetwork("champion", champion)
		}
	}
	front, err := s.Pareto(ctx, id, Query{})
	for _, point := range front.Items {
		add("front", []any{point.Parameters, point.Bytes, point.Error}, nil)
		addNetwork("front network", point.NetworkID)
	}
	add("summary", j.Result.Summary, err)
	addNetwork("result", j.Result.Network)
	artifact, err := s.store.Blob(ctx, id, store.Artifact)
	add("artifact", digest(artifact), err)
	return parts
}

func sameAsUnbroken(t *testing.T, s *Service, id, spec string) {
	t.Helper()
	alone := open(t, Config{Workers: 1, commitInterval: time.Hour})
	same(t, everything(t, s, id), everything(t, alone, submit(t, alone, spec)))
}

func same(t *testing.T, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("got  %.600s\nwant %.600s", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d parts, want %d", len(got), len(want))
	}
}
