package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

const (
	andNetwork = `{"layers":[{"activation":"sigmoid","weights":[[5,5]],"biases":[-7.5]}]}`
	xorJob     = `{"kind":"backprop","seed":1,"data":{"dataset":"xor"},"training":{"epochs":50}}`
	endlessJob = `{"kind":"backprop","data":{"dataset":"xor"},"training":{"epochs":100000000,"patience":0}}`
)

// A client talks to a real server on a loopback port.
type client struct {
	t    testing.TB
	addr string
	stop func()
	// token goes with every request, if it is set.
	token string
}

// A setup says how a test's server differs from the usual one.
type setup struct {
	Config
	db      string
	workers *int
	memory  int64
	adjust  func(*Server)
}

func start(t testing.TB) *client { return startWith(t, setup{}) }

func startWith(t testing.TB, s setup) *client {
	t.Helper()
	config := service.Config{DB: s.db, Workers: 2, Memory: s.memory}
	if s.db == "" {
		config.DB = storetest.Either(t)
	}
	if s.workers != nil {
		config.Workers = *s.workers
	}
	svc, err := service.Open(t.Context(), config)
	must(t, err)
	listener, err := Listen("127.0.0.1:0", s.Token)
	must(t, err)
	server := New(svc, s.Config)
	if s.adjust != nil {
		s.adjust(server)
	}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx, listener) }()
	c := &client{t: t, addr: listener.Addr().String()}
	c.stop = func() {
		if ctx.Err() == nil {
			cancel()
			must(t, <-served)
			must(t, svc.Close())
		}
	}
	t.Cleanup(c.stop)
	return c
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type response struct {
	*http.Response
	t    testing.TB
	body string
}

// open sends a request as curl -d would. Headers are names and values in turn.
func (c *client) open(method, path string, body io.Reader, headers ...string) *http.Response {
	c.t.Helper()
	request, err := http.NewRequest(method, "http://"+c.addr+path, body)
	must(c.t, err)
	request.Close = true // an unused connection would hold up the server's shutdown
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	request.Host = request.Header.Get("Host")
	r, err := http.DefaultClient.Do(request)
	must(c.t, err)
	return r
}

func (c *client) call(method, path, body string, headers ...string) response {
	c.t.Helper()
	return read(c.t, c.open(method, path, strings.NewReader(body), headers...))
}

func read(t testing.TB, r *http.Response) response {
	t.Helper()
	defer r.Body.Close()
	body, err := io.ReadAll(r.Body)
	must(t, err)
	return response{r, t, string(body)}
}

func (c *client) get(path string, headers ...string) response {
	c.t.Helper()
	return c.call(http.MethodGet, path, "", headers...)
}

func (c *client) post(path, body string, headers ...string) response {
	c.t.Helper()
	return c.call(http.MethodPost, path, body, headers...)
}

func (c *client) delete(path string) response {
	c.t.Helper()
	return c.call(http.MethodDelete, path, "")
}

func (r response) want(status int) response {
	r.t.Helper()
	if r.StatusCode != status {
		r.t.Fatalf("%s %s: status %d, want %d: %.600s", r.Request.Method, r.Request.URL.RequestURI(), r.StatusCode, status, r.body)
	}
	return r
}

func (r response) into(v any) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.body), v); err != nil {
		r.t.Fatalf("%v: %.600s", err, r.body)
	}
}

// refused checks that r is a problem of the given status whose detail has all the words.
func (r response) refused(status int, words ...string) {
	r.t.Helper()
	var problem Problem
	r.into(&problem)
	if r.StatusCode != status || problem.Status != status || r.Header.Get("Content-Type") != "application/problem+json" {
		r.t.Errorf("%s: got %d %s %.300s, want a problem of status %d", r.Request.URL.RequestURI(), r.StatusCode, r.Header.Get("Content-Type"), r.body, status)
		return
	}
	for _, word := range words {
		if !strings.Contains(problem.Detail, word) {
			r.t.Errorf("the detail %q lacks %q", problem.Detail, word)
		}
	}
}

func (c *client) submit(spec string, headers ...string) (job service.Job) {
	c.t.Helper()
	c.post("/v1/jobs", spec, headers...).want(http.StatusAccepted).into(&job)
	return job
}

// run submits a job and returns it once it has succeeded.
func (c *client) run(spec string) service.Job {
	c.t.Helper()
	job := c.submit(spec, "Prefer", "wait=120")
	if job.Status != service.Succeeded {
		c.t.Fatalf("the job did not succeed: %s", encode(job))
	}
	return job
}

func (c *client) upload(query, file string, headers ...string) (d service.Dataset) {
	c.t.Helper()
	c.post("/v1/datasets?"+query, file, headers...).want(http.StatusCreated).into(&d)
	return d
}

// imported imports a network and returns its path.
func (c *client) imported(network string) string {
	c.t.Helper()
	return c.post("/v1/networks", network).want(http.StatusCreated).Header.Get("Location")
}

// trained uploads a table, trains on it, and returns the network's path.
func (c *client) trained(file, target string) string {
	c.t.Helper()
	spec := fmt.Sprintf(`{"kind":"backprop","seed":1,"data":{"dataset":%q,"target":%s},"training":{"epochs":60}}`, c.upload("", file).ID, target)
	return "/v1/networks/" + c.run(spec).Result.Network
}

// weights returns a job's best network without its id.
func (c *client) weights(job service.Job) string {
	c.t.Helper()
	var network model.Document
	c.get("/v1/jobs/" + job.ID + "/best").want(http.StatusOK).into(&network)
	network.ID = ""
	return encode(network)
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func zipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, text)
	w.Close()
	return packed.String()
}

// table returns CSV text with the given header and n rows.
func table(header string, n int, row func(i int) string) string {
	var text strings.Builder
	fmt.Fprintln(&text, header)
	for i := range n {
		fmt.Fprintln(&text, row(i))
	}
	return text.String()
}

// colours is a table in which size follows from a, and price from a, b and colour.
func colours() string {
	return table("b,a,colour,size,price", 200, func(i int) string {
		a, b := float64(i*37%101)/10, float64(i*53%89)/10
		return fmt.Sprintf("%g,%g,%s,%s,%.2f", b, a, []string{"red", "green"}[i%2], []string{"small", "large"}[min(int(a)/5, 1)], 3*a-b+float64(i%2))
	})
}
