package api

import (
	"net/http"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/model"
)

func TestAJobScoresAndDrawsAnotherNetworkOrThreshold(t *testing.T) {
	c := start(t)
	data := `{"kind":"backprop","seed":1,"data":{"dataset":"` + c.upload("", colours()).ID + `","target":"size"},`
	job, untrained := c.run(data+`"training":{"epochs":20}}`), c.run(data+`"training":{"epochs":0}}`)
	path := "/v1/jobs/" + job.ID
	for query, want := range map[string]*model.Score{"": job.Result.Test, "?network=" + untrained.Result.Network: untrained.Result.Test} {
		if got := strings.TrimSpace(c.get(path + "/score" + query).want(http.StatusOK).body); got != encode(want) {
			t.Errorf("%q scores %s, want %s", query, got, encode(want))
		}
	}
	fit := func(path, query string) string { return c.get(path + "/plots/fit" + query).want(http.StatusOK).body }
	if got := fit(path, "?network="+untrained.Result.Network); got != fit("/v1/jobs/"+untrained.ID, "") || got == fit(path, "") {
		t.Error("network= does not draw that network")
	}

	var eager model.Score
	path = "/v1/jobs/" + untrained.ID
	c.get(path + "/score?threshold=1e-30").want(http.StatusOK).into(&eager)
	if m := eager.Confusion; (m[0][0]+m[1][0])*(m[0][1]+m[1][1]) != 0 || fit(path, "?threshold=1e-30") == fit(path, "?threshold=1") {
		t.Errorf("at the lowest threshold the confusion is %v, or the plot ignores it", m)
	}
	var evaluated model.Score
	c.post("/v1/networks/"+untrained.Result.Network+"/evaluate?threshold=1e-30", `{"dataset":"`+untrained.Spec.Data.Dataset+`"}`).want(http.StatusOK).into(&evaluated)
	if m := evaluated.Confusion; (m[0][0]+m[1][0])*(m[0][1]+m[1][1]) != 0 {
		t.Errorf("evaluated at the lowest threshold, the confusion is %v", m)
	}
	c.get(path+"/score?threshold=2").refused(http.StatusBadRequest, "threshold")
	c.get(path+"/score?network="+strings.TrimPrefix(c.imported(andNetwork), "/v1/networks/")).refused(http.StatusBadRequest, "takes patterns")
}

func TestADryRunOfAPredictionNamesTheColumnsToKeep(t *testing.T) {
	c := start(t)
	path := c.trained(colours(), `"size"`) + "/predict?dry_run=true"
	answer := c.post(path, "id,a,b,colour,price\nr1,1,2,red,3\n", "Content-Type", "text/csv").want(http.StatusOK)
	if want := `{"rows":1,"columns":["id","a","b","colour","price"]}` + "\n"; answer.body != want {
		t.Errorf("got %s, want %s", answer.body, want)
	}
}
