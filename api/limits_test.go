package api

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/landscape"
	"github.com/netbreed/netbreed/engine/landscape/formula"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/service"
)

func TestSpecsJustPastALimitAreRefused(t *testing.T) {
	c := start(t)
	xor := func(kind, section string, args ...any) string {
		return fmt.Sprintf(`{"kind":%q,"data":{"dataset":"xor"},%s}`, kind, fmt.Sprintf(section, args...))
	}
	expression := func(text string) string {
		return fmt.Sprintf(`{"kind":"landscape","landscape":{"expression":%q}}`, text)
	}
	for _, test := range []struct {
		limit int
		spec  func(n int) string
	}{
		{service.MaxName, func(n int) string { return xor("backprop", `"name":%q`, strings.Repeat("é", n)) }},
		{service.MaxSeed, func(n int) string { return xor("backprop", `"seed":%d`, n) }},
		{service.MaxSeconds, func(n int) string { return xor("backprop", `"budget":{"seconds":%d}`, n) }},
		{nn.MaxNodes, func(n int) string { return xor("backprop", `"network":{"hidden":[%d]}`, n) }},
		{nn.MaxHidden, func(n int) string { return xor("backprop", `"network":{"hidden":[%s1]}`, strings.Repeat("1,", n-1)) }},
		{nn.MaxExperts, func(n int) string { return xor("modular", `"modular":{"experts":%d}`, n) }},
		{breed.MaxPopulation, func(n int) string { return xor("evolve", `"evolution":{"population":%d}`, n) }},
		{breed.MaxGenerations, func(n int) string { return xor("evolve", `"evolution":{"generations":%d}`, n) }},
		{landscape.MaxPoints, func(n int) string { return xor("landscape", `"landscape":{"x":{"weights":["w1"],"steps":%d}}`, n) }},
		{formula.MaxLength, func(n int) string { return expression("x" + strings.Repeat(" ", n-3) + "+1") }},
	} {
		c.post("/v1/jobs?dry_run=true", test.spec(test.limit)).want(http.StatusOK)
		c.post("/v1/jobs", test.spec(test.limit+1)).refused(http.StatusBadRequest, fmt.Sprint(test.limit))
	}
	c.post("/v1/jobs", xor("backprop", `"network":{"hidden":[4470,4470]}`)).refused(http.StatusBadRequest, fmt.Sprint(nn.MaxParameters))
	deep := strings.Repeat("exp(", formula.MaxDepth+1) + "x" + strings.Repeat(")", formula.MaxDepth+1)
	c.post("/v1/jobs", expression(deep)).refused(http.StatusBadRequest, fmt.Sprint(formula.MaxDepth))
	c.post("/v1/jobs", xor("evolve", `"evolution":{"population":10000,"layers":[2,2],"nodes":[4000,4000]}`)).refused(http.StatusRequestEntityTooLarge, "memory")
	c.get("/v1/jobs?limit=1001").refused(http.StatusBadRequest, "1000")
}

func TestBodiesPastALimitAreRefused(t *testing.T) {
	c := start(t)
	for path, limit := range map[string]int64{"/v1/jobs": MaxJSONBytes, "/v1/datasets": dataset.MaxBytes} {
		conn := c.dial("POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", path, limit+1)
		c.receive(conn).refused(http.StatusRequestEntityTooLarge, fmt.Sprint(limit>>20, " MiB"))
	}
	// Members of a gzip file join up, which makes a large body out of a small one.
	spaces := strings.Repeat(zipped(strings.Repeat(" ", 1<<20)), MaxJSONBytes>>20)
	c.post("/v1/jobs", spaces+zipped(" "), "Content-Encoding", "gzip").refused(http.StatusRequestEntityTooLarge, "gzip")

	network := c.imported(andNetwork)
	c.post(network+"/edits", `{"edits":[`+strings.Repeat("{},", service.MaxObjects-1)+`{}]}`).refused(http.StatusRequestEntityTooLarge, fmt.Sprint(service.MaxObjects))
	c.post(network+"/edits", `{"edits":[`+strings.Repeat("{},", nn.MaxEdits)+`{}]}`).refused(http.StatusBadRequest, fmt.Sprint(nn.MaxEdits))

	c.post("/v1/networks", `{"layers":[{"weights":[`+strings.Repeat("[],", service.MaxObjects)+`[]]}]}`).refused(http.StatusRequestEntityTooLarge, "lists")

	const outputs = 1 << 12
	wide := c.imported(`{"layers":[{"activation":"linear","weights":[` + strings.Repeat("[1],", outputs-1) + `[1]],"biases":[` + strings.Repeat("0,", outputs-1) + `0]}]}`)
	c.post(wide+"/predict", `{"inputs":[`+strings.Repeat("[1],", service.MaxPredictions/outputs)+`[1]]}`).refused(http.StatusRequestEntityTooLarge, "in parts")

	c.post("/v1/datasets", strings.Repeat("a,", dataset.MaxColumns)+"a\n").refused(http.StatusRequestEntityTooLarge, fmt.Sprint(dataset.MaxColumns))
	c.upload("name=many&type=y:category", table("x,y", 2*problem.MaxClasses+2, func(i int) string { return fmt.Sprintf("%d,c%d", i%7, i/2) }))
	c.post("/v1/jobs", `{"kind":"backprop","data":{"dataset":"many","target":"y"}}`).refused(http.StatusBadRequest, fmt.Sprint(problem.MaxClasses))
	c.get("/healthz", "Cookie", strings.Repeat("a", 2*MaxHeaderBytes)).want(http.StatusRequestHeaderFieldsTooLarge)
}

const briefTimeout = 300 * time.Millisecond

func startImpatient(t *testing.T) *client {
	t.Parallel()
	return startWith(t, setup{workers: new(0), adjust: func(s *Server) { s.timeout = briefTimeout }})
}

func TestAStalledRequestTimesOut(t *testing.T) {
	c := startImpatient(t)
	header := c.dial("GET /healthz HTTP/1.1\r\nHost: local")
	unread := c.dial("GET /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{")
	trickle := c.dial("POST /v1/datasets HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000\r\n\r\na,b\n")
	go func() {
		for err := error(nil); err == nil; _, err = io.WriteString(trickle, "1") {
			time.Sleep(briefTimeout / 4)
		}
	}()
	c.receive(trickle).refused(http.StatusRequestTimeout, "too slowly")
	for _, conn := range []net.Conn{header, unread} {
		if _, err := io.ReadAll(conn); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Error("the server kept a stalled connection open")
		}
	}
}

func TestAClientThatStopsReadingTimesOut(t *testing.T) {
	t.Parallel()
	listener, err := Listen("127.0.0.1:0", "")
	must(t, err)
	defer listener.Close()
	(&client{t: t, addr: listener.Addr().String()}).dial("hello")
	conn, err := pacedListener{listener, briefTimeout}.Accept()
	must(t, err)
	defer conn.Close()
	if _, err := conn.Write(make([]byte, 64<<20)); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("Write = %v, want a timeout", err)
	}
}

func TestSteadyUploadsWaitsAndStreamsOutlastTheTimeout(t *testing.T) {
	c := startImpatient(t)
	body, sender := io.Pipe()
	go func() {
		defer sender.Close()
		fmt.Fprintln(sender, "a,b")
		for range 20 {
			time.Sleep(briefTimeout / 10)
			fmt.Fprint(sender, strings.Repeat("1,2\n3,4\n", 100))
		}
	}()
	read(t, c.open(http.MethodPost, "/v1/datasets", body)).want(http.StatusCreated)

	job := c.submit(xorJob)
	stream := c.open(http.MethodGet, "/v1/jobs/"+job.ID+"/events", nil)
	began := time.Now()
	if c.submit(xorJob, "Prefer", "wait=1"); time.Since(began) < time.Second {
		t.Error("the wait was cut short")
	}
	c.post("/v1/jobs/"+job.ID+"/cancel", "").want(http.StatusOK)
	if events := read(t, stream).body; !strings.Contains(events, "event: done") {
		t.Errorf("the stream was cut short:\n%s", events)
	}
}

// dial sends the start of a request on a connection of its own.
func (c *client) dial(format string, args ...any) net.Conn {
	conn, err := net.Dial("tcp", c.addr)
	must(c.t, err)
	c.t.Cleanup(func() { conn.Close() })
	must(c.t, conn.SetDeadline(time.Now().Add(30*time.Second)))
	_, err = fmt.Fprintf(conn, format, args...)
	must(c.t, err)
	return conn
}

func (c *client) receive(conn net.Conn) response {
	request, _ := http.NewRequest(http.MethodPost, "/", nil)
	r, err := http.ReadResponse(bufio.NewReader(conn), request)
	must(c.t, err)
	return read(c.t, r)
}

func TestJSONBodiesAreChargedToTheMemory(t *testing.T) {
	c := startWith(t, setup{memory: 4 << 20})
	predict := c.imported(andNetwork) + "/predict"
	padded := func(size int) string { return `{"inputs":[[0,1]]` + strings.Repeat(" ", size) + "}" }
	c.post(predict, zipped(padded(1<<20))).refused(http.StatusRequestEntityTooLarge, "4 MB of memory")
	for range 3 { // each takes most of the memory, so must give it back
		c.post(predict, padded(400<<10)).want(http.StatusOK)
	}
}
