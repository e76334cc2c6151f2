package api

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

const pageToken = "open-sesame-4711"

// A tab is a real Chromium, showing a server that needs a token.
type tab struct {
	*client
	ctx    context.Context
	origin string
	folder string // for uploads and downloads

	held atomic.Pointer[hold]
	// provoked are the statuses of refusals that the test means to cause, which the console reports as errors.
	provoked   []int
	mu         sync.Mutex
	complaints []string
}

// A hold keeps back the requests whose URL has some text.
type hold struct {
	text     string
	released chan struct{}
}

// browse starts a server and Chromium.
func browse(t testing.TB, s setup) *tab {
	t.Helper()
	if testing.Short() {
		t.Skip("the page is not tested with -short")
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH, so the page is not tested")
	}
	b := &tab{folder: t.TempDir()}
	s.Token, s.adjust = pageToken, func(s *Server) { s.Handler = b.holding(s.Handler) }
	b.client = startWith(t, s)
	b.token, b.origin = pageToken, "http://"+b.addr

	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(chromium), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, stop := context.WithTimeout(context.Background(), 9*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	b.ctx, _ = chromedp.NewContext(ctx)
	watchers := b.watch()
	t.Cleanup(func() {
		quit()
		stop()
		watchers.Wait()
	})
	_, err = chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.folder,
	})
	must(t, err)
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(b.origin))
	b.press("[name=token]", "", pageToken+"\r")
	b.find(".drop", "")
	return b
}

// watch complains of errors in the console, of anything loaded from elsewhere, and of the token in a URL.
func (b *tab) watch() *sync.WaitGroup {
	complain := func(text string) {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.complaints = append(b.complaints, text)
	}
	watchers := new(sync.WaitGroup)
	messages, requests := chromedp.Console(b.ctx), chromedp.Events(b.ctx, network.RequestWillBeSent)
	watchers.Go(func() {
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Type == chromedp.ConsoleError || m.Type == chromedp.ConsoleWarning) {
				complain("console: " + m.Text + " " + m.URL)
			}
		}
	})
	watchers.Go(func() {
		for r, err := range requests {
			if err != nil {
				continue
			}
			url := r.Request.URL
			if own := strings.HasPrefix(strings.TrimPrefix(url, "blob:"), b.origin+"/") || strings.HasPrefix(url, "data:"); !own || strings.Contains(url, pageToken) {
				complain("the page loaded " + url)
			}
		}
	})
	return watchers
}

// scenario runs a test in the tab, from the first view. It fails on any complaint that it did not provoke.
func (b *tab) scenario(t *testing.T, name string, test func(*tab)) {
	t.Run(name, func(t *testing.T) {
		b.t, b.provoked = t, nil
		defer func() {
			b.visit("#/")
			b.mu.Lock()
			defer b.mu.Unlock()
			for _, complaint := range b.complaints {
				if !slices.ContainsFunc(b.provoked, func(status int) bool { return strings.Contains(complaint, fmt.Sprint("status of ", status)) }) {
					t.Error(complaint)
				}
			}
			b.complaints = nil
		}()
		test(b)
	})
}

func (b *tab) holding(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h := b.held.Load(); h != nil && strings.Contains(r.Method+" "+r.URL.String(), h.text) {
			<-h.released
		}
		next.ServeHTTP(w, r)
	})
}

// hold keeps back requests such as "POST /v1/jobs" until they are released.
func (b *tab) hold(text string) (release func()) {
	h := &hold{text, make(chan struct{})}
	b.held.Store(h)
	release = sync.OnceFunc(func() { close(h.released) })
	b.t.Cleanup(release)
	return release
}
