package api

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/service"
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

func TestFromUploadToDownloadInChromium(t *testing.T) {
	const hostile = `<img src=x onerror=alert(1)> it's $(false)`
	c := startWith(t, setup{Config: Config{Token: pageToken}})
	b := browse(t, c, "/")
	b.press("[name=token]", "", pageToken+kb.Enter)

	// shell runs a command that the page shows, and returns what it prints.
	shell := func(word string) string {
		command := b.text(".curl pre", word)
		if _, err := exec.LookPath("curl"); err != nil {
			t.Skip("curl is not on PATH, so the page's commands are not tested")
		}
		sh := exec.Command("sh", "-c", command)
		sh.Dir, sh.Env = b.folder, append(os.Environ(), "NETBREED_TOKEN="+pageToken, "no_proxy=*")
		out, err := sh.Output()
		must(t, err)
		return string(out)
	}

	b.upload("Bob's $HOME.csv", strings.Replace(colours(), "size", hostile, 1))
	b.press("td input[value^='<img']", "", " ")
	if answer := shell("--data-binary"); !strings.Contains(answer, `"name":"Bob's $HOME"`) {
		t.Errorf("the upload's command answers %s", answer)
	}
	b.press("input[aria-label='Learn from price']", "", " ")
	b.press("[name=parameters]", "", "30"+kb.Enter)
	b.find("main .tag", "succeeded")
	b.find("nav a[aria-current]", hostile)
	b.find(".members tbody tr", "")
	b.pictures(5)

	b.press("label[title=a] input", "", "9.5")
	b.find(".answer", "large")
	b.press("label[title=a] input", "", "0.5")
	b.find(".answer", "small")
	if answer := shell("/predict"); !strings.Contains(answer, `"predictions":["small"]`) {
		t.Errorf("the prediction's command answers %s", answer)
	}

	smallest := b.text("label:has([name=network])", "")
	b.press("[name=network]", "", " ")
	var jobs service.Page[service.Job]
	var front service.Page[service.FrontPoint]
	c.get("/v1/jobs", "Authorization", "Bearer "+pageToken).into(&jobs)
	c.get("/v1/jobs/"+jobs.Items[0].ID+"/pareto", "Authorization", "Bearer "+pageToken).into(&front)
	b.find(".curl pre", front.Items[0].NetworkID+"?format=json")
	b.press("button[aria-label='Download JSON']", "", kb.Enter)
	var network model.Document
	response{t: t, body: b.downloaded("network.json")}.into(&network)
	if network.ID != front.Items[0].NetworkID || network.Outputs[0].Name != hostile {
		t.Errorf("picking %q downloads %s, which predicts %q", smallest, network.ID, network.Outputs[0].Name)
	}
	b.press("button[aria-label='Download C']", "", kb.Enter)
	if source := b.downloaded("network.c"); !strings.Contains(source, "netbreed_predict") {
		t.Errorf("the C file is %.200q", source)
	}

	b.do(chromedp.EmulateViewport(360, 740))
	if width := evaluate[int](b, "document.documentElement.scrollWidth"); width > 360 {
		t.Errorf("the page is %d pixels wide on a phone of 360", width)
	}
	if strings.Contains(evaluate[string](b, "document.documentElement.outerHTML"), pageToken) {
		t.Error("the token is in the page")
	}
}

func TestThePageInChromium(t *testing.T) {
	c := start(t)
	b := browse(t, c, "/")

	for example, pictures := range map[string]int{"XOR": 4, "|x| by experts": 5, "AND landscape": 2} {
		b.press(fmt.Sprintf("button[aria-label='Run %s']", example), "", kb.Enter)
		b.find("main .tag", "succeeded")
		b.pictures(pictures)
		b.press("nav a", "New job", kb.Enter)
	}

	// An upload that is refused offers the option that settles it.
	b.provoked = http.StatusBadRequest
	b.upload("sales.csv", table("day,sold", 40, func(i int) string { return fmt.Sprintf("%02d/%02d/2024,%d", 1+i%12, 1+i%7, i*i%31) }))
	b.press("button", "dates=dmy", kb.Enter)
	b.press("button", "Read the file again", kb.Enter)
	b.find("td .tag", "date")

	// Several targets each get a line.
	several := c.submit(`{"kind":"backprop","data":{"dataset":"penguins","target":["year","body_mass_g"]},"network":{"hidden":[]},"training":{"epochs":1}}`)
	evaluate[string](b, "location.hash = %q", "#/jobs/"+several.ID)
	b.find(".answer", "year 2")
	b.find(".answer", "body_mass_g")

	// A running job is drawn as it goes, in either theme, and keeps its best when cancelled.
	evaluate[string](b, "location.hash = %q", "#/jobs/"+c.submit(endlessJob).ID)
	b.find("main progress", "")
	b.pictures(3)
	b.press("#theme", "Dark", kb.Enter)
	b.find(".curl pre", "theme=dark")
	b.press("main button", "Cancel", kb.Enter)
	b.find("main .tag", "cancelled")
	b.find(".answer", "output")
}

func TestAWrongTokenIsAskedForAgainInChromium(t *testing.T) {
	b := browse(t, startWith(t, setup{Config: Config{Token: pageToken}}), "/")
	b.provoked = http.StatusUnauthorized
	evaluate[bool](b, `sessionStorage.token = "stale"; location.hash = "#/jobs/any"; true`)
	b.find("form [role=alert]", "refused the token")
	b.press("[name=token]", "", "wrong"+kb.Enter)
	b.find("form [role=alert]", "missing or wrong")
	evaluate[string](b, `history.replaceState(null, "", "#/"); location.hash`)
	b.press("[name=token]", "", pageToken+kb.Enter)
	b.find(".drop", "")
	b.press("#lock", "", kb.Enter)
	if b.find("[name=token]", ""); evaluate[int](b, "sessionStorage.length") != 0 {
		t.Error("locking keeps the token")
	}
}

func TestAnExampleFromSwaggerInChromium(t *testing.T) {
	c := start(t)
	b := browse(t, c, "/swagger/index.html")
	const operation = "#operations-jobs-createJob "
	for _, button := range []string{".opblock-summary-control", ".try-out__btn", ".execute"} {
		b.press(operation+button, "", kb.Enter)
	}
	b.find(operation+".live-responses-table .response-col_status", "202")
	var jobs service.Page[service.Job]
	if c.get("/v1/jobs").into(&jobs); len(jobs.Items) != 1 {
		t.Errorf("the example made %d jobs", len(jobs.Items))
	}
}
