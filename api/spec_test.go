package api

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/service"
)

func TestABadSpecNamesItsCauseAndQueuesNothing(t *testing.T) {
	c := start(t)
	const xor = `{"kind":"backprop","data":{"dataset":"xor"},`
	const data = `{"kind":"backprop","data":`
	for spec, words := range map[string][]string{
		``:                                       {"empty"},
		`[]`:                                     {"the body must be an object"},
		`null`:                                   {"kind is missing"},
		"{\n  'kind'}":                           {"line 2, column 3"},
		`{"kind":"evolve"`:                       {"ends too soon"},
		xorJob + ` {}`:                           {"after top-level value"},
		`{"kind":"evolv"}`:                       {`did you mean "evolve"`},
		`{"kind":"evolve"}`:                      {"data is missing"},
		xor + `"kind":"evolve"}`:                 {"kind is given twice"},
		xor + `"seed":-1}`:                       {"seed must be a whole number from 0 up", "-1"},
		xor + `"Training":{}}`:                   {`did you mean "training"`},
		xor + `"evolution":{}}`:                  {"evolution does not apply", `"evolve"`},
		xor + `"modular":{}}`:                    {"modular does not apply"},
		xor + `"budget":{"seconds":0}}`:          {"budget.seconds must be above 0"},
		xor + `"training":{"learningrate":1}}`:   {"training.learningrate is not a field", `did you mean "learning_rate"`},
		xor + `"training":{"learning_rate":-1}}`: {"training.learning_rate", "-1"},
		xor + `"training":{"learning_rate":1e999}}`:                                    {"training.learning_rate is out of range"},
		xor + `"training":{"epochs":"5"}}`:                                             {"training.epochs must be a whole number; got a string"},
		xor + `"training":{"optimizer":"adm"}}`:                                        {"training.optimizer", "adam"},
		xor + `"network":{"hidden":[2,1.5]}}`:                                          {"network.hidden[1] must be a whole number; got 1.5"},
		xor + `"network":{"hidden":4}}`:                                                {"network.hidden must be a list"},
		xor + `"network":{"from":"net_0"}}`:                                            {"network.from", "net_0"},
		data + `{"datset":"xor"}}`:                                                     {"data.datset", `did you mean "dataset"`},
		data + `{"dataset":"homes","target":"price"}}`:                                 {"data.dataset", "homes"},
		data + `{"dataset":"penguins"}}`:                                               {"data.target"},
		data + `{"dataset":"penguins","target":"spices"}}`:                             {"spices", "species"},
		data + `{"dataset":"penguins","target":7}}`:                                    {"data.target"},
		data + `{"inputs":[0,1],"targets":[[1],[0]]}}`:                                 {"data.inputs[0] must be a list of numbers"},
		data + `{"inputs":[[0],[1,1]],"targets":[[1],[0]]}}`:                           {"data.inputs[1] has 2 values"},
		data + `{"inputs":[[0],[null]],"targets":[[1],[0]]}}`:                          {"data.inputs[1][0] must be a number; got null"},
		data + `{"inputs":[[0],[1]],"targets":[[1e39],[0]]}}`:                          {"data.targets[0][0] must be within"},
		data + `{"inputs":[[0],[1]],"targets":[[1]]}}`:                                 {"data.targets has 1"},
		data + `{"from":"job_0"}}`:                                                     {"data.from", "job_0"},
		`{"kind":"evolve","data":{"dataset":"xor"},"evolution":{"from":"job_0"}}`:      {"evolution.from", "job_0"},
		`{"kind":"landscape","data":{"dataset":"xor"},"landscape":{"expression":"x"}}`: {"landscape.expression", "leave them out"},
	} {
		c.post("/v1/jobs", spec).refused(http.StatusBadRequest, words...)
	}
	c.post("/v1/jobs?dryrun=true", xorJob).refused(http.StatusBadRequest, `did you mean "dry_run"`)
	c.post("/v1/jobs?dry_run=true", xorJob).want(http.StatusOK)
	if jobs := c.get("/v1/jobs").body; jobs != `{"items":[],"next":null}`+"\n" {
		t.Errorf("jobs: %s", jobs)
	}
}

// jobsOfEveryKind are quick, and leave their seeds to be drawn.
var jobsOfEveryKind = []string{
	`{"kind":"backprop","data":{"dataset":"xor"},"training":{"epochs":20,"momentum":0}}`,
	`{"kind":"backprop","data":{"dataset":"penguins","target":"body_mass_g","test":0},"network":{"hidden":[]},"training":{"epochs":3}}`,
	`{"kind":"modular","data":{"inputs":[[-1],[-0.5],[0.5],[1]],"targets":[[1],[0.5],[0.5],[1]]},"training":{"epochs":20}}`,
	`{"kind":"evolve","data":{"dataset":"penguins","target":"species","test":0.7},"evolution":{"population":4,"generations":2},"training":{"epochs":2}}`,
	`{"kind":"evolve","data":{"dataset":"xor"},"evolution":{"population":6,"generations":2,"experts":[2,3]},"training":{"epochs":5}}`,
	`{"kind":"landscape","data":{"dataset":"and"},"network":{"hidden":[]},"landscape":{"x":{"weights":["b1"],"steps":5}}}`,
	`{"kind":"landscape","landscape":{"expression":"x^2+y^2"}}`,
}

func TestAResolvedSpecPostsBackToTheSameResult(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs several whole searches")
	}
	c := start(t)
	for _, spec := range jobsOfEveryKind {
		first := c.run(spec)
		var dry service.DryRun
		c.post("/v1/jobs?dry_run=true", encode(first.Spec)).want(http.StatusOK).into(&dry)
		if encode(dry.Spec) != encode(first.Spec) {
			t.Errorf("%s\nresolves to\n%s", encode(first.Spec), encode(dry.Spec))
		}
		if first.Kind != service.KindLandscape && c.weights(c.run(encode(first.Spec))) != c.weights(first) {
			t.Errorf("%s gave another network the second time", encode(first.Spec))
		}
	}
}

func TestManyPatternsStayOutOfTheJob(t *testing.T) {
	c := start(t)
	var inputs, targets [][]int
	for i := range 20_000 {
		inputs, targets = append(inputs, []int{i % 2, i % 3}), append(targets, []int{i % 5 / 3})
	}
	data := fmt.Sprintf(`{"inputs":%s,"targets":%s}`, encode(inputs), encode(targets))
	first := c.run(`{"kind":"backprop","training":{"epochs":1},"data":` + data + `}`)
	if size := len(c.get("/v1/jobs").body); size > 4000 {
		t.Errorf("the list of jobs has %d bytes", size)
	}
	evaluate := "/v1/networks/" + first.Result.Network + "/evaluate"
	if c.post(evaluate, encode(first.Spec.Data)).want(http.StatusOK).body != c.post(evaluate, data).body {
		t.Error("the stored patterns differ from those posted")
	}
	second := c.run(encode(first.Spec))
	if c.weights(second) != c.weights(first) {
		t.Error("the spec as shown gave another network")
	}
	c.delete("/v1/jobs/" + first.ID).want(http.StatusNoContent)
	c.run(encode(second.Spec))
}

func TestGoingOnWarnsOfHeldOutRowsThatTheNetworkHasSeen(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs several whole searches")
	}
	c := start(t)
	const penguins = `"data":{"dataset":"penguins","target":"species","test":0.7},"training":{"epochs":2}`
	trained := c.run(`{"kind":"backprop","seed":1,` + penguins + `}`).Result.Network
	bred := c.run(`{"kind":"evolve","seed":1,` + penguins + `,"evolution":{"population":2,"generations":0}}`).Result.Network
	var imported struct{ ID string }
	c.post("/v1/networks", c.get("/v1/networks/"+trained).body).want(http.StatusCreated).into(&imported)
	for _, test := range []struct{ network, seed, want string }{
		{trained, "null", ""}, {trained, "1", ""}, {trained, "2", ""}, {bred, "null", "learnt from validation rows"}, {imported.ID, "1", "now held out"},
	} {
		var dry service.DryRun
		spec := fmt.Sprintf(`{"kind":"backprop","seed":%s,%s,"network":{"from":%q}}`, test.seed, penguins, test.network)
		c.post("/v1/jobs?dry_run=true", spec).want(http.StatusOK).into(&dry)
		if got := strings.Join(dry.Warnings, ""); !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%s warns %q, want %q", spec, got, test.want)
		}
	}
}

func TestJobsGoOnFromEarlierOnesWithTheSameSplit(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs several whole searches")
	}
	c := start(t)
	const penguins = `"data":{"dataset":"penguins","target":"species","test":0.7}`
	bred := c.run(`{"kind":"evolve",` + penguins + `,"evolution":{"population":4,"generations":1},"training":{"epochs":2}}`)
	unchanged := c.run(fmt.Sprintf(`{"kind":"backprop",%s,"network":{"from":%q},"training":{"epochs":0}}`, penguins, bred.Result.Network))
	if got, want := unchanged.Result.Test, bred.Result.Test; !near(got.Error, want.Error) || encode(got.Confusion) != encode(want.Confusion) {
		t.Errorf("the same network tests as %s, and before as %s", encode(got), encode(want))
	}
	goOn := `{"kind":"evolve",` + penguins + `,"evolution":{"from":"JOB","generations":1},"training":{"epochs":2}}`
	further := c.run(strings.Replace(goOn, "JOB", bred.ID, 1))
	if *further.Spec.Seed != *bred.Spec.Seed {
		t.Errorf("the seed went from %d to %d", *bred.Spec.Seed, *further.Spec.Seed)
	}
	c.post("/v1/jobs", strings.Replace(goOn, "JOB", unchanged.ID, 1)).refused(http.StatusBadRequest, "network.from")
	c.post("/v1/jobs", fmt.Sprintf(`{"kind":"backprop","data":{"dataset":"xor"},"network":{"from":%q}}`, bred.Result.Network)).refused(http.StatusBadRequest, "network.from")
}

func TestANetworkKeepsItsSplitThroughEditsAndTheEndOfItsJob(t *testing.T) {
	c := start(t)
	const spec = `{"kind":"backprop","data":{"dataset":"penguins","target":"species"},"training":{"epochs":1}%s}`
	first := c.run(fmt.Sprintf(spec, ""))
	var edited struct{ ID string }
	c.post("/v1/networks/"+first.Result.Network+"/edits", `{"edits":[{"op":"add_layer","layer":0}]}`).want(http.StatusCreated).into(&edited)
	c.delete("/v1/jobs/" + first.ID).want(http.StatusNoContent)
	for _, id := range []string{first.Result.Network, edited.ID} {
		if next := c.run(fmt.Sprintf(spec, `,"network":{"from":"`+id+`"}`)); *next.Spec.Seed != *first.Spec.Seed {
			t.Errorf("the seed went from %d to %d", *first.Spec.Seed, *next.Spec.Seed)
		}
	}
}
