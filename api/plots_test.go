package api

import (
	"image/png"
	"net/http"
	"strings"
	"testing"
)

func TestPlotsOfEachKindOfJob(t *testing.T) {
	c := start(t)
	c.upload("name=colours", colours())
	for spec, plots := range map[string]map[string][]string{
		xorJob: {
			"progress": {"epoch", "best so far"},
			"fit":      {"Confusion", "On 4 patterns"},
			"boundary": {"x1", "x2"},
		},
		`{"kind":"modular","data":{"dataset":"colours","target":["price","b"]},"training":{"epochs":20}}`: {
			"progress":              {"training loss"},
			"fit?target=b":          {"actual b", "predicted b"},
			"boundary?x=colour&y=A": {"Predicted price", "green", "a"},
			"gates":                 {"expert 0", "expert 1"},
		},
		`{"kind":"evolve","seed":1,"data":{"dataset":"colours","target":"size"},"evolution":{"population":4,"generations":1},"training":{"epochs":20}}`: {
			"progress": {"generation", "mean of the population"},
			"pareto":   {"parameters", "chosen"},
			"fit":      {"small", "large"},
			"boundary": {"Decision boundary", "small"},
		},
	} {
		job := c.run(spec)
		for name, labels := range plots {
			svg := c.get("/v1/jobs/" + job.ID + "/plots/" + name).want(http.StatusOK).body
			for _, label := range labels {
				if !strings.Contains(svg, ">"+label+"<") {
					t.Errorf("%s of a %s job lacks the label %q", name, job.Kind, label)
				}
			}
		}
	}
}

func TestPlotsOfARunningJob(t *testing.T) {
	c := start(t)
	path := "/v1/jobs/" + c.submit(endlessJob).ID
	for c.get(path+"/best").StatusCode == http.StatusConflict {
		c.get(path + "/plots/progress").want(http.StatusOK)
	}
	r := c.get(path + "/plots/boundary?format=png&theme=dark").want(http.StatusOK)
	picture, err := png.Decode(strings.NewReader(r.body))
	must(t, err)
	if red, _, _, _ := picture.At(0, 0).RGBA(); red > 0x4000 || r.Header.Get("Content-Type") != "image/png" {
		t.Errorf("a dark PNG is %s and starts with %v", r.Header.Get("Content-Type"), picture.At(0, 0))
	}
}

func TestPlotsThatDoNotApplySayWhy(t *testing.T) {
	c := start(t)
	plots := "/v1/jobs/" + c.run(xorJob).ID + "/plots/"
	c.get(plots+"progres").refused(http.StatusNotFound, `"progress"`)
	c.get(plots+"pareto").refused(http.StatusBadRequest, "evolve")
	c.get(plots+"gates").refused(http.StatusBadRequest, "experts")
	c.get(plots+"boundary?x=x3").refused(http.StatusBadRequest, "x3", "x1, x2")
	c.get(plots+"fit?format=gif").refused(http.StatusBadRequest, "format")
	c.get(plots+"fit?theme=sepia").refused(http.StatusBadRequest, "theme")
	c.get("/v1/jobs/none/plots/fit").refused(http.StatusNotFound)
	landscape := c.run(`{"kind":"landscape","landscape":{"expression":"x^2","x":{"range":[-1,1],"steps":5}}}`)
	c.get("/v1/jobs/"+landscape.ID+"/plots/fit").refused(http.StatusBadRequest, "/landscape?format=svg")

	idle := startWith(t, setup{workers: new(0)})
	plots = "/v1/jobs/" + idle.submit(`{"kind":"evolve","data":{"dataset":"xor"}}`).ID + "/plots/"
	idle.get(plots + "progress").want(http.StatusOK)
	idle.get(plots+"fit").refused(http.StatusConflict, "no network yet")
	idle.get(plots+"pareto").refused(http.StatusConflict, "queued")
}

func TestTheFrontIsDrawnWhileItIsBred(t *testing.T) {
	c := start(t)
	path := "/v1/jobs/" + c.submit(`{"kind":"evolve","seed":7,"data":{"dataset":"penguins","target":"species"},
		"training":{"epochs":2},"evolution":{"population":6,"generations":1000000,"patience":0}}`).ID
	for c.get(path+"/best").StatusCode == http.StatusConflict {
		c.get(path, "Prefer", "wait=0.1")
	}
	if live := c.get(path + "/plots/pareto").want(http.StatusOK).body; !strings.Contains(live, "parameters") || strings.Contains(live, "chosen") {
		t.Errorf("the plot of a running job must show a front, and no choice: %.300s", live)
	}
	c.post(path+"/cancel", "").want(http.StatusOK)
	if !strings.Contains(c.get(path+"/plots/pareto").want(http.StatusOK).body, "chosen") {
		t.Error("the plot of an ended job lacks its result")
	}
}
