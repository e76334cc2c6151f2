package api

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

const pageToken = "open-sesame-4711"

// A tab is a real Chromium, showing a test's server.
type tab struct {
	t      *testing.T
	ctx    context.Context
	origin string
	folder string // for uploads and downloads
	// provoked is the status of refusals that the test means to cause, which the console reports as errors.
	provoked int
}

// browse opens path in Chromium. The test fails if the console shows an error,
// if anything is loaded from elsewhere, or if the token is in a URL.
func browse(t *testing.T, c *client, path string) *tab {
	t.Helper()
	if testing.Short() {
		t.Skip("the page is not tested with -short")
	}
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on PATH, so the page is not tested")
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(chromium), chromedp.WindowSize(1280, 900), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync") {
		options = append(options, chromedp.Flag(flag, true))
	}
	b := &tab{t: t, origin: "http://" + c.addr, folder: t.TempDir()}
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, quit := chromedp.NewExecAllocator(ctx, options...)
	b.ctx, _ = chromedp.NewContext(ctx)

	var watchers sync.WaitGroup
	var complaints, urls []string
	messages, requests := chromedp.Console(b.ctx), chromedp.Events(b.ctx, network.RequestWillBeSent)
	watchers.Go(func() {
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Type == chromedp.ConsoleError || m.Type == chromedp.ConsoleWarning) {
				complaints = append(complaints, m.Text+" "+m.URL)
			}
		}
	})
	watchers.Go(func() {
		for r, err := range requests {
			if err == nil {
				urls = append(urls, r.Request.URL)
			}
		}
	})
	t.Cleanup(func() {
		quit()
		stop()
		watchers.Wait()
		for _, complaint := range complaints {
			if !strings.Contains(complaint, fmt.Sprint("status of ", b.provoked)) {
				t.Error("console:", complaint)
			}
		}
		for _, url := range urls {
			own := strings.HasPrefix(strings.TrimPrefix(url, "blob:"), b.origin+"/") || strings.HasPrefix(url, "data:")
			if !own || strings.Contains(url, pageToken) {
				t.Error("the page loaded", url)
			}
		}
	})
	_, err = chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.folder,
	})
	must(t, err)
	b.do(chromedp.Navigate(b.origin + path))
	return b
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	must(b.t, err)
	return value
}

func (b *tab) await(what string, done func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("gave up waiting for %s; the page says:\n%s", what, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// find waits for an element that matches selector and holds text, and returns JavaScript that yields it.
func (b *tab) find(selector, text string) string {
	b.t.Helper()
	element := fmt.Sprintf("[...document.querySelectorAll(%s)].find((e) => !e.hidden && e.textContent.includes(%s))", encode(selector), encode(text))
	b.await(selector+" with "+text, func() bool { return evaluate[bool](b, "Boolean(%s)", element) })
	return element
}

func (b *tab) text(selector, text string) string {
	b.t.Helper()
	return evaluate[string](b, "%s.textContent", b.find(selector, text))
}

// press types keys into an element. The tests use no mouse, so they show that the page needs none.
func (b *tab) press(selector, text, keys string) {
	b.t.Helper()
	evaluate[any](b, "((e) => { e.focus(); e.select?.(); return true })(%s)", b.find(selector, text))
	b.do(chromedp.KeyEvent(keys))
}

// pictures waits until n images have been drawn in the view.
func (b *tab) pictures(n int) {
	b.t.Helper()
	b.await(fmt.Sprint(n, " pictures"), func() bool {
		return evaluate[int](b, `[...document.querySelectorAll("main img")].filter((image) => image.naturalWidth > 0).length`) >= n
	})
}

func (b *tab) upload(name, content string) {
	b.t.Helper()
	file := filepath.Join(b.folder, name)
	must(b.t, os.WriteFile(file, []byte(content), 0o600))
	b.find("input[type=file]", "")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{file}))
}

func (b *tab) downloaded(name string) string {
	b.t.Helper()
	var content []byte
	b.await("the download of "+name, func() bool {
		content, _ = os.ReadFile(filepath.Join(b.folder, name))
		return len(content) > 0
	})
	return string(content)
}
