package api

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
)

// measurements is a table of ten numbers and a class.
func measurements(rows int) string {
	rng := rand.New(rand.NewPCG(1, 2))
	return table("a,b,c,d,e,f,g,h,i,j,class", rows, func(i int) (row string) {
		for range 10 {
			row += fmt.Sprintf("%.4f,", rng.NormFloat64()+float64(i%3))
		}
		return row + []string{"low", "middle", "high"}[i%3]
	})
}

// BenchmarkRoutes times whole requests over loopback, on one connection.
func BenchmarkRoutes(b *testing.B) {
	c := start(b)
	network, file := c.trained(measurements(300), `"class"`), measurements(200_000)
	for _, route := range []struct{ name, method, path, body, contentType, accept string }{
		{name: "healthz", method: http.MethodGet, path: "/healthz"},
		{name: "predict-row", method: http.MethodPost, path: network + "/predict", body: `{"rows":[{"a":1,"b":2,"c":0.5,"d":1,"e":2,"f":0.5,"g":1,"h":2,"i":0.5,"j":1}]}`},
		{name: "predict-inputs", method: http.MethodPost, path: c.imported(andNetwork) + "/predict", body: `{"inputs":[[0,1]]}`},
		{"predict-csv", http.MethodPost, network + "/predict", file, "text/csv", "text/csv"},
		{"predict-csv-to-json", http.MethodPost, network + "/predict", file, "text/csv", ""},
		{name: "upload", method: http.MethodPost, path: "/v1/datasets", body: file},
	} {
		b.Run(route.name, func(b *testing.B) {
			b.SetBytes(int64(len(route.body)))
			b.ReportAllocs()
			for b.Loop() {
				request, _ := http.NewRequest(route.method, "http://"+c.addr+route.path, strings.NewReader(route.body))
				request.Header = http.Header{"Content-Type": {route.contentType}, "Accept": {route.accept}}
				r, err := http.DefaultClient.Do(request)
				must(b, err)
				if _, err := io.Copy(io.Discard, r.Body); err != nil || r.Body.Close() != nil || r.StatusCode >= 300 {
					b.Fatal(r.Status, err)
				}
			}
		})
	}
}
