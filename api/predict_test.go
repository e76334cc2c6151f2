package api

import (
	"encoding/csv"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/model"
)

var (
	sendsCSV = []string{"Content-Type", "text/csv"}
	wantsCSV = []string{"Content-Type", "text/csv", "Accept", "text/csv"}
)

func (c *client) ask(network, question string, headers ...string) (a Answer) {
	c.t.Helper()
	c.post(network+"/predict", question, headers...).want(http.StatusOK).into(&a)
	return a
}

func (c *client) askForCSV(network, file string) [][]string {
	c.t.Helper()
	rows, err := csv.NewReader(strings.NewReader(c.post(network+"/predict", file, wantsCSV...).want(http.StatusOK).body)).ReadAll()
	must(c.t, err)
	return rows
}

func TestAMisspeltOptionOfAPredictionIsRefused(t *testing.T) {
	c := start(t)
	c.post(c.imported(andNetwork)+"/predict?treshold=0.2", `{"inputs":[[0,1]]}`).refused(http.StatusBadRequest, `did you mean "threshold"`)
}

func TestColumnsMatchByName(t *testing.T) {
	c := start(t)
	network := c.trained(colours(), `"size"`)
	want := c.ask(network, `{"rows":[{"b":4,"a":1,"colour":"red","price":-1},{"b":4,"a":9,"colour":"green","price":24,"tags":[{}]}]}`)
	if !slices.Equal(want.Predictions, []any{"small", "large"}) || want.Probabilities[1]["large"] < 0.5 {
		t.Fatalf("got %s", encode(want))
	}
	const reordered = "A,note,b,price,colour\n1,x,4,-1,red\n9,y,4,24,green\n"
	for name, got := range map[string]Answer{
		"CSV":              c.ask(network, reordered, sendsCSV...),
		"gzip":             c.ask(network, zipped(reordered), sendsCSV...),
		"its JSON, posted": c.ask(c.imported(c.get(network).body), reordered, sendsCSV...),
	} {
		if encode(got) != encode(want) {
			t.Errorf("%s: got %s, want %s", name, encode(got), encode(want))
		}
	}
	rows := c.askForCSV(network, reordered)
	large := slices.Index(rows[0], "probability_large")
	if p, _ := strconv.ParseFloat(rows[2][large], 64); rows[0][0] != "size" || rows[2][0] != "large" || p != want.Probabilities[1]["large"] {
		t.Errorf("as CSV: %v", rows)
	}

	c.post(network+"/predict", `{"rows":[{"b":4,"colour":"red","price":1}]}`).refused(http.StatusBadRequest, `"a"`)
	c.post(network+"/predict", "b,colour,price\n4,red,1\n", sendsCSV...).refused(http.StatusBadRequest, `"a"`)
	c.post(network+"/predict", `{"rows":[{"a":"tall","b":4,"colour":"red","price":1}]}`).refused(http.StatusBadRequest, `"a"`, "tall")
	c.post(network+"/predict", `{"rows":[{"a":[1],"b":4,"colour":"red","price":1}]}`).refused(http.StatusBadRequest, `"a" must be a number`)
	c.post(network+"/predict", `{"rows":[[1,2]]}`).refused(http.StatusBadRequest, "rows[0] must be an object")
	c.post(network+"/predict", `{"rows":[{"a":1},2]}`).refused(http.StatusBadRequest, "rows[1] must be an object")
	c.post(network+"/predict", `{"rows":{"a":1}}`).refused(http.StatusBadRequest, "rows must be a list")
	c.post(network+"/predict", `{"rows":[{"a":1},`).refused(http.StatusBadRequest, "ends too soon")
	c.post(network+"/predict", `{"rows":[{"a":1,"a":2}]}`).refused(http.StatusBadRequest, "rows[0].a is given twice")
	c.post(network+"/predict", reordered).refused(http.StatusUnsupportedMediaType, "Content-Type: text/csv")
}

func TestUnseenAndMissingCellsFollowTheExportsConvention(t *testing.T) {
	c := start(t)
	network := c.trained(colours(), `"price"`)
	var document model.Document
	c.get(network).into(&document)
	small := slices.Index(document.Inputs[3].Categories, "small")
	byName := c.ask(network, `{"rows":[{"b":null,"a":2,"colour":"blue","size":"small"}]}`)
	raw := c.ask(network, fmt.Sprintf(`{"inputs":[[null,2,-1,%d]]}`, small))
	inHeader := c.post(network+"/predict", "b,a,colour,size\n1,2,blue,small\n", wantsCSV...).Header.Get("Netbreed-Warning")
	if !strings.Contains(encode(byName.Warnings), "blue") || !strings.Contains(inHeader, "blue") {
		t.Errorf("the warnings are %q, and with CSV %q", byName.Warnings, inHeader)
	}
	if byName.Predictions[0] != raw.Outputs[0][0] {
		t.Errorf("by name %v, and raw %v", byName.Predictions, raw.Outputs)
	}
}

func TestManyRowsAndSeveralTargets(t *testing.T) {
	c := start(t)
	network := c.trained(colours(), `["price","b"]`)
	const n = 10_000
	file := table("a,colour,size", n, func(i int) string { return fmt.Sprint(i%5, ",red,small") })
	answer, rows := c.ask(network, file, sendsCSV...), c.askForCSV(network, file)
	if len(answer.Predictions) != n || len(rows) != n+1 || !slices.Equal(rows[0], []string{"price", "b"}) {
		t.Fatalf("%d predictions, and %d lines under %v", len(answer.Predictions), len(rows), rows[0])
	}
	for i, prediction := range answer.Predictions {
		if b, _ := strconv.ParseFloat(rows[i%5+1][1], 64); !near(prediction.(map[string]any)["b"].(float64), b) {
			t.Fatalf("row %d is %v, want %v", i, prediction, rows[i%5+1])
		}
	}
}

func TestATargetFarFromZeroKeepsItsDigits(t *testing.T) {
	c := start(t)
	network := c.trained(table("x,y", 200, func(i int) string { return fmt.Sprint(i*7%20, ".5,", 1_700_000_040+i*7%20) }), `"y"`)
	if got := c.ask(network, `{"rows":[{"x":10.5}]}`).Predictions[0].(float64); math.Abs(got-1_700_000_050) > 5 {
		t.Errorf("got %f, want about 1700000050", got)
	}
}

func TestPatternsAndGates(t *testing.T) {
	c := start(t)
	abs := c.imported(`{"gate":{"weights":[[1],[-1]],"biases":[0,0]},"experts":[
		{"layers":[{"activation":"linear","weights":[[1]],"biases":[0]}]},
		{"layers":[{"activation":"linear","weights":[[-1]],"biases":[0]}]}]}`)
	a := c.ask(abs, `{"inputs":[[0.5], [ -2e0 ]]}`)
	if !near(a.Outputs[1][0], 2*math.Tanh(2)) || !near(a.Gates[0][0], sigmoid(1)) {
		t.Errorf("got %s", encode(a))
	}
	if got := c.post(abs+"/predict", `{"inputs":[[0]]}`, "Accept", "text/csv").body; got != "output_0,gate_0,gate_1\n0,0.5,0.5\n" {
		t.Errorf("as CSV: %q", got)
	}
	if got := c.post(abs+"/predict", `{"inputs":[]}`).body; got != `{"outputs":[],"gates":[]}`+"\n" {
		t.Errorf("for no rows: %q", got)
	}
	for question, word := range map[string]string{
		`{}`:                  "inputs",
		`{"inputs":[[1,2]]}`:  "takes 1",
		`{"inputs":[[null]]}`: "inputs[0][0]",
		`{"rows":[{"x":1}]}`:  "no columns",
	} {
		c.post(abs+"/predict", question).refused(http.StatusBadRequest, word)
	}
	huge := c.imported(`{"layers":[{"activation":"linear","weights":[[1e30]],"biases":[0]}]}`)
	c.post(huge+"/predict", `{"inputs":[[1e30]]}`).refused(http.StatusBadRequest, "overflow")
}

func TestLabelsStayText(t *testing.T) {
	c := start(t)
	labels := []string{"07", "7", "1.0", "true", "=1+1", `say "a,b"`}
	file := table("x,@y", 240, func(i int) string {
		return fmt.Sprintf(`k%d,"%s"`, i%6, strings.ReplaceAll(labels[i%6], `"`, `""`))
	})
	network := c.trained(file, `"@y"`)
	answer, rows := c.ask(network, file, sendsCSV...), c.askForCSV(network, file)
	for i, want := range []string{"07", "7", "1.0", "true", "'=1+1", `say "a,b"`} {
		if answer.Predictions[i] != labels[i] || rows[i+1][0] != want {
			t.Errorf("%q comes back as %q, and in CSV as %q", labels[i], answer.Predictions[i], rows[i+1][0])
		}
	}
	if rows[0][0] != "'@y" {
		t.Errorf("the header is %q", rows[0])
	}
}

func TestQuoteCSV(t *testing.T) {
	for text, want := range map[string]string{
		"plain": "plain", "a-b": "a-b", "-1": "-1", "+2.5e-3": "+2.5e-3",
		"-1+A1": "'-1+A1", "  =A1": "'  =A1", "@SUM(A1)": "'@SUM(A1)", "a;=A1": `"a;'=A1"`, "a\n+A1": "\"a\n'+A1\"",
	} {
		if got := quoteCSV(text); got != want {
			t.Errorf("quoteCSV(%q) = %q, want %q", text, got, want)
		}
	}
}
