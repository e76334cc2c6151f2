package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http/httptest"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/netbreed/netbreed/api"
	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func homes(rows int) string {
	file := []byte("id,area,town,price\n")
	for i := range rows {
		area := 100 + 60*math.Sin(float64(i*i%977))
		file = fmt.Appendf(file, "h%07d,%.1f,%c,%.0f\n", i, area, 'a'+i%3, area*float64(2+i%3)+float64(i*i%7))
	}
	return string(file)
}

// inFolder moves to an empty folder, which is also the temporary one, and writes homes.csv there.
func inFolder(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	t.Setenv("TMPDIR", folder)
	must(t, os.WriteFile("homes.csv", []byte(homes(200)), 0o600))
}

func command(ctx context.Context, line string, stdin string) (stdout, stderr string, err error) {
	var out, log bytes.Buffer
	err = runCommand(ctx, strings.Fields(line), console{strings.NewReader(stdin), &out, &log})
	return out.String(), log.String(), err
}

func wantFiles(t *testing.T, want string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

func TestTheCommandsGiveWhatTheRoutesDo(t *testing.T) {
	svc, err := service.Open(t.Context(), service.Config{DB: storetest.SQLite(t), Workers: 1})
	must(t, err)
	defer svc.Close()
	call := func(method, path, body string) string {
		r, w := httptest.NewRequest(method, "http://localhost/v1"+path, strings.NewReader(body)), httptest.NewRecorder()
		r.Header = map[string][]string{"Prefer": {"wait=60"}, "Accept": {"text/csv"}}
		if strings.Contains(path, "predict") {
			r.Header.Set("Content-Type", "text/csv")
		}
		api.New(svc, api.Config{}).ServeHTTP(w, r)
		return w.Body.String()
	}
	inFolder(t)
	call("POST", "/datasets?name=homes", homes(200))
	var job service.Job
	must(t, json.Unmarshal([]byte(call("POST", "/jobs",
		`{"kind":"backprop","seed":7,"data":{"dataset":"homes","target":"price","test":0.2}}`)), &job))
	network := "/networks/" + job.Result.Network

	stdout, stderr, err := command(t.Context(),
		`train homes.csv --target price --seed 7 --spec {"kind":"backprop","data":{"test":0.2}} -o homes.json -o homes.c`, "")
	must(t, err)
	if stdout != "" || !strings.HasSuffix(stderr, job.Result.Verdict+"\n") || strings.Count(stderr, `"id" is left out`) != 1 {
		t.Errorf("train printed %q, and on standard error %q", stdout, stderr)
	}
	wantFiles(t, "homes.c homes.csv homes.json")
	for file, route := range map[string]string{"homes.json": network, "homes.c": network + "?format=c"} {
		got, err := os.ReadFile(file)
		must(t, err)
		if withoutID(string(got)) != withoutID(call("GET", route, "")) {
			t.Errorf("%s differs from the job's network", file)
		}
	}

	got, _, err := command(t.Context(), "predict homes.json - --keep id --interval 0.8 --explain", homes(50))
	must(t, err)
	if want := call("POST", network+"/predict?keep=id&interval=0.8&explain=true", homes(50)); got != want {
		t.Errorf("predict gave\n%.300s\nand the route\n%.300s", got, want)
	}
}

func TestFlagsAreLaidOverTheSpec(t *testing.T) {
	got, err := (&trainCommand{
		Spec:   `{"data":{"target":"area","test":0},"evolution":{"generations":3,"max_parameters":9}}`,
		Target: []string{"price"}, Metric: "mae", Series: "shop", Weight: "w", Ignore: []string{"id"},
		MaxParameters: new(40), Seconds: new(2.5), Seed: new(uint64(0)),
	}).spec()
	must(t, err)
	var want service.Spec
	must(t, service.Decode([]byte(`{"kind":"evolve","seed":0,"data":{"target":"price","metric":"mae","series":"shop","weight":"w","ignore":["id"],"test":0},
		"evolution":{"generations":3,"max_parameters":40},"budget":{"seconds":2.5}}`), &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func withoutID(file string) string {
	if strings.HasPrefix(file, `{"id":`) {
		_, file, _ = strings.Cut(file, ",")
	}
	return file
}

func TestAnInterruptKeepsTheBestSoFar(t *testing.T) {
	inFolder(t)
	ctx, stop := context.WithCancel(t.Context())
	defer time.AfterFunc(2*time.Second, stop).Stop()
	_, stderr, err := command(ctx, `train homes.csv --target price --spec {"kind":"backprop","training":{"epochs":1000000,"patience":0}} -o homes.json`, "")
	must(t, err)
	if !strings.Contains(stderr, "Interrupted") {
		t.Errorf("train said %q", stderr)
	}
	wantFiles(t, "homes.csv homes.json")
	must(t, runCommand(t.Context(), []string{"predict", "homes.json", "homes.csv"}, console{nil, io.Discard, io.Discard}))
}

func TestAFailedCommandNamesTheCauseAndLeavesNothing(t *testing.T) {
	inFolder(t)
	for line, cause := range map[string]string{
		"train homes.csv --target prize -o homes.json":        "prize",
		"train homes.csv --target price -o homes.pkl":         "pkl",
		"train homes.csv --target price -o absent/homes.json": "absent",
		"train absent.csv --target price -o homes.json":       "absent.csv",
		`train homes.csv --spec {"sead":1} -o homes.json`:     "sead",
		"predict homes.csv homes.csv":                         "not a network",
	} {
		if _, _, err := command(t.Context(), line, ""); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gave %v", line, err)
		}
	}
	wantFiles(t, "homes.csv")
}

func TestPredictAnswersBeforeTheFileEnds(t *testing.T) {
	inFolder(t)
	_, _, err := command(t.Context(), `train homes.csv --target price --spec {"kind":"backprop"} -o homes.json`, "")
	must(t, err)
	const predict, rows, copies = "predict homes.json - --keep id", 1000, 300
	var lines strings.Builder
	header, cells, _ := strings.Cut(homes(rows), "\n")
	for line := range strings.Lines(cells) {
		c := strings.Split(line, ",")
		fmt.Fprintf(&lines, "{\"id\":%q,\"area\":%s,\"town\":%q}\n", c[0], c[1], c[2])
	}
	once, _, err := command(t.Context(), predict, homes(rows))
	must(t, err)
	names, answers, _ := strings.Cut(once, "\n")
	want := names + "\n" + strings.Repeat(answers, copies)
	for _, file := range []string{header + "\n" + strings.Repeat(cells, copies), strings.Repeat(lines.String(), copies)} {
		if got, _, err := command(t.Context(), predict, file); err != nil || got != want {
			t.Errorf("%.20q: got %d bytes and %v, want %d bytes", file, len(got), err, len(want))
		}
		var out bytes.Buffer
		broken := io.MultiReader(strings.NewReader(file), iotest.ErrReader(io.ErrClosedPipe))
		if err := runCommand(t.Context(), strings.Fields(predict), console{broken, &out, io.Discard}); err == nil || out.Len() < len(want)/3 {
			t.Errorf("%.20q, cut off: got %d of %d bytes, and %v", file, out.Len(), len(want), err)
		}
	}
}
