package api

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

// breedingJob learns from few rows, since a search takes its work from their number.
const breedingJob = `{"kind":"evolve","seed":7,"data":{"dataset":"penguins","target":"species","validation":0.1,"test":0.8},
	"evolution":{"population":5,"generations":3},"training":{"epochs":3}}`

func TestResultsSurviveARestartAndAnotherWorkerCount(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db string) {
		c := startWith(t, setup{db: db, workers: new(1)})
		bred := c.run(breedingJob)
		path := "/v1/jobs/" + bred.ID
		before := map[string]string{}
		for _, path := range []string{path, path + "/stats", path + "/generations/0", path + "/generations/3", path + "/best", path + "/pareto", "/v1/networks"} {
			before[path] = c.get(path).want(http.StatusOK).body
		}
		c.stop()

		c = startWith(t, setup{db: db})
		for path, want := range before {
			if got := c.get(path).body; got != want {
				t.Errorf("%s was %s, and is %s", path, want, got)
			}
		}
		if c.weights(c.run(breedingJob)) != c.weights(bred) {
			t.Error("one worker and two bred different networks")
		}
	})
}

func TestTheHistoryOfAJob(t *testing.T) {
	c := start(t)
	bred := c.run(breedingJob)
	path := "/v1/jobs/" + bred.ID

	var stats service.Page[job.Stat]
	c.get(path + "/stats").want(http.StatusOK).into(&stats)
	rows, err := csv.NewReader(strings.NewReader(c.get(path + "/stats?format=csv").body)).ReadAll()
	must(t, err)
	if len(stats.Items) < 4 || len(rows) != len(stats.Items)+1 {
		t.Fatalf("%d statistics, and %d lines of CSV", len(stats.Items), len(rows))
	}
	for i, stat := range stats.Items {
		if best, _ := strconv.ParseFloat(rows[i+1][1], 64); best != *stat.BestError {
			t.Errorf("CSV has %v for %s", rows[i+1], encode(stat))
		}
	}

	var members service.Page[service.Member]
	if c.get(path + "/generations/1").want(http.StatusOK).into(&members); len(members.Items) != 5 {
		t.Errorf("generation 1 is %s", encode(members))
	}
	c.get(path + "/generations/99").refused(http.StatusNotFound)
	c.get(path+"/generations/last").refused(http.StatusBadRequest, "whole number")
	c.get(path+"/stats?format=cvs").refused(http.StatusBadRequest, "csv")

	var front service.Page[service.FrontPoint]
	c.get(path + "/pareto").want(http.StatusOK).into(&front)
	c.delete("/v1/networks/"+bred.Result.Network).refused(http.StatusConflict, bred.ID)
	c.delete(path).want(http.StatusNoContent)
	c.get(path).refused(http.StatusNotFound, bred.ID)
	for _, id := range []string{bred.Result.Network, front.Items[0].NetworkID} {
		c.post("/v1/networks/"+id+"/evaluate", `{"dataset":"penguins"}`).want(http.StatusOK)
		c.post("/v1/networks/"+id+"/evaluate", `{"dataset":"penguins","metric":"mape"}`).refused(http.StatusBadRequest, "data.metric", "mape")
	}
}

func TestEventsResumeAfterTheLastOneSeen(t *testing.T) {
	c := start(t)
	path := "/v1/jobs/" + c.submit(breedingJob).ID + "/events"
	whole := c.get(path).want(http.StatusOK)
	resumed := c.get(path, "Last-Event-ID", "1").want(http.StatusOK)
	if got := whole.Header.Get("Content-Type"); got != "text/event-stream" {
		t.Errorf("Content-Type is %q", got)
	}
	for step, want := range []int{0, 0, 1, 1} {
		event := fmt.Sprintf("id: %d\nevent: stat\ndata: {\"step\":%[1]d,", step)
		if strings.Count(whole.body, event) != 1 || strings.Count(resumed.body, event) != want {
			t.Errorf("step %d in:\n%s\nand resumed:\n%s", step, whole.body, resumed.body)
		}
	}
	for _, r := range []response{whole, resumed} {
		if _, last, _ := strings.Cut(r.body, "event: done\ndata: "); !strings.Contains(last, `"status":"succeeded"`) {
			t.Errorf("the stream does not end with the job:\n%s", r.body)
		}
	}
	c.get("/v1/jobs/job_0/events").refused(http.StatusNotFound)
}

func TestAnIdempotencyKeyMakesOneJob(t *testing.T) {
	c := start(t)
	const spec = `{"kind":"backprop","data":{"dataset":"or"},"training":{"epochs":1}}`
	first := c.post("/v1/jobs", spec, "Idempotency-Key", "k").want(http.StatusAccepted)
	if again := c.submit(spec, "Idempotency-Key", "k"); "/v1/jobs/"+again.ID != first.Header.Get("Location") {
		t.Errorf("the retry made %s beside %s", again.ID, first.Header.Get("Location"))
	}
	c.post("/v1/jobs", xorJob, "Idempotency-Key", "k").refused(http.StatusConflict, "Idempotency-Key")
}

func TestCancelKeepsTheBestSoFar(t *testing.T) {
	c := start(t)
	running := c.submit(endlessJob)
	path := "/v1/jobs/" + running.ID
	for running.Progress.Step == 0 && !running.Status.Final() {
		c.get(path, "Prefer", "respond-async, wait=0.05").want(http.StatusOK).into(&running)
	}
	c.delete(path).refused(http.StatusConflict, "cancel")
	c.post(path+"/cancel", "").want(http.StatusOK).into(&running)
	if running.Status != service.Cancelled || running.Result == nil {
		t.Fatalf("got %s", encode(running))
	}
	c.post("/v1/networks/"+running.Result.Network+"/predict", `{"inputs":[[0,1]]}`).want(http.StatusOK)
}

func TestShutdownEndsStreams(t *testing.T) {
	c := startWith(t, setup{workers: new(0)})
	stream := c.open(http.MethodGet, "/v1/jobs/"+c.submit(xorJob).ID+"/events", nil)
	c.stop()
	// A stream that had to be cut would fail to read.
	if events := read(t, stream).body; strings.Contains(events, "event: problem") {
		t.Errorf("got:\n%s", events)
	}
}

func TestJobsAreSearchedByEveryWord(t *testing.T) {
	c := startWith(t, setup{workers: new(0)})
	table := c.upload("", colours()).ID
	var ids []string
	for _, spec := range []string{
		`{"kind":"backprop","name":"Größe 100%","data":{"dataset":"xor"}}`,
		`{"kind":"evolve","name":"first","data":{"dataset":"` + table + `","target":"price"}}`,
		`{"kind":"backprop","name":"second","data":{"dataset":"` + table + `","target":"size"}}`,
	} {
		ids = append(ids, c.submit(spec).ID)
	}
	for search, want := range map[string][]string{
		"": {ids[2], ids[1], ids[0]}, "GRÖßE": {ids[0]}, "%": {ids[0]}, table: {ids[2], ids[1]},
		"backprop queued": {ids[2], ids[0]}, "evolve price": {ids[1]}, "evolve size": nil, ids[1]: {ids[1]},
	} {
		var got []string
		for cursor := new(""); cursor != nil; {
			var page service.Page[service.Job]
			c.get("/v1/jobs?" + url.Values{"search": {search}, "limit": {"1"}, "cursor": {*cursor}}.Encode()).want(http.StatusOK).into(&page)
			for _, job := range page.Items {
				got = append(got, job.ID)
			}
			cursor = page.Next
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q finds %q, want %q", search, got, want)
		}
	}
}

func TestARequestHasNoDefaultsAndGivesTheSameNetwork(t *testing.T) {
	c := start(t)
	table := c.upload("name=colours", colours()).ID
	first := c.run(`{"kind":"backprop","data":{"dataset":"colours","target":"size"},"network":{"hidden":[]},"training":{"epochs":2}}`)
	answer := c.get("/v1/jobs/" + first.ID + "/request").want(http.StatusOK)
	var request service.Spec
	answer.into(&request)
	if request.Data.Dataset != table || request.Data.Task != "" || request.Data.Test != nil || request.Training.LearningRate != nil || request.Network.Activation != nil {
		t.Errorf("the request is %s", answer.body)
	}
	if c.weights(c.run(answer.body)) != c.weights(first) {
		t.Error("posting the request gives another network")
	}
}

func TestABriefListLacksOnlyImportance(t *testing.T) {
	c := start(t)
	job := c.run(`{"kind":"backprop","data":{"dataset":"penguins","target":"species"},"training":{"epochs":1}}`)
	var page service.Page[service.Job]
	c.get("/v1/jobs?brief=true").want(http.StatusOK).into(&page)
	if job.Result.Importance = nil; encode(page.Items[0]) != encode(job) {
		t.Errorf("got %s, want %s", encode(page.Items[0]), encode(job))
	}
}
