package api

import (
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/store/storetest"
)

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-5*max(1, math.Abs(want)) }

func TestANetworkIsImportedScoredEditedAndDeleted(t *testing.T) {
	storetest.Each(t, func(t *testing.T, db string) {
		c := startWith(t, setup{db: db})
		network := c.imported(andNetwork)
		var score model.Score
		c.post(network+"/evaluate", `{"dataset":"and"}`).want(http.StatusOK).into(&score)
		if want := math.Pow(sigmoid(-7.5), 2) + 3*math.Pow(sigmoid(-2.5), 2); !near(score.Error, want) {
			t.Errorf("the error is %v, want %v", score.Error, want)
		}

		const toOr = `{"op":"set_threshold","layer":0,"node":0,"threshold":2.5}`
		edited := c.post(network+"/edits", `{"edits":[`+toOr+`]}`).want(http.StatusCreated).Header.Get("Location")
		for path, want := range map[string]float64{network: sigmoid(-2.5), edited: sigmoid(2.5)} {
			if got := c.ask(path, `{"inputs":[[0,1]]}`).Outputs[0][0]; !near(got, want) {
				t.Errorf("%s answers %v, want %v", path, got, want)
			}
		}

		before := c.get("/v1/networks").body
		c.post(network+"/edits", `{"edits":[`+toOr+`,{"op":"remove_node","layer":3,"node":0}]}`).refused(http.StatusBadRequest, "edits[1].layer")
		c.post(network+"/edits", `{}`).refused(http.StatusBadRequest, "edits is empty")
		if after := c.get("/v1/networks").body; after != before || strings.Count(after, `"id"`) != 2 {
			t.Errorf("networks went from %s to %s", before, after)
		}

		c.delete(network).want(http.StatusNoContent)
		c.post(network+"/predict", `{"inputs":[[0,1]]}`).refused(http.StatusNotFound)
		c.get(network).refused(http.StatusNotFound)
	})
}

func TestADeletionByAnotherProcessIsSeen(t *testing.T) {
	t.Parallel()
	db := storetest.Postgres(t)
	here, there := startWith(t, setup{db: db}), startWith(t, setup{db: db})
	network := here.imported(andNetwork)
	here.ask(network, `{"inputs":[[0,1]]}`)
	there.delete(network).want(http.StatusNoContent)
	time.Sleep(time.Second)
	here.post(network+"/predict", `{"inputs":[[0,1]]}`).refused(http.StatusNotFound)
}

func TestABadNetworkNamesItsCause(t *testing.T) {
	c := start(t)
	for network, word := range map[string]string{
		`{}`: "layers",
		`{"layers":[{"activation":"relu","weights":[[1]],"bias":[0]}]}`:        `layers[0].bias is not a field; did you mean "biases"`,
		`{"layers":[{"activation":"relu","weights":[[1,null]],"biases":[0]}]}`: "layers[0].weights[0] must be a list, each item a number; got null",
		`{"layers":[{"activation":"rule","weights":[[1]],"biases":[0]}]}`:      "relu",
		`{"format":2,"blocks":[]}`: "format",
	} {
		c.post("/v1/networks", network).refused(http.StatusBadRequest, word)
	}
}

func TestEveryFormatIsServed(t *testing.T) {
	c := start(t)
	job := c.run(`{"kind":"backprop","data":{"dataset":"penguins","target":"species"},"training":{"epochs":5}}`)
	for _, path := range []string{"/v1/networks/" + job.Result.Network, "/v1/jobs/" + job.ID + "/best"} {
		for query, want := range map[string][2]string{
			"":                        {"application/json", job.Result.Network},
			"format=c&prefix=bird":    {"text/plain", "void bird_predict("},
			"format=c&precision=int8": {"text/plain", "int8_t"},
			"format=go":               {"text/plain", "package netbreed"},
			"format=onnx":             {"application/octet-stream", "output"},
			"format=dot":              {"text/vnd.graphviz", "digraph"},
			"format=svg":              {"image/svg+xml", "<svg"},
		} {
			r := c.get(path + "?" + query).want(http.StatusOK)
			if !strings.HasPrefix(r.Header.Get("Content-Type"), want[0]) || !strings.Contains(r.body, want[1]) {
				t.Errorf("?%s gives %s %.200q, want %q", query, r.Header.Get("Content-Type"), r.body, want)
			}
		}
		c.get(path+"?format=onx").refused(http.StatusBadRequest, `did you mean "onnx"`)
		c.get(path+"?precision=int8").refused(http.StatusBadRequest, "format=c")
		c.get(path+"?format=c&prefix=a-b").refused(http.StatusBadRequest, "prefix")
	}
}
