package api

import (
	"fmt"
	"net/http"
	"path"
	"testing"

	"github.com/netbreed/netbreed/service"
)

const orNetwork = `{"layers":[{"activation":"sigmoid","weights":[[5,5]],"biases":[-2.5]}]}`

// alias makes a name mean the network with the given path or id.
func (c *client) alias(name, network string) response {
	c.t.Helper()
	return c.call(http.MethodPut, "/v1/aliases/"+name, fmt.Sprintf(`{"network":%q}`, path.Base(network)))
}

func TestAliasKeepsItsPastAndItsNetwork(t *testing.T) {
	c := start(t)
	and, or := c.imported(andNetwork), c.imported(orNetwork)
	c.alias("gate", and).want(http.StatusCreated)
	c.alias("gate", and).want(http.StatusOK)
	c.alias("candidate", or).want(http.StatusCreated)
	c.alias("gate", "candidate").want(http.StatusOK)

	var alias service.Alias
	c.get("/v1/aliases/gate").want(http.StatusOK).into(&alias)
	if h := alias.History; alias.Network != path.Base(or) || len(h) != 2 || h[0].NetworkID != alias.Network || h[1].NetworkID != path.Base(and) || !h[0].CreatedAt.Equal(alias.UpdatedAt) {
		t.Errorf("got %s", encode(alias))
	}
	var page service.Page[service.Alias]
	c.get("/v1/aliases?limit=1").into(&page)
	if c.get("/v1/aliases?cursor=" + *page.Next).into(&page); len(page.Items) != 1 || page.Items[0].Name != "gate" {
		t.Errorf("the second page is %s", encode(page))
	}

	c.delete(and).want(http.StatusNoContent)
	c.delete("/v1/aliases/candidate").want(http.StatusNoContent)
	c.delete(or).refused(http.StatusConflict, `alias "gate"`)
	c.delete("/v1/networks/gate").refused(http.StatusConflict, `alias "gate"`)
	c.delete("/v1/aliases/gate").want(http.StatusNoContent)
	c.delete("/v1/aliases/gate").refused(http.StatusNotFound, "no alias")
	if c.alias("gate", or).want(http.StatusCreated).into(&alias); len(alias.History) != 1 {
		t.Errorf("a deleted alias left its past: %s", encode(alias))
	}
}

func TestBadAliasesAreRefused(t *testing.T) {
	c := start(t)
	and := c.imported(andNetwork)
	c.alias("net_1", and).refused(http.StatusBadRequest, "net_")
	c.alias("a%00b", and).refused(http.StatusBadRequest, "name")
	c.alias("gate", "net_1").refused(http.StatusBadRequest, "network:", "net_1")
	c.alias("gate", "nothing").refused(http.StatusBadRequest, "network:", "nothing")
	c.call(http.MethodPut, "/v1/aliases/gate", "{}").refused(http.StatusBadRequest, "network is missing")
	c.get("/v1/aliases/%ff").refused(http.StatusNotFound, "no alias")
}

func TestAliasedChampionOutlivesItsJob(t *testing.T) {
	c := start(t)
	job := "/v1/jobs/" + c.run(`{"kind":"evolve","seed":1,"data":{"dataset":"xor"},"evolution":{"generations":1}}`).ID
	var members service.Page[service.Member]
	c.get(job + "/generations/0").into(&members)
	var champion string
	for _, m := range members.Items {
		champion += m.Network
	}
	c.alias("first", champion).want(http.StatusCreated)
	c.delete(job).want(http.StatusNoContent)
	c.get("/v1/networks/" + champion).want(http.StatusOK)
}
