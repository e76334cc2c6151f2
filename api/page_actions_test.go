package api

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/netbreed/netbreed/service"
)

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

func evaluate[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

func (b *tab) await(what string, done func() bool) {
	b.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("gave up waiting for %s; the page says:\n%s", what, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// until waits for a condition in JavaScript.
func (b *tab) until(format string, args ...any) {
	b.t.Helper()
	condition := fmt.Sprintf(format, args...)
	b.await(condition, func() bool { return evaluate[bool](b, "Boolean(%s)", condition) })
}

// element returns JavaScript that yields the first element in use that matches selector and has text, or that label.
func element(selector, text string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%s)].find((e) => !e.closest("[hidden], [inert]") && (e.textContent.includes(%s) || e.ariaLabel === %[2]s))`,
		encode(selector), encode(text))
}

// find waits for an element, and returns JavaScript that yields it.
func (b *tab) find(selector, text string) string {
	b.t.Helper()
	b.until("%s", element(selector, text))
	return element(selector, text)
}

func (b *tab) lacks(selector, text string) {
	b.t.Helper()
	if evaluate[bool](b, "Boolean(%s)", element(selector, text)) {
		b.t.Errorf("the page has %s with %q", selector, text)
	}
}

// inSight checks that an element needs no scrolling.
func (b *tab) inSight(selector string) {
	b.t.Helper()
	if below := evaluate[float64](b, "%s.getBoundingClientRect().bottom + scrollY - innerHeight", b.find(selector, "")); below > 0 {
		b.t.Errorf("%s ends %v pixels below the window", selector, below)
	}
}

func (b *tab) text(selector, text string) string {
	b.t.Helper()
	return evaluate[string](b, "%s.textContent", b.find(selector, text))
}

// shows waits for a field or a menu to show some text.
func (b *tab) shows(selector, want string) {
	b.t.Helper()
	b.until("((e) => e?.selectedOptions?.[0]?.text ?? e?.value)(%s) === %s", element(selector, ""), encode(want))
}

// press types keys into an element. All but the test of double clicks use no mouse, so they show that the page needs none.
func (b *tab) press(selector, text, keys string) {
	b.t.Helper()
	b.until("((e) => { e?.focus(); e?.select?.(); return e === document.activeElement && e.tabIndex >= 0 && !e.ariaBusy })(%s)", element(selector, text))
	b.do(chromedp.KeyEvent(keys))
}

// enter presses a button, follows a link or unfolds a section.
func (b *tab) enter(text string) {
	b.t.Helper()
	b.press("button, a, summary", text, kb.Enter)
}

// open follows a link to another document and waits for it to load, as a script fails if its document goes meanwhile.
func (b *tab) open(text string) {
	b.t.Helper()
	b.do(chromedp.Navigate(evaluate[string](b, "%s.href", b.find("a", text))))
}

// choose moves a menu to an entry.
func (b *tab) choose(selector, entry string) {
	b.t.Helper()
	steps := evaluate[int](b, "((e) => (e.focus(), [...e.options].find(({text}) => text === %s).index - e.selectedIndex))(%s)", encode(entry), b.find(selector, ""))
	b.press(selector, "", strings.Repeat(kb.ArrowDown, max(steps, 0))+strings.Repeat(kb.ArrowUp, max(-steps, 0)))
}

// visit goes to a view, and waits for it to take the place of the last.
func (b *tab) visit(hash string) {
	b.t.Helper()
	evaluate[bool](b, `(history.pushState(null, "", %s), dispatchEvent(new Event("hashchange")))`, encode(hash))
	b.find("main > *", "")
}

// pictures waits until n images have been drawn in the view.
func (b *tab) pictures(n int) {
	b.t.Helper()
	b.until(`[...document.querySelectorAll("main img")].filter((image) => image.naturalWidth > 0).length >= %d`, n)
}

// job returns the job that the view shows, once it has ended.
func (b *tab) job() (job service.Job) {
	b.t.Helper()
	b.find("main button", "Compare")
	b.get("/v1/jobs/"+evaluate[string](b, `location.hash.match(/job_\w+/)[0]`), "Prefer", "wait=60").into(&job)
	b.find("main .tag", string(job.Status))
	return job
}

func (b *tab) write(name, content string) string {
	b.t.Helper()
	file := filepath.Join(b.folder, name)
	must(b.t, os.WriteFile(file, []byte(content), 0o600))
	return file
}

// pick chooses a file in the view's file field.
func (b *tab) pick(file string) {
	b.t.Helper()
	b.find("input[type=file]", "")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), []string{file}))
}

func (b *tab) drop(file string) {
	b.t.Helper()
	b.find(".drop", "")
	const mayCopy = 1
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{file}, DragOperationsMask: mayCopy}
	for _, step := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		_, err := chromedp.Call(b.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: step, X: 300, Y: 200, Data: data})
		must(b.t, err)
	}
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

// shell runs a command that the page shows, and returns what it prints.
func (b *tab) shell(command string) string {
	b.t.Helper()
	if _, err := exec.LookPath("curl"); err != nil {
		b.t.Skip("curl is not on PATH, so the page's commands are not tested")
	}
	sh := exec.Command("sh", "-c", command)
	sh.Dir, sh.Env = b.folder, append(os.Environ(), "NETBREED_TOKEN="+pageToken, "no_proxy=*")
	out, err := sh.Output()
	must(b.t, err)
	return string(out)
}

// count returns how many items of a list have a name.
func (b *tab) count(path, name string) int {
	b.t.Helper()
	var page service.Page[struct{ Name string }]
	b.get(path).into(&page)
	return len(slices.DeleteFunc(page.Items, func(item struct{ Name string }) bool { return item.Name != name }))
}
