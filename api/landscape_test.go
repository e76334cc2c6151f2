package api

import (
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/landscape"
	"github.com/netbreed/netbreed/engine/model"
)

func TestLandscapeInEveryFormat(t *testing.T) {
	c := start(t)
	job := c.run(`{"kind":"landscape","data":{"dataset":"and"},"network":{"hidden":[]},
		"landscape":{"x":{"weights":["b1"],"range":[-10,10]},"fixed":{"w1":1,"w2":1}}}`)
	path := "/v1/jobs/" + job.ID + "/landscape"
	var curve landscape.Grid
	c.get(path).want(http.StatusOK).into(&curve)
	if got := fmt.Sprintf("%d %.7f %.4f", len(curve.Errors), curve.Minimum.Error, curve.Minimum.X); got != "101 0.4086538 -1.9683" {
		t.Errorf("the points, the minimum and its place are %s", got)
	}
	if got := job.Result.Train.Error; math.Abs(got-curve.Minimum.Error) > 1e-6 {
		t.Errorf("the network at the minimum scores %g", got)
	}
	for query, want := range map[string][2]string{
		"format=csv":                         {"text/csv", "x,error\n-10,"},
		"format=gnuplot":                     {"text/plain", "f(x) = " + curve.Expression.Gnuplot},
		"format=svg&view=surface&theme=dark": {"image/svg+xml", ">b1<"},
		"format=png":                         {"image/png", "\x89PNG"},
	} {
		r := c.get(path + "?" + query).want(http.StatusOK)
		if !strings.HasPrefix(r.Header.Get("Content-Type"), want[0]) || !strings.Contains(r.body, want[1]) {
			t.Errorf("%s gave %s: %.100q", query, r.Header.Get("Content-Type"), r.body)
		}
	}
	c.get(path+"?format=svg&view=side").refused(http.StatusBadRequest, "view", "contour")
	c.get("/v1/jobs/"+c.run(xorJob).ID+"/landscape").refused(http.StatusNotFound, "no landscape")
}

func TestLandscapeOfATableIsCentredOnItsNetwork(t *testing.T) {
	c := start(t)
	for _, target := range []string{"price", "size"} {
		network := c.trained(colours(), fmt.Sprintf("%q", target))
		// Other rows give the targets another mean, which the network's own scaling must override.
		data := fmt.Sprintf(`{"dataset":%q,"target":%q}`, c.upload("", strings.Join(strings.SplitAfter(colours(), "\n")[:90], "")).ID, target)
		job := c.run(fmt.Sprintf(`{"kind":"landscape","data":%s,"network":{"from":%q}}`, data, strings.TrimPrefix(network, "/v1/networks/")))

		var score model.Score
		var grid struct{ Error [][]float64 }
		c.post(network+"/evaluate", data).want(http.StatusOK).into(&score)
		c.get("/v1/jobs/" + job.ID + "/landscape").want(http.StatusOK).into(&grid)
		if centre := grid.Error[50][50]; !(math.Abs(centre-score.Error) <= 1e-5*score.Error) {
			t.Errorf("%s: the centre is %g, and the network's error %g", target, centre, score.Error)
		}
	}
}
