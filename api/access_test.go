package api

import (
	"bytes"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
)

func TestListenNeedsATokenBeyondLoopback(t *testing.T) {
	for _, addr := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		if _, err := Listen(addr, ""); err == nil || !strings.Contains(err.Error(), "--token") {
			t.Errorf("Listen(%q) = %v, want an error that names --token", addr, err)
		}
	}
}

func TestWithoutATokenOnlyThisMachineIsServed(t *testing.T) {
	c := start(t)
	for _, host := range []string{"localhost", "LOCALHOST:8080", "127.0.0.1:1", "[::1]:8080"} {
		c.get("/v1/jobs", "Host", host).want(http.StatusOK)
	}
	for _, host := range []string{"site.example", "localhost.site.example:8080", "127.0.0.1.site.example", "192.0.2.1"} {
		for _, path := range []string{"/v1/jobs", "/healthz", "/swagger/doc.json", "/nowhere"} {
			c.get(path, "Host", host).refused(http.StatusForbidden, "--token")
		}
	}
	for _, header := range [][]string{
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://site.example"}, {"Origin", "null"},
	} {
		c.post("/v1/networks", andNetwork, header...).refused(http.StatusForbidden, "other web sites")
		c.get("/v1/jobs", header...).refused(http.StatusForbidden)
		c.get("/metrics", header...).refused(http.StatusForbidden)
		c.get("/swagger/index.html", header...).want(http.StatusOK)
	}
	c.post("/v1/networks", andNetwork, "Sec-Fetch-Site", "same-origin").want(http.StatusCreated)
	c.post("/v1/networks", andNetwork, "Origin", "http://"+c.addr).want(http.StatusCreated)
}

func TestATokenGuardsEveryRouteOfTheAPIAndReachesNoLog(t *testing.T) {
	const token = "open-sesame"
	var log bytes.Buffer
	var routes gin.RoutesInfo
	c := startWith(t, setup{
		Config: Config{Token: token, Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))},
		adjust: func(s *Server) { routes = s.Handler.(*gin.Engine).Routes() },
	})
	for _, route := range routes {
		if strings.HasPrefix(route.Path, "/v1") || route.Path == "/metrics" {
			if r := c.call(route.Method, route.Path+"?token="+token, "").want(http.StatusUnauthorized); route.Method != http.MethodHead {
				r.refused(http.StatusUnauthorized, "Authorization: Bearer")
			}
		}
	}
	for _, wrong := range []string{"Bearer", "Bearer open", "Bearer " + token + "s", "Basic " + token, token} {
		c.get("/v1/jobs", "Authorization", wrong).refused(http.StatusUnauthorized)
	}
	c.get("/v1/jobs", "Authorization", "Bearer "+token, "Host", "team.example").want(http.StatusOK)
	for _, path := range []string{"/healthz", "/readyz", "/swagger", "/swagger/doc.json", "/swagger/swagger-ui-bundle.js"} {
		c.get(path).want(http.StatusOK)
	}
	c.stop()
	if text := log.String(); strings.Contains(text, token) || !strings.Contains(text, "path=/v1/jobs status=200") {
		t.Errorf("the log must have the requests and not the token:\n%s", text)
	}
}

func TestFaultsGoToTheLogAndNotToTheClient(t *testing.T) {
	const secret = "SELECT * FROM jobs"
	var log bytes.Buffer
	c := startWith(t, setup{Config: Config{Logger: slog.New(slog.NewTextHandler(&log, nil))}, adjust: func(s *Server) {
		s.Handler.(*gin.Engine).GET("/panic", func(*gin.Context) { panic(secret) })
		s.Handler.(*gin.Engine).GET("/error", func(c *gin.Context) { fail(c, errors.New(secret)) })
	}})
	for _, path := range []string{"/panic", "/error"} {
		r := c.get(path)
		r.refused(http.StatusInternalServerError)
		if strings.Contains(r.body, secret) || strings.Contains(r.body, ".go") {
			t.Errorf("%s shows too much: %s", path, r.body)
		}
	}
	c.stop()
	if got := strings.Count(log.String(), secret); got != 2 {
		t.Errorf("the log has %d of 2 causes:\n%s", got, log.String())
	}
}

func TestStrayRequestsGetProblemsAndSafeHeaders(t *testing.T) {
	c := start(t)
	c.get("/v1/job").refused(http.StatusNotFound, "/swagger/index.html")
	r := c.call("BREW", "/v1/jobs", "")
	r.refused(http.StatusMethodNotAllowed, "GET", "POST")
	if r.Header.Get("X-Content-Type-Options") != "nosniff" || !strings.Contains(r.Header.Get("Content-Security-Policy"), "default-src 'none'") {
		t.Errorf("headers: %v", r.Header)
	}
	metrics := c.get("/metrics").want(http.StatusOK).body
	if !strings.Contains(metrics, `netbreed_http_requests_total{method="other",route="other",status="405"} 1`) || strings.Contains(metrics, "BREW") {
		t.Errorf("stray requests must be counted under fixed labels:\n%s", metrics)
	}
}
