package api

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/netbreed/netbreed/engine/model"
)

const ambiguousDates = "day,sold\n01/02/2024,4\n03/02/2024,9\n05/02/2024,7\n"

func fromUploadToDownload(b *tab) {
	const hostile = `<img src=x onerror=alert(1)> it's $(false)`
	b.pick(b.write("Bob's; $HOME.ndjson", strings.Replace(colours(), "size", hostile, 1)))
	b.find("h1", "Bob's; $HOME")
	if b.shell(b.text(".curl pre", "file=@")); b.count("/v1/datasets", "Bob's; $HOME") != 2 {
		b.t.Error("the page and its command do not give a table the same name")
	}
	b.find(".columns td", "red; green")
	b.choose("[name='data.target']", hostile)
	b.press("input", "Learn from price", " ")
	b.choose("[name=kind]", "Train one")
	b.choose("[name='data.metric']", "auc")
	b.press("[name='budget.seconds']", "", "62,5"+kb.Enter)
	job := b.job()
	if data := job.Spec.Data; data.Target[0] != hostile || !slices.Equal(data.Ignore, []string{"price"}) || data.Metric != "auc" || *job.Spec.Budget.Seconds != 62.5 {
		b.t.Errorf("the form made the spec %s", encode(job.Spec))
	}
	b.find(".verdict", job.Result.Verdict)
	b.find(".figures div:first-child", "AUC")
	b.find("#recent a[aria-current]", hostile)
	b.pictures(6)

	b.press("[name=a]", "", "9.5")
	b.find(".answer", "large")
	b.press("[name=a]", "", "0.5")
	b.find(".answer", "small")
	b.find("h3 + small + .bars > :first-child", "a")
	if answer := b.shell(b.text(".curl pre", `"a":0.5`)); !strings.Contains(answer, `"predictions":["small"]`) {
		b.t.Errorf("the prediction's command answers %s", answer)
	}
	b.enter("Download JSON")
	var network model.Document
	response{t: b.t, body: b.downloaded(fmt.Sprintf("bob-s-home-img-src-x-onerror-alert-1-it-s-false-%d.json", job.Result.Parameters))}.into(&network)
	if network.ID != job.Result.Network {
		b.t.Errorf("the download is of %s, want %s", network.ID, job.Result.Network)
	}

	for _, command := range evaluate[[]string](b, `[...document.querySelectorAll(".curl pre")].map((e) => e.textContent)`) {
		if strings.Count(command, "curl ") != 1 || strings.Contains(command, "DELETE") || strings.Contains(command, "/cancel") {
			b.t.Errorf("one Copy gives %s", command)
		}
	}
	if strings.Contains(evaluate[string](b, "document.documentElement.outerHTML"), pageToken) {
		b.t.Error("the token is in the page")
	}
}

func refusedFile(b *tab) {
	b.provoked = []int{http.StatusBadRequest}
	folder := filepath.Join(b.folder, "photos")
	must(b.t, os.Mkdir(folder, 0o700))
	b.drop(folder)
	b.find("[role=alert]", "cannot read photos")

	// A dropped file is read anew after an edit. One that was picked cannot be, and the page says so.
	ragged := colours() + "1,2,red,small,3,4,5\n1,2,red,small,3\n"
	b.pick(b.write("picked.csv", ragged))
	b.find("[role=alert]", "long_rows")
	b.write("picked.csv", colours())
	b.enter("Read the file again")
	b.find("[role=alert]", "If the file has changed or moved, choose it again")
	b.drop(b.write("dropped.csv", ragged))
	b.find("[role=alert]", "long_rows")
	b.write("dropped.csv", colours())
	b.enter("Read the file again")
	b.find(".heading", "200 rows")

	// A wrong option leaves the form as it was, and can be taken back.
	b.enter("New job")
	b.pick(b.write("sales.csv", ambiguousDates))
	b.until(`document.activeElement.name === "dates"`)
	b.choose("[name=dates]", "day first")
	b.press("[name=skip]", "", "many"+kb.Enter)
	b.find("[role=alert]", "skip must be")
	b.shows("[name=dates]", "day first")
	b.press("[name=skip]", "", kb.Backspace+kb.Enter)
	b.find(".columns td", "2024-02-01 to 2024-02-05")
}

func readingAgain(b *tab) {
	file := b.write("again.csv", colours())
	b.pick(file)
	b.choose("[name='data.target']", "size")
	b.press("input", "Learn from price", " ")
	kept := func(typeOfB string) {
		b.t.Helper()
		b.find(".curl pre", `"target":"size","ignore":["price"]`)
		b.shows("[name='data.target']", "size")
		b.shows("[aria-label='Type of b']", typeOfB)
		if n := b.count("/v1/datasets", "again"); n != 1 {
			b.t.Errorf("there are %d tables of the file", n)
		}
	}
	retype := func(to string) (before string) {
		b.choose("[aria-label='Type of b']", to)
		before = evaluate[string](b, "location.hash")
		b.enter("Apply")
		return before
	}
	b.provoked = []int{http.StatusBadRequest}
	retype("date")
	b.find("[role=alert]", "is not a date")
	b.until("location.hash !== %q", retype("category"))
	kept("category")

	b.enter("Networks")
	b.find("h1", "Networks")
	evaluate[bool](b, "(history.back(), true)")
	kept("category")

	// After a reload the page has the choices but not the file, and asks for it.
	b.do(chromedp.Reload())
	before := retype("number")
	b.until(`document.activeElement.type === "file"`)
	b.pick(file)
	b.enter("Read the file again")
	b.until("location.hash !== %q", before)
	kept("number")
}

func manyWarnings(b *tab) {
	var notes strings.Builder
	for j := range 20 {
		fmt.Fprintf(&notes, "note %d,", j)
	}
	b.pick(b.write("notes.csv", table(notes.String()+"x,y", 60, func(i int) string {
		return strings.Repeat(fmt.Sprintf("words %d,", i), 20) + fmt.Sprintf("%d.5,%d.5", i*7%20, i*14%40)
	})))
	b.inSight("[name='data.target']")
	b.enter("more warnings")
	b.press(".notice button", "type=note 7:category", kb.Enter)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.find(".columns tr:has([aria-label='Learn from note 7']:checked)", "")
}

func leavingAnUpload(b *tab) {
	b.provoked = []int{http.StatusBadRequest}
	for _, upload := range []struct{ name, content, news, link, then string }{
		{"slow.csv", colours(), "slow is ready", "Choose what to predict", "200 rows"},
		{"unsure.csv", ambiguousDates, "could have the day first", "Change how it is read", "unsure.csv was not read"},
	} {
		b.visit("#/")
		release := b.hold("POST /v1/datasets")
		b.pick(b.write(upload.name, upload.content))
		b.find("#banners", "Reading "+upload.name)
		b.press(".masthead a", "Jobs", kb.Enter)
		b.press("[type=search]", "", "ab")
		release()
		b.find("#banners", upload.news)
		b.shows("[type=search]", "ab")
		b.enter(upload.link)
		b.find("main", upload.then)
	}
}

// wide returns a table of so many columns of numbers, and then the classes in y.
func wide(columns, rows int) string {
	var header strings.Builder
	for j := range columns {
		fmt.Fprintf(&header, "c%d,", j)
	}
	return table(header.String()+"y", rows, func(i int) string {
		var row strings.Builder
		for j := range columns {
			fmt.Fprintf(&row, "%d.5,", (i*i+7*i*j+j)%83)
		}
		return row.String() + []string{"no", "yes"}[i%2]
	})
}

func wideTable(b *tab) {
	b.visit("#/datasets/" + b.upload("", wide(3000, 12)).ID)
	b.shows("[name='data.target']", "y")
	b.inSight("[name='data.target']")
	if n := evaluate[int](b, `document.querySelectorAll("main *").length`); n > 1000 {
		b.t.Errorf("the view has %d elements", n)
	}
	b.press("[type=search]", "", "c299")
	b.enter("Untick these 11")
	b.choose("[name='data.target']", "c2999")
	b.find(".curl pre", `"target":"c2999","ignore":["c299","c2990","c2991","c2992","c2993","c2994","c2995","c2996","c2997","c2998"]`)

	for i := range 25 {
		b.upload(fmt.Sprint("name=later", i), "a,b\n1,2\n3,5\n")
	}
	b.enter("Tables")
	b.find("td", "later0")
	b.lacks("td", "3,001 columns")
	b.enter("Show more")
	b.find("td", "3,001 columns")
}
