package api

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// clickTwice clicks an element, and once the page has answered as then says, ends the double click at the same place.
func (b *tab) clickTwice(selector, text string, then func()) {
	b.t.Helper()
	at := evaluate[[]float64](b, `((e) => { e.scrollIntoView({block: "nearest"}); const r = e.getBoundingClientRect(); return [r.x + r.width/2, r.y + r.height/2] })(%s)`, b.find(selector, text))
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	then()
	b.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
}

func runningJob(b *tab) {
	b.visit("#/jobs/" + b.submit(`{"kind":"evolve","data":{"dataset":"penguins","target":"species"},
		"evolution":{"population":2,"generations":10000},"budget":{"seconds":600}}`).ID)
	b.find(".figures div", "Stagebreeding")
	b.find(".figures div", "of about 10:00")
	b.enter("Cancel")
	b.find("main .tag", "cancelled")

	b.visit("#/jobs/" + b.submit(endlessJob).ID)
	b.find(".figures div", "Stagetraining")
	b.until(`%s.textContent !== %q`, element(".figures div", "Time"), b.text(".figures div", "Time"))
	b.pictures(3)
	b.enter("Dark")
	b.find(".curl pre", "theme=dark")
	b.enter("Light")
	b.clickTwice("button", "Cancel", func() { b.find("main .tag", "cancelled") })
	b.lacks("dialog", "")
	b.find(".answer", "output")

	// The job has started, and its view has yet to come.
	b.enter("New job")
	release := b.hold("GET /v1/jobs/job_")
	b.clickTwice("button", "Run AND curve", func() { b.until(`location.hash.includes("job_")`) })
	b.do(chromedp.KeyEvent(kb.Enter))
	release()
	if b.job(); b.count("/v1/jobs", "AND curve") != 1 {
		b.t.Error("a double click started two jobs")
	}
}

func runningAgain(b *tab) {
	b.enter("Type patterns")
	b.press("[name='data.inputs']", "", "0,5")
	b.until(`document.activeElement.validationMessage.includes("could be 0 5 or 0.5")`)
	b.press("[name='data.inputs']", "", "0 0\r0, 1\r1.0,1.0")
	b.press("[name='data.targets']", "", "0\r1\r0")
	b.press("[name='network.hidden']", "", "3")
	b.press("[name='training.epochs']", "", "5")
	b.press("[name=name]", "", "Mine"+kb.Enter)
	first := b.job()
	b.enter("Settings")
	b.find(".settings div", "training.learning_rate0.5")

	b.enter("Run again")
	b.shows("[name='network.hidden']", "3")
	b.press("[name=seed]", "", "7x"+kb.Enter)
	b.until(`document.activeElement.validationMessage.includes("not a number")`)
	b.press("[name=seed]", "", "7")
	b.choose("[name=kind]", "Train experts")
	b.choose("[name='modular.trainer']", "blend")
	b.press("[name='modular.experts']", "", "3"+kb.Enter)
	second := b.job()
	// The rate was left automatic, so it is that of experts.
	if s := second.Spec; *s.Seed != 7 || *s.Modular.Experts != 3 || len(s.Data.Inputs) != 3 || *s.Training.LearningRate == *first.Spec.Training.LearningRate {
		b.t.Errorf("the second spec is %s", encode(s))
	}
	b.enter("Compare")
	b.find(".comparison tr", "modular.trainer–blend")
	b.lacks(".comparison tr", "training.epochs")
	b.pictures(4)

	b.enter("Choose jobs")
	b.enter("Untick all")
	b.press("[type=search]", "", "mine")
	b.until(`document.querySelectorAll("main tbody tr").length === 2 && document.querySelectorAll("[aria-label='Compare Mine']").length === 2`)
	b.find(".curl pre", "search=mine")
	b.press("tr:first-child input", "", " ")
	b.press("tr:last-child input", "", " ")
	b.enter("Compare 2")
	b.find(".comparison tr", "kindmodularbackprop")
}

func warningToControl(b *tab) {
	file := table("x,grade", 60, func(i int) string { return fmt.Sprintf("%d.5,%d", i*7%30, 1+i*7%30/10) })
	b.visit("#/jobs/" + b.train("grades", file, `"target":"grade"`).ID)
	b.enter("data.task")
	b.until(`document.activeElement.name === "data.task"`)
	b.choose("[name='data.task']", "regression")
	b.enter("Start")
	if job := b.job(); job.Spec.Data.Task != "regression" || !slices.Equal(*job.Spec.Network.Hidden, []int{4}) {
		b.t.Errorf("the spec is %s", encode(job.Spec))
	}
	b.find(".figures dt", "RMSE")

	b.visit("#/datasets/ds_penguins?field=training.dropout")
	b.until(`document.activeElement.name === "training.dropout"`)
}

func examplesAndFormulas(b *tab) {
	for example, verdict := range map[string]string{"XOR": "4 of 4", "|x| by experts": "in 2 experts"} {
		b.enter("Run " + example)
		if job := b.job(); *job.Spec.Seed != 1 {
			b.t.Errorf("%s has the seed %d", example, *job.Spec.Seed)
		}
		b.find(".figures", verdict)
		b.enter("New job")
	}
	b.enter("Change AND landscape")
	b.enter("landscape")
	b.press("[name='landscape.x.steps']", "", "1100")
	b.press("[name='landscape.y.steps']", "", "1100"+kb.Enter)
	b.find(".figures dt", "at w1 = w2")
	b.find(".formula", "E(b1, w1) = (1/(1+e^(-b1)))^2 + 2*(1/(1+e^(-(w1+b1))))^2 + (1-1/(1+e^(-(2*w1+b1))))^2")
	b.find(".formulas tr", "1 1 → 11−11+e−(w1+w2+b1)2")
	b.pictures(2)
	b.enter("Show the surface plot at full screen")
	b.until(`document.fullscreenElement?.querySelector("img").clientHeight > 0.7 * innerHeight`)
	b.enter("Show the surface plot at full screen")
	b.until(`!document.fullscreenElement`)
}

func onAPhone(b *tab) {
	job := b.train("a_name_that_is_far_too_long_for_the_screen_of_a_phone", colours(), `"target":"size"`)
	b.do(chromedp.EmulateViewport(390, 740))
	defer b.do(chromedp.EmulateViewport(1280, 900))
	for _, view := range []string{"", "datasets", "datasets/" + job.Spec.Data.Dataset, "patterns", "networks", "jobs", "compare?job=" + job.ID + "&job=" + job.ID, "jobs/" + job.ID} {
		if b.visit("#/" + view); strings.HasPrefix(view, "jobs/") {
			b.pictures(6)
		}
		if width := evaluate[int](b, "document.documentElement.scrollWidth"); width > 390 {
			b.t.Errorf("#/%s is %d pixels wide", view, width)
		}
	}
	b.until("%s.getBoundingClientRect().bottom < 200", element("a", "New job"))
	// A plot's smallest text is 10 points high, and a point is 4/3 of a natural pixel.
	if size := evaluate[float64](b, `((image) => 10 * image.clientWidth / (image.naturalWidth * 3/4))(document.querySelector(".plot img"))`); size < 10.5 {
		b.t.Errorf("a plot's labels have %.1f pixels", size)
	}
}

func throughSwagger(b *tab) {
	b.open("API")
	defer b.do(chromedp.Navigate(b.origin))
	b.find("meta[name=viewport]", "")
	b.press("button.authorize", "", kb.Enter)
	b.press(".auth-container input", "", "Bearer "+pageToken+kb.Enter)
	b.find(".auth-container button", "Logout")
	b.press(".btn-done", "", kb.Enter)

	execute := func(operation, answer string) {
		b.t.Helper()
		b.press(operation+".execute", "", kb.Enter)
		b.find(operation+".live-responses-table", answer)
	}
	const upload, start, predict = "#operations-datasets-createDataset ", "#operations-jobs-createJob ", "#operations-networks-predict "
	b.press(upload+".opblock-summary-control", "", kb.Enter)
	b.shows(upload+".body-param-content-type select", "text/csv")
	b.choose(upload+".body-param-content-type select", "multipart/form-data")
	b.pick(b.write("colours.csv", colours()))
	execute(upload, `"rows": 200`)
	b.choose(upload+".body-param-content-type select", "text/csv")
	b.find(upload+"textarea", "area,rooms")
	execute(upload, `"rows": 12`)
	b.press(start+".opblock-summary-control", "", kb.Enter)
	b.find(start+"textarea", `"homes"`)
	execute(start, `"succeeded"`)
	b.press(predict+".opblock-summary-control", "", kb.Enter)
	b.find(predict+"input[value=LAST_NETWORK]", "")
	b.find(predict+"textarea", `"rows"`)
	execute(predict, `"predictions"`)

	b.choose(predict+".body-param-content-type select", "text/csv")
	b.find(predict+"textarea", "100,4,south")
	b.choose(predict+".response-control-media-type--accept-controller select", "text/csv")
	execute(predict, "content-type: text/csv")
	b.choose(predict+".body-param-content-type select", "multipart/form-data")
	b.pick(b.write("homes.csv", "area,rooms,district\n70,3,west\n"))
	b.choose(predict+".response-control-media-type--accept-controller select", "application/json")
	execute(predict, `"predictions"`)
	b.find(predict+".curl", "file=@homes.csv")

	b.open("Back to the page")
	b.find(".drop", "")
}

func wrongToken(b *tab) {
	b.provoked = []int{http.StatusUnauthorized}
	evaluate[string](b, `sessionStorage.token = "stale"; location.hash = "#/jobs"`)
	b.find("form [role=alert]", "refused the token")
	b.press("[name=token]", "", "“"+pageToken+"”"+kb.Enter)
	b.find("form [role=alert]", "without the quotes")
	b.press("[name=token]", "", pageToken+kb.Enter)
	b.find("h1", "Jobs")
	b.enter("Lock")
	if b.find("[name=token]", ""); evaluate[int](b, "sessionStorage.length") != 0 {
		b.t.Error("locking keeps the token")
	}
}
