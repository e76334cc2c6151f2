package api

import (
	"fmt"
	"testing"
	"time"

	"github.com/netbreed/netbreed/service"
)

// BenchmarkPage times each screen in Chromium, from the user's act to the frame that answers it. The service
// holds 1,000 jobs, of which the 25 that the list starts with are on a table of 3,000 columns.
func BenchmarkPage(b *testing.B) {
	tab := browse(b, setup{})
	table := tab.upload("name=wide", wide(2999, 60)).ID
	for range 975 {
		tab.submit(`{"kind":"backprop","data":{"dataset":"xor"},"training":{"epochs":1}}`)
	}
	var job, other service.Job
	for range 25 {
		other, job = job, tab.run(`{"kind":"backprop","data":{"dataset":"wide","target":"y"},"network":{"hidden":[8]},"training":{"epochs":1}}`)
	}
	const typing = `((e) => { e.value = %q; e.dispatchEvent(new Event("input")) })(document.querySelector(%q))`
	visit := func(view string) string { return fmt.Sprintf("location.hash = %q", "#/"+view) }
	for _, screen := range []struct{ name, from, act, selector, text string }{
		{"start", "patterns", visit(""), ".drop", ""},
		{"jobs", "", visit("jobs"), "td", "parameters"},
		{"search", "jobs", fmt.Sprintf(typing, "none such", "[type=search]"), "p", "No job matches"},
		{"tables", "", visit("datasets"), "td", "3,000 columns"},
		{"table", "", visit("datasets/" + table), ".columns td", "c24"},
		{"filter", "datasets/" + table, fmt.Sprintf(typing, "c299", "[type=search]"), ".columns td", "c2998"},
		{"setting", "datasets/" + table, fmt.Sprintf(typing, "2.5", "[name='budget.seconds']"), ".curl pre", `"seconds":2.5`},
		{"targets", "datasets/" + table, `document.querySelector("select").dispatchEvent(new Event("focus"))`, "option:last-child", "y"},
		{"job", "", visit("jobs/" + job.ID), ".verdict", ""},
		{"job_row", "", visit("jobs/" + job.ID), ".answer", ""},
		{"job_why", "", visit("jobs/" + job.ID), "h3", "Why"},
		{"job_plots", "", visit("jobs/" + job.ID), "div:not(:has(.plot img:not([src]))) > .plot", ""},
		{"again", "", visit("datasets/" + table + "?job=" + job.ID), ".columns td", "c24"},
		{"compare", "", visit("compare?job=" + job.ID + "&job=" + other.ID), ".comparison", ""},
		{"networks", "", visit("networks"), "td", "parameters"},
		{"network", "", visit("networks/" + job.Result.Network), ".field", "c11"},
	} {
		b.Run(screen.name, func(b *testing.B) {
			tab.t = b
			var total float64
			for b.Loop() {
				tab.visit("#/" + screen.from)
				time.Sleep(time.Second) // for the plots of the screen before
				total += evaluate[float64](tab, `(async () => {
					const start = performance.now(), frame = () => new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
					%s;
					do await frame(); while (!%s);
					return performance.now() - start;
				})()`, screen.act, element("main "+screen.selector, screen.text))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(total/float64(b.N), "ms/op")
		})
	}
}
