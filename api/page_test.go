package api

import (
	"net/http"
	"strings"
	"testing"
)

func TestThePageNeedsNoTokenAndAllowsOnlyItself(t *testing.T) {
	c := startWith(t, setup{Config: Config{Token: "sesame"}})
	policy := c.get("/").want(http.StatusOK).Header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "script-src 'self';") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	if media := c.get("/page/main.js").want(http.StatusOK).Header.Get("Content-Type"); !strings.Contains(media, "javascript") {
		t.Errorf("a script is served as %s", media)
	}
	c.get("/page/none.js").refused(http.StatusNotFound)
}

// The scenarios share a browser and a server, and each can be run alone.
func TestThePageInChromium(t *testing.T) {
	b := browse(t, setup{})
	b.scenario(t, "from upload to download", fromUploadToDownload)
	b.scenario(t, "a refused file", refusedFile)
	b.scenario(t, "reading a file again", readingAgain)
	b.scenario(t, "many warnings", manyWarnings)
	b.scenario(t, "leaving during an upload", leavingAnUpload)
	b.scenario(t, "a wide table", wideTable)
	b.scenario(t, "picking a network", pickingANetwork)
	b.scenario(t, "trying a row", tryingARow)
	b.scenario(t, "a threshold and a scored file", thresholdAndScoredFile)
	b.scenario(t, "text stays text", textStaysText)
	b.scenario(t, "aliases and deleting", aliasesAndDeleting)
	b.scenario(t, "a running job and double clicks", runningJob)
	b.scenario(t, "running again and comparing", runningAgain)
	b.scenario(t, "a warning leads to its control", warningToControl)
	b.scenario(t, "examples and formulas", examplesAndFormulas)
	b.scenario(t, "a phone", onAPhone)
	b.scenario(t, "the Swagger UI", throughSwagger)
	b.scenario(t, "a wrong token", wrongToken)
}
