package api

import (
	"net/http"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestAliasWorksWhereverAnIdDoes(t *testing.T) {
	c := start(t)
	and := c.imported(andNetwork)
	c.alias("gate", and).want(http.StatusCreated)
	if got, want := c.get("/v1/networks/gate").body, c.get(and).body; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	c.post("/v1/networks/gate/evaluate", `{"dataset":"and"}`).want(http.StatusOK)
	c.post("/v1/networks/gate/edits", `{"edits":[{"op":"add_layer","layer":0}]}`).want(http.StatusCreated)
	c.get("/v1/networks/gale").refused(http.StatusNotFound, "no network or alias")
	// A job keeps to the network that the alias meant when it was posted.
	if from := *c.run(`{"kind":"backprop","data":{"dataset":"and"},"network":{"from":"gate"}}`).Spec.Network.From; from != path.Base(and) {
		t.Errorf("the job starts from %s", from)
	}
}

func TestClientsNeverNoticeAnAliasMove(t *testing.T) {
	c := start(t)
	const question, clients, moves = `{"inputs":[[0,1]]}`, 50, 20
	networks, answers := []string{andNetwork, orNetwork}, map[string]*atomic.Int64{}
	var present string
	for _, network := range networks {
		present = c.imported(network)
		answers[c.post(present+"/predict", question).want(http.StatusOK).body] = new(atomic.Int64)
	}
	c.alias("gate", present).want(http.StatusCreated)
	predict := func() string {
		r := c.post("/v1/networks/gate/predict", question)
		if answers[r.body] == nil {
			t.Errorf("got %d %s", r.StatusCode, r.body)
			return ""
		}
		answers[r.body].Add(1)
		return r.body
	}
	var predicting sync.WaitGroup
	var done atomic.Bool
	defer predicting.Wait()
	defer done.Store(true)
	for range clients {
		predicting.Go(func() {
			for !done.Load() && predict() != "" { //nolint:revive // the condition does the work
			}
		})
	}
	for move := range moves {
		next := c.imported(networks[move%2])
		c.alias("gate", next).want(http.StatusOK)
		c.delete(present).want(http.StatusNoContent)
		if present = next; predict() != c.post(next+"/predict", question).body {
			t.Fatal("the old network answered after the move")
		}
	}
	for answer, n := range answers {
		t.Logf("%d times %s", n.Load(), strings.TrimSpace(answer))
	}
}
