package e2e

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"path"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/netbreed/netbreed/service"
	"github.com/netbreed/netbreed/store/storetest"
)

// peakMemory returns the most bytes that the process has had resident.
func (s *server) peakMemory() int {
	status := readFile(s.t, fmt.Sprintf("/proc/%d/status", s.process.Pid))
	kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	must(s.t, err)
	return kilobytes << 10
}

// randomTable returns CSV with so many inputs, and a target y.
func randomTable(rows, inputs int, y func(row int) any) string {
	rng := rand.New(rand.NewPCG(1, 2))
	var table []byte
	for i := range inputs {
		table = fmt.Appendf(table, "x%d,", i)
	}
	table = append(table, "y\n"...)
	for row := range rows {
		for range inputs {
			table = append(strconv.AppendFloat(table, float64(rng.IntN(1000))/10, 'f', 1, 64), ',')
		}
		table = fmt.Appendln(table, y(row))
	}
	return string(table)
}

// BenchmarkMemoryMix has clients repeat large requests side by side under a limit of 512 MiB, for a
// minute and until each has succeeded once. The rest may be refused, and the process must stay under the limit.
func BenchmarkMemoryMix(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("it reads /proc")
	}
	const limit = 512 << 20
	s := launch(b, storetest.SQLite(b), 2, "env", fmt.Sprint("GOMEMLIMIT=", limit)).ready()
	large := randomTable(400_000, 30, func(row int) any { return float64(row%997) / 7 })
	classes := randomTable(20_000, 3, func(row int) any { return fmt.Sprint("k", row%2000) })
	s.post("/v1/datasets?name=large", large)
	s.post("/v1/datasets?name=classes&type=y:category", classes)
	s.post("/v1/datasets?name=some-classes", randomTable(20_000, 10, func(row int) any { return fmt.Sprint("k", row%200) }))
	const (
		wideJob  = `{"kind":"backprop",` + xor + `,"network":{"hidden":[1400,1400]},"training":{"optimizer":"adam","epochs":50}}`
		tableJob = `{"kind":"backprop","data":{"dataset":"large","target":"y"},"training":{"epochs":1}}`
		classJob = `{"kind":"backprop","data":{"dataset":"classes","target":"y","test":0.5},"network":{"hidden":[8]},"training":{"epochs":1}}`
	)
	network := func(spec string) string { return "/v1/networks/" + s.finish(s.submit(spec)).Result.Network }
	wide, regressor, classifier := network(wideJob), network(tableJob), network(classJob)
	requests := []struct{ name, method, path, body string }{
		{"upload", http.MethodPost, "/v1/datasets", large},
		{"wide-job", http.MethodPost, "/v1/jobs", wideJob},
		{"table-job", http.MethodPost, "/v1/jobs", tableJob},
		{"search", http.MethodPost, "/v1/jobs", `{"kind":"evolve",` + penguins + `,"evolution":{"nodes":[1,256]},"budget":{"seconds":2}}`},
		{"search-large", http.MethodPost, "/v1/jobs", `{"kind":"evolve","data":{"dataset":"large","target":"y"}}`},
		{"search-classes", http.MethodPost, "/v1/jobs", `{"kind":"evolve","data":{"dataset":"some-classes","target":"y"}}`},
		{"export-c", http.MethodGet, wide + "?format=c", ""},
		{"export-json", http.MethodGet, wide, ""},
		{"evaluate", http.MethodPost, regressor + "/evaluate", `{"dataset":"large"}`},
		{"predict-rows", http.MethodPost, regressor + "/predict", large},
		{"predict-classes", http.MethodPost, classifier + "/predict", classes},
	}
	for b.Loop() {
		var clients sync.WaitGroup
		var served atomic.Int64
		end := time.Now().Add(time.Minute)
		for _, r := range requests {
			clients.Go(func() {
				outcomes := map[int]int{}
				succeed := sync.OnceFunc(func() { served.Add(1) })
				for ; !b.Failed() && (time.Now().Before(end) || int(served.Load()) < len(requests)); time.Sleep(500 * time.Millisecond) {
					request, _ := http.NewRequest(r.method, s.url+r.path, strings.NewReader(r.body))
					if !strings.HasPrefix(r.body, "{") {
						request.Header.Set("Content-Type", "text/csv")
					}
					response, err := client.Do(request)
					if err == nil {
						_, err = io.Copy(io.Discard, response.Body)
						response.Body.Close()
					}
					if err != nil {
						b.Errorf("%s: %v", r.name, err)
						continue
					}
					if outcomes[response.StatusCode]++; response.StatusCode >= 300 && response.StatusCode != http.StatusServiceUnavailable {
						b.Errorf("%s: status %d", r.name, response.StatusCode)
					}
					if response.StatusCode == http.StatusAccepted {
						for id := path.Base(response.Header.Get("Location")); !s.job(id).Status.Final(); {
							time.Sleep(200 * time.Millisecond)
						}
					}
					if response.StatusCode < 300 {
						succeed()
					}
				}
				b.Log(r.name, outcomes)
			})
		}
		clients.Wait()
	}
	for _, j := range decode[service.Page[service.Job]](b, s.get("/v1/jobs")).Items {
		s.finish(j.ID)
	}
	if b.ReportMetric(float64(s.peakMemory()>>20), "peak-MiB"); s.peakMemory() > limit {
		b.Errorf("the process took %d MiB", s.peakMemory()>>20)
	}
}
