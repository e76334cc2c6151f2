package e2e

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/netbreed/netbreed/service"
)

const (
	xor      = `"seed":7,"data":{"dataset":"xor"}`
	penguins = `"seed":7,"data":{"dataset":"penguins","target":"species"}`

	smallJob   = `{"kind":"backprop",` + xor + `,"training":{"epochs":20}}`
	endlessJob = `{"kind":"backprop",` + penguins + `,"network":{"hidden":[16]},"training":{"epochs":1000000000,"patience":0}}`
)

func (s *server) submit(spec string) (id string) {
	s.t.Helper()
	return decode[service.Job](s.t, s.post("/v1/jobs", spec)).ID
}

func (s *server) job(id string) service.Job {
	s.t.Helper()
	return decode[service.Job](s.t, s.get("/v1/jobs/"+id))
}

// passes waits until a job has committed a step beyond the given one, or has ended.
func (s *server) passes(id string, step int) (j service.Job) {
	s.t.Helper()
	until(s.t, "the job advances", func() bool {
		j = s.job(id)
		return j.Progress.Step > step || j.Status.Final()
	})
	return j
}

// underWay waits until a job commits another step, and is still running.
func (s *server) underWay(id string) service.Job {
	s.t.Helper()
	j := s.passes(id, s.job(id).Progress.Step)
	if j.Status != service.Running {
		s.t.Fatalf("the job ended before it could be interrupted: %s", s.get("/v1/jobs/"+id))
	}
	return j
}

// endsAs waits for a job to end with the given status.
func (s *server) endsAs(id string, want service.Status) (j service.Job) {
	s.t.Helper()
	until(s.t, "the job ends", func() bool {
		j = s.job(id)
		return j.Status.Final()
	})
	if j.Status != want {
		s.t.Fatalf("the job is %s, want %s: %s", j.Status, want, s.get("/v1/jobs/"+id))
	}
	return j
}

func (s *server) finish(id string) service.Job {
	s.t.Helper()
	return s.endsAs(id, service.Succeeded)
}

// metric returns the sum of the series of a metric.
func (s *server) metric(name string) (sum float64) {
	s.t.Helper()
	for _, series := range regexp.MustCompile(`(?m)^`+name+`(?:\{.*\})? (\S+)$`).FindAllStringSubmatch(s.get("/metrics"), -1) {
		value, err := strconv.ParseFloat(series[1], 64)
		must(s.t, err)
		sum += value
	}
	return sum
}

var (
	networkID   = regexp.MustCompile(`net_[0-9a-z]{20}`)
	idsAndTimes = regexp.MustCompile(`(job|net|ds)_[0-9a-z]{20}|"(\w+_at|seconds)": ?[^,}]+`)
)

// A record is everything that the API tells of a job, by the path that it came from.
type record struct {
	paths   []string
	answers map[string]string
}

// record reads a job, its history, its grid and every network that those name.
func (s *server) record(id string) record {
	s.t.Helper()
	r := record{answers: map[string]string{}}
	var add func(path string)
	add = func(path string) {
		if _, seen := r.answers[path]; !seen {
			r.paths, r.answers[path] = append(r.paths, path), s.get(path)
			for _, network := range networkID.FindAllString(r.answers[path], -1) {
				add("/v1/networks/" + network)
			}
		}
	}
	job, j := "/v1/jobs/"+id, s.job(id)
	add(job)
	add(job + "/stats?format=csv")
	switch {
	case j.Kind == service.KindEvolve:
		for n := range j.Progress.Step + 1 {
			add(fmt.Sprintf("%s/generations/%d?limit=1000", job, n))
		}
		if j.Status.Final() {
			add(job + "/pareto?limit=1000")
		}
	case j.Kind == service.KindLandscape && j.Status.Final():
		add(job + "/landscape")
	}
	return r
}

// unbroken runs a job to its end, and reads it.
func (s *server) unbroken(spec string) record {
	s.t.Helper()
	return s.record(s.finish(s.submit(spec)).ID)
}

// matches waits for a job to succeed with the bytes of an unbroken run, ids and times apart.
func (s *server) matches(id string, unbroken record) {
	s.t.Helper()
	s.finish(id)
	broken := s.record(id)
	for i, path := range broken.paths[:min(len(broken.paths), len(unbroken.paths))] {
		got := idsAndTimes.ReplaceAllString(broken.answers[path], "")
		want := idsAndTimes.ReplaceAllString(unbroken.answers[unbroken.paths[i]], "")
		if got != want {
			from := max(commonPrefix(got, want)-100, 0)
			s.t.Fatalf("%s differs from an unbroken run's:\ngot  …%.300s\nwant …%.300s", path, got[from:], want[from:])
		}
	}
	if len(broken.paths) != len(unbroken.paths) {
		s.t.Fatalf("got %s\nwant %s", strings.Join(broken.paths, " "), strings.Join(unbroken.paths, " "))
	}
}

func commonPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
