package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	// shellBlock matches commands, and their output if the page states it.
	shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?")
	codeBlock  = regexp.MustCompile("(?ms)^```.*?^```\n")
	link       = regexp.MustCompile(`(?:\]\(|src=")([^)"#]*)#?([^)"]*)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlug  = regexp.MustCompile(`[^\pL\pN _-]`)
)

func manualPages(t *testing.T) []string {
	pages, err := filepath.Glob("../docs/*.md")
	must(t, err)
	return append(pages, "../README.md")
}

func TestDocsCommandsDoWhatTheySay(t *testing.T) {
	for _, page := range manualPages(t) {
		if blocks := shellBlock.FindAllStringSubmatch(string(readFile(t, page)), -1); blocks != nil {
			t.Run(filepath.Base(page), func(t *testing.T) {
				t.Parallel()
				runBlocks(t, blocks)
			})
		}
	}
}

// runBlocks runs a page's blocks in one shell, in an empty folder, against a new server.
func runBlocks(t *testing.T, blocks [][]string) {
	outputs := t.TempDir()
	script := "set -euo pipefail\ntrap 'echo \"failed: $BASH_COMMAND\" >&2' ERR\n"
	for i, block := range blocks {
		script += fmt.Sprintf("{\n%s} > \"$1/%d\"\n", block[1], i)
	}
	for _, tool := range []string{"bash", "curl", "jq", "gcc"} {
		if _, err := exec.LookPath(tool); err != nil && (tool == "bash" || strings.Contains(script, tool+" ")) {
			t.Skip(tool + " is not installed")
		}
	}
	s := start(t, filepath.Join(t.TempDir(), "netbreed.db"), 2)
	shell := exec.Command("bash", "-c", strings.ReplaceAll(script, "localhost:8080", strictProxy(t, s)), "docs", outputs)
	shell.Dir = t.TempDir()
	if complaint, err := shell.CombinedOutput(); err != nil || len(complaint) > 0 {
		t.Fatalf("%v: %s", err, complaint)
	}
	for i, block := range blocks {
		if got, want := string(readFile(t, filepath.Join(outputs, fmt.Sprint(i)))), block[2]; want != "" && got != want {
			t.Errorf("%sprints\n%sbut the page says\n%s", block[1], got, want)
		}
	}
	type outcome struct{ ID, Status, Error string }
	for _, job := range decode[struct{ Items []outcome }](t, s.get("/v1/jobs")).Items {
		if job.Status != "succeeded" {
			t.Errorf("a job did not succeed: %+v", job)
		}
	}
}

// strictProxy returns an address for s at which any HTTP error fails the test,
// since plain curl lets one pass.
func strictProxy(t *testing.T, s *server) string {
	target, err := url.Parse(s.url)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = func(r *http.Response) error {
		if r.StatusCode >= http.StatusBadRequest {
			answer, _ := httputil.DumpResponse(r, true)
			t.Errorf("%s %s: %s", r.Request.Method, r.Request.URL, answer)
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	t.Cleanup(front.Close)
	return front.Listener.Addr().String()
}

func TestDocsLinksResolve(t *testing.T) {
	for _, page := range manualPages(t) {
		for _, found := range link.FindAllStringSubmatch(prose(t, page), -1) {
			file, anchor := found[1], found[2]
			if strings.Contains(file, "://") {
				continue
			}
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, file)
			} else if anchor != "" && !anchors(t, target)[anchor] {
				t.Errorf("%s links to #%s, which is no heading of %s", page, anchor, target)
			}
		}
	}
}

func prose(t *testing.T, page string) string {
	return codeBlock.ReplaceAllString(string(readFile(t, page)), "")
}

// anchors returns a page's headings as GitHub spells them in a link.
func anchors(t *testing.T, page string) map[string]bool {
	slugs := map[string]bool{}
	for _, found := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		slugs[strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-")] = true
	}
	return slugs
}
