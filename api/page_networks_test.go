package api

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/service"
)

// train runs a short job on a table.
func (b *tab) train(name, file, data string) service.Job {
	b.t.Helper()
	const spec = `{"kind":"backprop","name":%q,"seed":1,"data":{"dataset":%q,%s},"network":{"hidden":[4]},"training":{"epochs":30}}`
	return b.run(fmt.Sprintf(spec, name, b.upload("name="+name, file).ID, data))
}

func pickingANetwork(b *tab) {
	job := b.run(`{"kind":"evolve","name":"Birds","seed":1,"data":{"dataset":"penguins","target":"species"},
		"evolution":{"population":2,"generations":0,"nodes":[1,16],"fitness":"error"},"training":{"epochs":5}}`)
	var front service.Page[service.FrontPoint]
	b.get("/v1/jobs/" + job.ID + "/pareto").into(&front)
	smallest := front.Items[0]
	if smallest.NetworkID == job.Result.Network {
		b.t.Fatal("the job's result is its smallest network, which leaves nothing to pick")
	}
	b.visit("#/jobs/" + job.ID)
	b.find("button", "Download C")
	b.find(".members tbody tr", "")

	release := b.hold("/v1/networks/" + smallest.NetworkID)
	b.press("[name=network]", "", " ")
	b.lacks("button", "Download C")
	release()
	for _, then := range []func(){func() { b.do(chromedp.Reload()) }, func() { b.enter("Download JSON") }} {
		b.find(".figures div", fmt.Sprintf("Accuracy%.1f%%", 100*(1-*smallest.Test.ErrorRate)))
		b.find(".figures div", fmt.Sprint("Parameters", smallest.Parameters, "weights"))
		b.find(".curl pre", "plots/fit?network="+smallest.NetworkID)
		b.find("tr:has(:checked)", fmt.Sprint(smallest.Parameters))
		then()
	}
	if file := b.downloaded(fmt.Sprintf("birds-%d.json", smallest.Parameters)); !strings.Contains(file, smallest.NetworkID) {
		b.t.Errorf("the download is %.200s", file)
	}
}

func tryingARow(b *tab) {
	file := table("at,length,town,price", 90, func(i int) string {
		return fmt.Sprintf("2024-03-%02d %02d:30,%d.5,%s,%d.25", 1+i*11%28, i*7%24, 30+i*13%40, []string{"Aachen", "Ulm", "Ulm"}[i%3], i*13%40)
	})
	b.visit("#/networks/" + b.train("homes", file, `"target":"price"`).Result.Network)
	b.shows("[name=town]", "Ulm")
	b.find(".answer", "90% interval")
	b.until(`/^2024-03-\d\d \d\d:\d\d:\d\d$/.test(document.querySelector("[name=at]").value)`)
	b.press("[name=length]", "", "49,5")
	b.find(".curl pre", `"length":49.5`)
	for typed, complaint := range map[string]string{"5e": "length: “5e” is not a number", "1,250": "could be 1250 or 1.250"} {
		b.press("[name=length]", "", typed)
		b.find("[role=alert]", complaint)
		b.lacks(".answer", "")
	}

	b.visit("#/networks/" + strings.TrimPrefix(b.imported(andNetwork), "/v1/networks/"))
	b.press("[name=x1]", "", kb.Backspace)
	b.find("[role=alert]", "x1: a number is needed")

	b.visit("#/jobs/" + b.train("several", colours(), `"target":["price","b"]`).ID)
	b.find(".answer", "price ")
	b.find(".answer", "b ")
	b.choose("[aria-label=Target]", "b")
	b.find(".curl pre", "target=b")

	b.visit("#/networks/" + b.train("log", colours(), `"target":"price","window":3,"series":"colour"`).Result.Network)
	b.find(".answer", "price ")
}

func thresholdAndScoredFile(b *tab) {
	b.provoked = []int{http.StatusBadRequest}
	file := table("calls,churned", 200, func(i int) string {
		return fmt.Sprintf("%d.5,%s", i*7%20, []string{"no", "yes"}[min((i*7%20+i*i%23)/26, 1)])
	})
	job := b.train("churn", file, `"target":"churned"`)
	b.visit("#/jobs/" + job.ID)
	b.find(".answer", "no")
	b.press("[name=threshold]", "", kb.Home)
	var score model.Score
	b.get("/v1/jobs/" + job.ID + "/score?threshold=0.01").into(&score)
	b.find(".figures div", fmt.Sprintf("Precision%.1f%%", 100*score.PerClass["yes"].Precision))
	b.find(".answer", "yes")
	b.find(".curl pre", "plots/fit?network="+job.Result.Network+"&threshold=0.01")

	b.drop(b.write("wrong.csv", "id,visits\nc1,3\n"))
	b.find("[role=alert]", "calls")
	b.drop(b.write("New customers.csv", "id,note,calls,churned\nc1,x,12.5,no\nc2,y,19.5,yes\n"))
	b.press(".check:nth-child(2) input", "", " ")
	b.enter("Download the predictions")
	scored := b.downloaded("new-customers-scored.csv")
	if !strings.HasPrefix(scored, "id,calls,kept_churned,churned,probability_no,probability_yes\nc1,12.5,no,yes,") {
		b.t.Errorf("the scored file is %q", scored)
	}

	b.enter("Save as a new network")
	b.find("h1", "net_")
	b.find(".field", "from a probability of 0.01")
}

func textStaysText(b *tab) {
	const column, label, name = `<i>it's</i> "$(echo a)"`, `=1+<i>2</i>`, `<i>'$(echo b)'</i> = "c"`
	file := b.write(`<i>it's "$(echo d)";e=f.csv`, table(quoteCSV(column)+",@class", 80, func(i int) string {
		return fmt.Sprintf("%d.5,%s", i*7%20, []string{label, "it's"}[i*7%20/10])
	}))
	b.drop(file)
	b.find(".columns td", column)
	if out := b.shell(b.text(".curl pre", "-F")); !strings.Contains(out, `"rows":80`) {
		b.t.Errorf("the upload's command prints %s", out)
	}
	b.lacks("i", "")
	b.choose("[name=kind]", "Train one")
	b.press("summary", "job", kb.Enter)
	b.press("[name=name]", "", name+kb.Enter)
	b.job()
	b.find("h1", name)
	b.find(".bars", label)
	if out := b.shell(b.text(".curl pre", `{"rows"`)); !strings.Contains(out, `"predictions"`) {
		b.t.Errorf("the row's command prints %s", out)
	}

	b.drop(file)
	b.enter("Download the predictions")
	const saved = "i-it-s-echo-d-e-f-scored.csv"
	scored := b.downloaded(saved)
	rows, err := csv.NewReader(strings.NewReader(scored)).ReadAll()
	must(b.t, err)
	if rows[0][0] != column || rows[0][2] != "'@class" || rows[1][1] != "'"+label {
		b.t.Errorf("the scored file starts with %q", rows[:2])
	}
	if again := b.shell("rm " + saved + " && " + b.text(".curl pre", "keep=") + " && cat " + saved); again != scored {
		b.t.Errorf("the command saves %.200q, and the page %.200q", again, scored)
	}
	b.lacks("i", "")
}

func aliasesAndDeleting(b *tab) {
	b.provoked = []int{http.StatusConflict, http.StatusNotFound}
	job := b.train("doomed", colours(), `"target":"size"`)
	older := strings.TrimPrefix(b.imported(andNetwork), "/v1/networks/")
	b.call(http.MethodPut, "/v1/aliases/live", `{"network":"`+older+`"}`)
	remove := func(name string) {
		b.enter("Delete " + name)
		b.press("dialog button", "Delete", kb.Enter)
	}

	b.visit("#/jobs?search=doomed")
	b.find("tr", fmt.Sprint(job.Result.Parameters, " parameters"))
	b.press("td a", "Table", kb.Enter)
	b.find("h1", "doomed")
	remove("doomed")
	b.press("dialog [role=alert] a", job.ID, kb.Enter) // which needs the table
	b.press("[name=alias]", "", "live"+kb.Enter)
	b.find("main", "has moved to this network")
	remove("doomed")
	b.find("h1", "Jobs")
	b.enter("Tables")
	b.find("h1", "Tables")
	remove("doomed")
	b.await("the table to go", func() bool { return b.count("/v1/datasets", "doomed") == 0 })

	b.visit("#/networks")
	b.find("td a[href$="+job.Result.Network+"]", "doomed")
	b.enter("live")
	b.find(".answer", "size")
	b.enter("Roll back")
	b.find("[name=x1]", "")
}
