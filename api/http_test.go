package api

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
)

func TestOriginsAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]Origin{
		"https://app.example.com": "https://app.example.com", "HTTPS://App.Example.com:443/": "https://app.example.com",
		"http://localhost:5173/": "http://localhost:5173", "http://[::1]:80": "http://[::1]", "http://localhost:8080": "http://localhost:8080",
		"*": "", "null": "", "": "", "localhost:5173": "", "https://*.example.com": "", "https://example.com/app": "", "https://me@example.com": "",
	} {
		var got Origin
		if err := got.UnmarshalText([]byte(text)); got != want || (err != nil) != (want == "") {
			t.Errorf("%q is read as %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestOnlyNamedWebAppsMayCall(t *testing.T) {
	const app, other, allowed = "https://app.example.com", "https://other.example.com", "Access-Control-Allow-Origin"
	for _, token := range []string{"", "secret"} {
		c := startWith(t, setup{Config: Config{Token: token, Origins: []Origin{app}}})
		from := func(origin string, more ...string) []string {
			return append(more, "Origin", origin, "Sec-Fetch-Site", "cross-site")
		}
		preflight := c.call(http.MethodOptions, "/v1/jobs", "", from(app, "Access-Control-Request-Method", "POST")...).want(http.StatusNoContent)
		if h := preflight.Header; h.Get(allowed) != app || !strings.Contains(h.Get("Access-Control-Allow-Headers"), "Authorization") {
			t.Errorf("the preflight's headers are %v", h)
		}
		if h := c.post("/v1/jobs", xorJob, from(app, "Authorization", "Bearer "+token)...).want(http.StatusAccepted).Header; h.Get(allowed) != app {
			t.Errorf("the answer's headers are %v", h)
		}
		refusal := http.StatusForbidden
		if token != "" {
			refusal = http.StatusUnauthorized
			c.get("/v1/jobs", from(app)...).refused(refusal)
		}
		stranger := c.get("/v1/jobs", from(other)...)
		if stranger.refused(refusal); stranger.Header.Get(allowed)+c.call(http.MethodOptions, "/v1/jobs", "", from(other)...).Header.Get(allowed) != "" {
			t.Error("another site is allowed")
		}
	}
}

func TestHeadAnswersAsGetDoes(t *testing.T) {
	c := start(t)
	ended := c.run(xorJob)
	for _, path := range []string{
		"/", "/readyz", "/metrics", "/swagger/index.html", "/swagger/doc.json", "/v1/datasets/penguins", "/v1/jobs", "/v1/jobs/none",
		"/v1/jobs/" + ended.ID + "/events", "/v1/networks/" + ended.Result.Network + "?format=onnx",
	} {
		get, head := c.get(path), c.call(http.MethodHead, path, "")
		if head.StatusCode != get.StatusCode || head.Header.Get("Content-Type") != get.Header.Get("Content-Type") {
			t.Errorf("%s: HEAD gives %d %v, and GET %d %v", path, head.StatusCode, head.Header, get.StatusCode, get.Header)
		}
	}
}

func TestPreferenceThatIsNotUnderstoodIsIgnored(t *testing.T) {
	c := start(t)
	for _, preference := range []string{"wait=10s", "wait=-1", "wait", "wait=NaN", "wait=soon, wait=3000"} {
		id := c.submit(endlessJob, "Prefer", preference).ID
		c.get("/v1/jobs/"+id, "Prefer", preference).want(http.StatusOK)
	}
}

// An EventSource reconnects with the last id that it saw, until it gets a 204.
func TestEventSourceStopsAfterTheEnd(t *testing.T) {
	c := start(t)
	path := "/v1/jobs/" + c.submit(xorJob).ID + "/events"
	ids := regexp.MustCompile(`(?m)^id: (\d+)$`).FindAllStringSubmatch(c.get(path).want(http.StatusOK).body, -1)
	c.get(path, "Last-Event-ID", ids[len(ids)-1][1]).want(http.StatusNoContent)
	if cut := c.get(path, "Last-Event-ID", ids[len(ids)-2][1]).want(http.StatusOK).body; !strings.Contains(cut, "event: done") {
		t.Errorf("a stream that was cut before its last event goes on with %q", cut)
	}
}
