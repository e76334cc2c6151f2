package api

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/service"
)

type swaggerSchema struct {
	Ref        string `json:"$ref"`
	Type       string
	Properties map[string]swaggerSchema
	Example    json.RawMessage
}

type swaggerOperation struct {
	OperationID, Summary, Description string
	Consumes                          []string
	Responses                         map[string]*struct{ Schema swaggerSchema }
	Security                          []any
	Parameters                        []struct {
		Name, In, Description string
		Example               any `json:"x-example"`
		Schema                swaggerSchema
	}

	method, path string
}

type swaggerDocument struct {
	Host        string
	Paths       map[string]map[string]swaggerOperation
	Definitions map[string]swaggerSchema
}

// operations returns the operations, those that create first and those that delete last.
func (d *swaggerDocument) operations() (all []swaggerOperation) {
	for _, path := range slices.Sorted(maps.Keys(d.Paths)) {
		for method, operation := range d.Paths[path] {
			operation.method, operation.path = strings.ToUpper(method), path
			all = append(all, operation)
		}
	}
	order := map[string]int{http.MethodPost: -2, http.MethodPut: -1, http.MethodDelete: 1}
	last := map[string]int{"deleteDataset": 1} // its job must go first
	slices.SortStableFunc(all, func(a, b swaggerOperation) int {
		return cmp.Compare(order[a.method]+last[a.OperationID], order[b.method]+last[b.OperationID])
	})
	return all
}

func TestSwaggerDescribesEveryRoute(t *testing.T) {
	var routes gin.RoutesInfo
	c := startWith(t, setup{adjust: func(s *Server) { routes = s.Handler.(*gin.Engine).Routes() }})
	var document swaggerDocument
	c.get("/swagger/doc.json").want(http.StatusOK).into(&document)
	if document.Host != "" {
		t.Errorf("the document is tied to the host %q", document.Host)
	}
	for _, route := range routes {
		path := regexp.MustCompile(`:(\w+)`).ReplaceAllString(route.Path, "{$1}")
		if strings.HasPrefix(path, "/v1") && route.Method != http.MethodHead && len(document.Paths[path][strings.ToLower(route.Method)].Security) == 0 {
			t.Errorf("%s %s is missing, or does not ask for the token", route.Method, path)
		}
	}
	for _, o := range document.operations() {
		if o.OperationID == "" || o.Summary == "" || o.Description == "" {
			t.Errorf("%s %s needs an id, a summary and a description", o.method, o.path)
		}
		for _, parameter := range o.Parameters {
			if parameter.Description == "" {
				t.Errorf("%s: %s needs a description", o.OperationID, parameter.Name)
			}
		}
	}
	for name, schema := range document.Definitions {
		if cmp.Or(schema.Type, "object") == "object" && len(schema.Properties) == 0 {
			t.Errorf("the schema %s is empty", name)
		}
	}
}

func TestSwaggerDescribesTheAnswerToADryRun(t *testing.T) {
	c := start(t)
	var document swaggerDocument
	c.get("/swagger/doc.json").want(http.StatusOK).into(&document)
	described := document.Paths["/v1/jobs"]["post"].Responses["200"]
	if described == nil {
		t.Fatal("POST /v1/jobs has no 200")
	}
	var answer map[string]any
	c.post("/v1/jobs?dry_run=true", xorJob).want(http.StatusOK).into(&answer)
	schema := document.Definitions[strings.TrimPrefix(described.Schema.Ref, "#/definitions/")]
	if got, want := slices.Sorted(maps.Keys(answer)), slices.Sorted(maps.Keys(schema.Properties)); !slices.Equal(got, want) {
		t.Errorf("a dry run answers with %q, and the document says %q", got, want)
	}
}

func TestSwaggerExamplesRunAsTheyStand(t *testing.T) {
	c := start(t)
	var document swaggerDocument
	c.get("/swagger/doc.json").into(&document)
	created := map[string]string{} // the URL of what was posted to each collection
	var job service.Job
	for _, o := range document.operations() {
		path, query, body := o.path, url.Values{}, ""
		var headers []string
		for _, p := range o.Parameters {
			switch example := fmt.Sprint(p.Example); {
			case p.In == "body":
				schema := p.Schema
				if schema.Ref != "" {
					schema = document.Definitions[strings.TrimPrefix(schema.Ref, "#/definitions/")]
				}
				if json.Unmarshal(schema.Example, &body) != nil {
					body = string(schema.Example)
				}
				headers = append(headers, "Content-Type", o.Consumes[0])
			case p.Example == nil:
			case p.In == "path":
				path = strings.Replace(path, "{"+p.Name+"}", example, 1)
			case p.In == "query":
				query.Set(p.Name, example)
			case p.In == "header":
				headers = append(headers, p.Name, example)
			}
		}
		if collection, rest, needsID := strings.Cut(path, "/{id}"); needsID {
			path = created[collection] + rest
		}
		if strings.HasSuffix(path, "/landscape") {
			path = "/v1/jobs/" + c.run(`{"kind":"landscape","landscape":{"expression":"x^2"}}`).ID + "/landscape"
		}
		if job.Result != nil {
			last := strings.NewReplacer("LAST_JOB", job.ID, "LAST_NETWORK", job.Result.Network)
			path, body = last.Replace(path), last.Replace(body)
		}
		r := c.call(o.method, path+"?"+query.Encode(), body, headers...)
		if o.Responses[fmt.Sprint(r.StatusCode)] == nil || r.StatusCode >= 300 {
			t.Errorf("%s %s: %d %.300s", o.method, path, r.StatusCode, r.body)
		}
		if o.OperationID == "createJob" {
			r.into(&job)
		}
		created[path] = cmp.Or(r.Header.Get("Location"), created[path])
	}
}
