package main

import (
	"net/http"
	"path/filepath"
	"slices"
	"testing"
)

func serveForTest(t *testing.T) *client {
	t.Helper()
	c, stop, err := serveHere(t.Context(), filepath.Join(t.TempDir(), "test.db"), "auto")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return c
}

func TestWorkloadsTrainTheRowsThatTheyCount(t *testing.T) {
	c := serveForTest(t)
	for _, w := range append(workloads(), medium().inBFloat16()) {
		if w.job == nil || w.name == "large" { // medium's twin, and slow without vector kernels
			continue
		}
		spec, units := w.job(2)
		j, err := c.run(spec)
		if err != nil || w.benchmark == "Train" && j.Result.RowsTrained != units {
			t.Errorf("%s counts %g rows, and trained %g: %v", w.name, units, j.Result.RowsTrained, err)
		}
	}
}

func TestPopulationCountsOnlyMembersThatAreScored(t *testing.T) {
	c := serveForTest(t)
	spec, units := population(1)
	j, err := c.run(spec)
	if err != nil {
		t.Fatal(err)
	}
	type member struct{ Error float64 }
	var before, after struct{ Items []member }
	for number, page := range map[string]any{"0": &before, "1": &after} {
		if err := c.call(http.MethodGet, "/v1/jobs/"+j.ID+"/generations/"+number+"?limit=1000", "", nil, page); err != nil {
			t.Fatal(err)
		}
	}
	scored := slices.DeleteFunc(after.Items, func(m member) bool { return slices.Contains(before.Items, m) })
	// A mutation can be too slight to show in the error.
	if counted := units / scoringRows; float64(len(scored)) < 0.98*counted || float64(len(scored)) > counted {
		t.Errorf("%d members have a new error, but %g are counted", len(scored), counted)
	}
}
