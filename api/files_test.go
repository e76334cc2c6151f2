package api

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

func homes(t *testing.T, extension string) string {
	t.Helper()
	data, err := os.ReadFile("../engine/dataset/testdata/homes." + extension)
	must(t, err)
	return string(data)
}

func TestEveryFormatTrainsTheSameNetworkAndGetsTheSameAnswers(t *testing.T) {
	c := start(t)
	var first, network string
	for _, extension := range []string{"csv", "parquet", "xlsx", "jsonl"} {
		job := c.run(fmt.Sprintf(`{"kind":"backprop","seed":1,"data":{"dataset":%q,"target":"price"},"training":{"epochs":5}}`, c.upload("", homes(t, extension)).ID))
		if first == "" {
			first, network = c.weights(job), "/v1/networks/"+job.Result.Network
		} else if c.weights(job) != first {
			t.Errorf("%s trains another network", extension)
		}
	}
	want := c.ask(network, homes(t, "csv"), sendsCSV...).Predictions
	oneRow, _, _ := strings.Cut(homes(t, "jsonl"), "\n")
	for i, file := range []string{homes(t, "parquet"), homes(t, "xlsx"), homes(t, "jsonl"), zipped(homes(t, "jsonl"))} {
		if got := c.ask(network, file).Predictions; len(got) != 60 || !slices.Equal(got, want) {
			t.Errorf("file %d gets %v, want %v", i, got, want)
		}
	}
	if got := c.ask(network, oneRow).Predictions; len(got) != 1 || !near(got[0].(float64)/want[0].(float64), 1) {
		t.Errorf("one line gets %v, want %v", got, want[0])
	}
}

func TestADamagedFileIsRefusedByItsFormat(t *testing.T) {
	c := start(t)
	before := c.get("/v1/datasets").body
	for extension, format := range map[string]string{"parquet": "Parquet", "xlsx": "xlsx", "jsonl": "JSON Lines"} {
		file := homes(t, extension)
		c.post("/v1/datasets", file[:len(file)-9]).refused(http.StatusBadRequest, format)
	}
	if after := c.get("/v1/datasets").body; after != before {
		t.Errorf("datasets went from %s to %s", before, after)
	}
}

// Like Python's urllib, this client reads nothing until it has sent everything.
func TestARefusalReachesAClientThatIsStillSending(t *testing.T) {
	open, guarded := start(t), startWith(t, setup{Config: Config{Token: "secret"}})
	body := "a,b\n1,2,3\n" + strings.Repeat("1,2\n", 6<<20)
	for path, c := range map[string]*client{
		"/v1/datasets": open, "/v1/datasets?headers=no": open, "/v1/networks/none/predict": open,
		"/v1/jobs?dryrun=1": open, "/v1/dataset": open, "/v1/datasets?name=a": guarded,
	} {
		conn, err := net.Dial("tcp", c.addr)
		must(t, err)
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/csv\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s", path, len(body), body)
		must(t, err)
		answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
		must(t, err)
		if got := read(t, answer); got.StatusCode/100 != 4 || !strings.Contains(got.body, "detail") {
			t.Errorf("%s gives %d: %s", path, got.StatusCode, got.body)
		}
		must(t, conn.Close())
	}
}

// The server drains a short body by itself only to keep the connection alive, which urllib never asks for.
func TestAShortBodyIsTakenInAfterItsRefusal(t *testing.T) {
	conn, err := net.Dial("tcp", start(t).addr)
	must(t, err)
	defer conn.Close()
	const lines = 5
	_, err = fmt.Fprintf(conn, "POST /v1/datasets?headers=no HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\nConnection: close\r\n\r\n", 4*lines)
	must(t, err)
	for range lines {
		time.Sleep(10 * time.Millisecond) // for a reset to come back
		_, err = fmt.Fprint(conn, "1,2\n")
		must(t, err)
	}
	answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
	must(t, err)
	read(t, answer).want(http.StatusBadRequest)
}

func TestKeepCopiesColumnsIntoTheAnswer(t *testing.T) {
	c := start(t)
	network := c.trained(colours(), `"size"`)
	const file = "id,b,a,colour,price\n007,4,1,red,-1\n\n=2+2,4,9.0,green,24\n"
	var a Answer
	c.post(network+"/predict?keep=ID&keep=a", file, sendsCSV...).want(http.StatusOK).into(&a)
	if encode(a.Kept) != `{"a":["1","9.0"],"id":["007","=2+2"]}` || !strings.Contains(encode(a.Warnings), "line 3: empty") {
		t.Errorf("got %s", encode(a))
	}
	if lines := strings.Split(c.post(network+"/predict?keep=id", file, wantsCSV...).body, "\n"); !strings.HasPrefix(lines[0], "id,size,") ||
		!strings.HasPrefix(lines[1], "007,small,") || !strings.HasPrefix(lines[2], "'=2+2,large,") {
		t.Errorf("as CSV: %q", lines)
	}
	if got := c.post(network+"/predict?keep=size", "b,a,colour,price,size\n4,1,red,-1,large\n", wantsCSV...).body; !strings.HasPrefix(got, "kept_size,size,") {
		t.Errorf("with the target kept: %q", got)
	}
	const rows = `{"rows":[{"id":12345678901234567890,"b":4,"a":1,"colour":"red","price":-1},{"b":4,"a":1,"colour":"red","price":-1}]}`
	if got := c.post(network+"/predict?keep=id", rows).want(http.StatusOK).body; !strings.Contains(got, `"kept":{"id":["12345678901234567890",""]}`) {
		t.Errorf("from rows: %s", got)
	}
	c.post(network+"/predict?keep=idd", file, sendsCSV...).refused(http.StatusBadRequest, "keep=idd", `did you mean "id"`)
	c.post(network+"/predict?keep=id", `{"inputs":[[1,2,0,3]]}`).refused(http.StatusBadRequest, "keep=")
}

func TestAnswersWarnOfValuesFarOutsideTraining(t *testing.T) {
	c := start(t)
	network := c.trained(colours(), `"price"`)
	for _, question := range []string{`{"rows":[{"b":4,"a":900,"colour":"red","size":"small"}]}`, `{"inputs":[[4,900,0,0]]}`} {
		if got := encode(c.ask(network, question).Warnings); !strings.Contains(got, `\"a\" is far outside`) {
			t.Errorf("%s gets the warnings %s", question, got)
		}
	}
}

func TestUnixTimesKeepTheirDigitsAsInputs(t *testing.T) {
	c := start(t)
	network := c.trained(table("at,y", 300, func(i int) string { return fmt.Sprint(1_700_000_000+i*7%300, ",", float64(i*7%300)/100) }), `"y"`)
	byName, raw := c.ask(network, `{"rows":[{"at":1700000196}]}`), c.ask(network, `{"inputs":[[1700000196]]}`)
	if byName.Predictions[0] != raw.Outputs[0][0] {
		t.Errorf("by name %v, and raw %v", byName.Predictions, raw.Outputs)
	}
}

func TestALargeAnswerIsNotHeldWhole(t *testing.T) {
	const outputs, rows = 2000, 4000 // 64 MB as float64
	c := start(t)
	wide := c.imported(`{"layers":[{"activation":"linear","weights":[` + strings.Repeat("[0],", outputs-1) + `[1]],"biases":[` + strings.Repeat("0,", outputs-1) + `0]}]}`)
	question := `{"inputs":[` + strings.ReplaceAll(strings.TrimSpace(table("", rows, func(i int) string { return fmt.Sprint("[", i, "]") })), "\n", ",") + `]}`
	held := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	before := held()
	answer := c.open(http.MethodPost, wide+"/predict", strings.NewReader(question), "Accept", "text/csv")
	defer answer.Body.Close()
	if grown := held() - before; grown > 32<<20 {
		t.Errorf("the answer holds %d MB", grown>>20)
	}
	text, err := io.ReadAll(answer.Body)
	must(t, err)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")[1:]
	for i, line := range lines {
		if !strings.HasSuffix(line, fmt.Sprint(",0,", i)) || len(lines) != rows {
			t.Fatalf("line %d of %d ends in %s", i, len(lines), line[len(line)-9:])
		}
	}
}

func TestAcceptWeights(t *testing.T) {
	for accept, csv := range map[string]bool{
		"": false, "*/*": false, "text/csv": true, "TEXT/CSV; charset=utf-8": true, "text/*": true, "text/csv, */*": true, "text/html": false,
		"text/csv, application/json": true, "application/json, text/csv": false, "text/csv;q=0": false,
		"text/csv;q=0.1, application/json": false, "application/json;q=0.5, text/csv": true, "text/csv;q=0.5, */*": false, "*/*, application/json;q=0": true,
	} {
		if got := prefers([]string{accept}, "text/csv", "application/json"); got != csv {
			t.Errorf("%q prefers CSV: %t", accept, got)
		}
	}
}

func TestAFileThatUnpacksPastTheMemoryIsRefusedByItsFormat(t *testing.T) {
	c := startWith(t, setup{memory: 4 << 20})
	c.post("/v1/datasets", zipped("PAR1\x15"+strings.Repeat("\x00", 8<<20))).refused(http.StatusRequestEntityTooLarge, "Parquet", "memory")
	c.post("/v1/datasets", zipped(`{"a":1,"b":2,"c":3}`+strings.Repeat("{}", 1<<20))).refused(http.StatusRequestEntityTooLarge, "JSON Lines", "memory")
}
