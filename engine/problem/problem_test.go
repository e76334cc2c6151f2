package problem_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
)

// table reads a CSV file of the header and a line for each row.
func table(t testing.TB, header string, rows int, line func(i int) string) *dataset.Table {
	t.Helper()
	lines := []string{header}
	for i := range rows {
		lines = append(lines, line(i))
	}
	read, err := dataset.Read(strings.NewReader(strings.Join(lines, "\n")), dataset.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return read
}

// shops has 100 rows in order of day.
func shops(t *testing.T) *dataset.Table {
	return table(t, "day,shop,stars,sales,rate,kind", 100, func(i int) string {
		return fmt.Sprintf("2024-%02d-%02d,s%d,%d,%g,0.1,%s", 1+i/20, 1+i%20, i%10, i*7%5, float64(i*37%101)/4, []string{"a", "b", "NA"}[i%3])
	})
}

func options(t testing.TB, text string) *problem.Options {
	t.Helper()
	o := new(problem.Options)
	if err := json.Unmarshal([]byte(text), o); err != nil {
		t.Fatal(err)
	}
	return o
}

func prepare(t testing.TB, table *dataset.Table, data string) *problem.Problem {
	t.Helper()
	p, err := problem.FromTable(table, options(t, data), 1)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func mentions(warnings []string, words string) bool {
	return strings.Contains(strings.Join(warnings, "\n"), words)
}

func TestResolvingTwiceChangesNothing(t *testing.T) {
	for data, want := range map[string]string{
		`{"target":"STARS"}`:                        `{"target":"stars","task":"classification","validation":0.15,"test":0.15,"time":"day"}`,
		`{"target":["sales","stars"],"time":""}`:    `{"target":["sales","stars"],"task":"regression","log":[],"validation":0.15,"test":0.15,"time":""}`,
		`{"target":"kind","group":"Shop","test":0}`: `{"target":"kind","task":"classification","validation":0.15,"test":0,"group":"shop","time":""}`,
	} {
		first, second := prepare(t, shops(t), data), prepare(t, shops(t), want)
		for _, given := range []string{data, want} {
			o := options(t, given)
			if _, err := problem.FromTable(shops(t), o, 1); err != nil {
				t.Fatal(err)
			}
			if got, _ := json.Marshal(o); string(got) != want {
				t.Errorf("%s resolves to %s, want %s", given, got, want)
			}
		}
		if !slices.Equal(first.Train, second.Train) || !slices.Equal(first.Test, second.Test) {
			t.Errorf("%s splits differently once resolved", data)
		}
	}
}

func TestAssumptionsAreSaid(t *testing.T) {
	for data, want := range map[string]string{
		`{"target":"stars"}`: "taken as classes",
		`{"target":"sales"}`: `in order of "day"`,
		`{"target":"kind"}`:  "missing=NA",
	} {
		if p := prepare(t, shops(t), data); !mentions(p.Warnings, want) {
			t.Errorf("%s: %q lack %q", data, p.Warnings, want)
		}
	}
}

func TestZerosAndOnesAreClassesWithoutAWarning(t *testing.T) {
	p := tabletest.Problem(tabletest.Numbers(100, 2, func(_ *rand.Rand, x []float64) any { return int(min(x[0]*x[0], 1)) }))
	if p.Classes() != 2 || len(p.Warnings) > 0 {
		t.Errorf("got %d classes and the warnings %q", p.Classes(), p.Warnings)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for data, want := range map[string]string{
		`{}`:                                                        "data.target must name",
		`{"target":"sale"}`:                                         "data.target:",
		`{"target":["sales","Sales"]}`:                              "twice",
		`{"target":["kind","sales"]}`:                               "a job of its own",
		`{"target":"rate"}`:                                         "nothing to learn",
		`{"target":"day"}`:                                          "holds dates",
		`{"target":"kind","task":"regression"}`:                     "holds text",
		`{"target":"kind","task":"guess"}`:                          "data.task must be",
		`{"target":"kind","ignore":["nope"]}`:                       "data.ignore:",
		`{"target":"kind","ignore":["kind"]}`:                       "names the target",
		`{"target":"kind","test":-0.1}`:                             "data.test must be",
		`{"target":"kind","test":0.9}`:                              "no rows to train on",
		`{"target":"kind","group":"rate"}`:                          "too few groups",
		`{"target":"kind","time":"rate"}`:                           "too few different times",
		`{"target":"kind","time":"shop"}`:                           "dates or numbers",
		`{"target":"kind","time":"day","group":"shop"}`:             "one of them",
		`{"target":["stars","sales"],"task":"classification"}`:      "only for regression",
		`{"target":"kind","split":"folds"}`:                         "data.split must be",
		`{"target":"kind","split":"blocks","time":"day"}`:           "one of them",
		`{"target":"kind","log":["kind"]}`:                          "data.log is for numbers",
		`{"target":"sales","log":["stars"]}`:                        "not a target",
		`{"target":"sales","outliers":"clip"}`:                      "data.outliers must be",
		`{"target":"kind","task":"multilabel"}`:                     "several targets",
		`{"target":["kind","shop"],"task":"multilabel"}`:            "needs two values",
		`{"target":"kind","metric":"acu"}`:                          `data.metric "acu" is not known`,
		`{"target":"kind","metric":"mae"}`:                          "does not suit classification",
		`{"target":"kind","positive":"a"}`:                          "two classes",
		`{"target":"kind","weight":"shop"}`:                         "must hold numbers",
		`{"target":"sales","weight":"sales"}`:                       "is the target",
		`{"target":"kind","ignore":["day","shop","stars","sales"]}`: "no column is left",
	} {
		if _, err := problem.FromTable(shops(t), options(t, data), 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", data, err, want)
		}
	}
}

func TestOptionsTellPatternsFromTables(t *testing.T) {
	for data, want := range map[string]string{
		`{"dataset":"xor"}`:                "4 true <nil>",
		`{"inputs":[[1]],"targets":[[2]]}`: "1 true <nil>",
		`{"dataset":"homes"}`:              "0 false <nil>",
		`{}`:                               "needs a dataset",
		`{"dataset":"xor","test":0.2}`:     "data.test is for tables",
		`{"dataset":"xor","inputs":[[1]]}`: "both",
	} {
		patterns, ok, err := options(t, data).Patterns()
		if got := fmt.Sprint(patterns.Len(), ok, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", data, got, want)
		}
	}
}

func TestLoneClassTrainsAndRowsWithoutATargetAreLeftOut(t *testing.T) {
	p := prepare(t, table(t, "x,y", 103, func(i int) string {
		return fmt.Sprint(i*37%11, ",", append(slices.Repeat([]string{"a", "b"}, 50), "c", "", "")[i])
	}), `{"target":"y"}`)
	if p.Classes() != 3 || !slices.Contains(p.Train, 100) || len(p.Train)+len(p.Validation)+len(p.Test) != 101 {
		t.Errorf("%d classes, training on %v", p.Classes(), p.Train)
	}
	if !mentions(p.Warnings, "only one row") || !mentions(p.Warnings, "2 of 103 rows") {
		t.Errorf("warnings: %q", p.Warnings)
	}
}

func TestTablesOfAnySmallSizeWork(t *testing.T) {
	for rows := 2; rows < 40; rows++ {
		for _, task := range []string{"classification", "regression"} {
			small := table(t, "x,y", rows, func(i int) string { return fmt.Sprint(float64(i)+0.5, ",", i%2) })
			p := prepare(t, small, `{"target":"y","task":"`+task+`"}`)
			if len(p.Train) < 2 || (len(p.Test) > 0) != (rows >= 15) || len(p.Folds(p.Train, 5, 1)) != min(len(p.Train), 5) {
				t.Errorf("%s on %d rows: %v, %v, %v", task, rows, p.Train, p.Validation, p.Test)
			}
		}
	}
}

func TestGroupsAndTimesAreRespected(t *testing.T) {
	byTime := prepare(t, shops(t), `{"target":"sales"}`)
	if !slices.Equal(slices.Concat(byTime.Train, byTime.Validation, byTime.Test), modeltest.Rows(100)) || len(byTime.Test) != 15 {
		t.Errorf("by time: %v, %v, %v", byTime.Train, byTime.Validation, byTime.Test)
	}
	byShop := prepare(t, shops(t), `{"target":"sales","group":"shop"}`)
	for _, row := range slices.Concat(byShop.Validation, byShop.Test) {
		if slices.Contains(byShop.Train, row%10) {
			t.Fatalf("shop %d is on both sides", row%10)
		}
	}
	if slices.ContainsFunc(byShop.Fit(dataset.Robust, byShop.Train), func(in dataset.Input) bool { return in.Name == "shop" }) {
		t.Error("the group is an input")
	}
}

func TestHeldOutRowsShapeNoEncoding(t *testing.T) {
	describe := func(last float32) []any {
		data := shops(t)
		data.Columns[2].Values[99], data.Columns[3].Values[99] = last, last
		p := prepare(t, data, `{"target":"sales"}`)
		return []any{p.Outputs, p.Fit(dataset.Bins4, p.Train)}
	}
	if !reflect.DeepEqual(describe(1), describe(1e6)) {
		t.Error("a test row changed the encoding")
	}
}

func TestAColumnThatOnlyVariesInTestRowsIsLeftOut(t *testing.T) {
	p := prepare(t, table(t, "t,late,y", 100, func(i int) string { return fmt.Sprint(float64(i)/2, ",", i/90, ",", i%3) }), `{"target":"y","time":"t"}`)
	if !mentions(p.Warnings, `constant in the training rows, and so left out: "late"`) || p.InputWidth(dataset.Bins4) != 5 {
		t.Errorf("%d inputs; %q", p.InputWidth(dataset.Bins4), p.Warnings)
	}
}

func TestColumnsThatDifferInCaseStayApart(t *testing.T) {
	p := prepare(t, table(t, "y,Y", 20, func(i int) string { return fmt.Sprint(i%3, ",", i%2) }), `{"target":"Y"}`)
	if inputs := p.Fit(dataset.Robust, p.Train); len(inputs) != 1 || inputs[0].Name != "y" || p.Classes() != 2 {
		t.Errorf("%+v predict %+v", inputs, p.Outputs)
	}
}

func TestRegressionIsStratified(t *testing.T) {
	skewed := table(t, "x,y", 1000, func(i int) string { return fmt.Sprint(i%7, ",", math.Exp(float64(i)/100)) })
	var fifths [5]int
	for _, row := range prepare(t, skewed, `{"target":"y","test":0.2}`).Test {
		fifths[row/200]++
	}
	if slices.Min(fifths[:]) < 39 || slices.Max(fifths[:]) > 41 {
		t.Errorf("test rows in each fifth of the target: %v", fifths)
	}
}

func TestAdoptTakesOverANetworksClasses(t *testing.T) {
	p := prepare(t, shops(t), `{"target":"kind"}`)
	start := &model.Model{Inputs: p.Fit(dataset.Rank, p.Train), Outputs: []dataset.Output{{Name: "kind", Classes: []string{"b", "z", "a", "NA"}}}}
	adopted, err := p.Adopt(start)
	if err != nil {
		t.Fatal(err)
	}
	if got := adopted.Patterns(start.Inputs, []int32{0}).Y; !slices.Equal(got, []float32{0, 0, 1, 0}) {
		t.Errorf("class a is %v", got)
	}
	for data, want := range map[string]string{`{"target":"stars"}`: `reads column "stars"`, `{"target":"kind","ignore":["day"]}`: `reads column "day"`} {
		if _, err := prepare(t, shops(t), data).Adopt(start); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", data, err, want)
		}
	}
	start.Outputs[0].Classes = []string{"a", "b"}
	if _, err := p.Adopt(start); err == nil || !strings.Contains(err.Error(), `class "NA"`) {
		t.Errorf("with a class too few: %v", err)
	}
}
