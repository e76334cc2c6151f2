package api

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/service"
)

// warningHeaders is how many warnings go with a CSV answer, since proxies bound headers.
const warningHeaders = 5

func writeCSVAnswer(c *gin.Context, a *service.PredictResponse) {
	c.Header("Content-Type", mediaTypes["csv"])
	for _, warning := range a.Warnings[:min(len(a.Warnings), warningHeaders)] {
		c.Writer.Header().Add("Netbreed-Warning", fmt.Sprintf("%+.200q", warning))
	}
	_ = WriteCSV(c.Writer, a, true) // the client has gone
}

// WriteCSV writes a line for each row: its kept cells, its class if it has one,
// the network's values, the gates, the interval, and the base and contributions.
func WriteCSV(w io.Writer, a *service.PredictResponse, header bool) error {
	out := rowWriter{w: w, answer: a, explained: true}
	if header {
		out.buffer = []byte(strings.Join(quoteAll(answerColumns(a), quoteCSV), ",") + "\n")
	}
	bits, labels := precision(a.Model.Outputs), quoteAll(a.Model.Classes(), quoteCSV)
	out.write("", func(b []byte, r row) []byte {
		for _, kept := range a.Kept {
			b = append(append(b, quoteCSV(kept.Cells[r.index])...), ',')
		}
		if len(labels) > 0 {
			b = append(append(b, labels[r.class()]...), ',')
		}
		b = appendNumbers(b, r.values(), bits)
		if a.Model.Network.Gate != nil {
			b = appendNumbers(append(b, ','), r.gate(), 32)
		}
		if a.Extras.Interval != nil {
			b = appendNumbers(append(b, ','), r.interval(), bits)
		}
		if a.Extras.Explain {
			b = appendNumber(append(b, ','), a.Base[r.class()], bits)
			b = appendNumbers(append(b, ','), r.contributions(), bits)
		}
		return append(b, '\n')
	})
	out.end("")
	return out.err
}

func answerColumns(a *service.PredictResponse) []string {
	names := targetNames(a.Model.Outputs)
	numbered := func(prefix string, n int) {
		for i := range n {
			names = append(names, prefix+strconv.Itoa(i))
		}
	}
	if !a.Model.Tabular() {
		numbered("output_", a.Model.Network.Outputs())
	}
	for _, class := range a.Model.Classes() {
		names = append(names, "probability_"+class)
	}
	if a.Model.Network.Gate != nil {
		numbered("gate_", len(a.Model.Network.Experts))
	}
	if a.Extras.Interval != nil {
		names = append(names, "low", "high")
	}
	if a.Extras.Explain {
		names = append(append(names, "base"), columnNames(a.Model, "contribution_")...)
	}
	for i, kept := range a.Kept {
		name := kept.Name
		for slices.Contains(names, name) { // such as the target, kept to compare with
			name = "kept_" + name
		}
		names = slices.Insert(names, i, name)
	}
	return names
}

var (
	// A spreadsheet set to other separators starts a cell after those too, even inside quotes.
	formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[-+=@])`)
	plainNumber  = regexp.MustCompile(`^[-+]?\d*\.?\d+([eE][-+]?\d+)?$`)
)

// quoteCSV returns text as a cell that stays text in a spreadsheet: what would
// start a formula gets an apostrophe before it.
func quoteCSV(text string) string {
	special := strings.ContainsAny(text, ",;\"\t\r\n")
	// The expressions are slow, and an id such as A-17 has no need of them.
	if (special || strings.IndexAny(text, "-+=@ \f") == 0) && !plainNumber.MatchString(text) {
		text = formulaStart.ReplaceAllString(text, "$1'$2")
	}
	if special {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
