package problem_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/problem"
)

func (t trial) goOn(old result, table *dataset.Table, data string) result {
	t.Helper()
	r := t.prepare(table, data, &problem.WarmStart{Model: old.Model, Options: *old.options, Problem: old.problem})
	return t.fit(r, fit.Config{Start: r.problem.Extend(old.Model)})
}

func TestGoingOnIsNoWorseAndTestsOnUnseenRows(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		lines := make([]string, 4000)
		for i := range lines {
			a := t.NormFloat64()
			lines[i] = line(a, t.Float64(), t.Float64(), min(max(int(5+a+1.3*t.NormFloat64()), 2), 8))
		}
		const header = "a,b,c,stars"
		old := t.train(t.lines(header, lines[:1000]), `{"target":"stars","task":"regression"}`)
		grown := slices.Clone(lines[:1100])
		t.Shuffle(len(grown), func(i, j int) { grown[i], grown[j] = grown[j], grown[i] })
		r := t.goOn(old, t.lines(header, grown), `{"target":"stars"}`)
		t.wantSilence(r)
		for _, row := range slices.Concat(old.problem.Train, old.problem.Validation) {
			if slices.ContainsFunc(r.problem.Test, func(i int32) bool { return grown[i] == lines[row] }) {
				t.Fatalf("row %d was learnt from, and is tested", row)
			}
		}
		future := t.lines(header, lines[1100:])
		if before, after := *t.evaluate(old, future).R2, *t.evaluate(r, future).R2; after < before-0.01 || len(r.problem.Test) < 160 {
			t.Errorf("R² goes from %.3f to %.3f, with %d test rows", before, after, len(r.problem.Test))
		}
	})
}

func TestLaterRowsAreNotTakenForLearntOnes(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		lines := make([]string, 600)
		for i := range lines { // all but the date recurs
			lines[i] = line(fmt.Sprintf("%s 07:%02d:11", day(i), t.IntN(60)), fmt.Sprint("shop", t.IntN(3)), t.IntN(2))
		}
		const header = "date,shop,sold"
		for _, data := range []string{`{"target":"sold","time":"date"}`, `{"target":"sold","time":"date","ignore":["date"]}`} {
			old := t.prepare(t.lines(header, lines[:300]), data, nil)
			start := problem.WarmStart{Options: *old.options, Problem: old.problem}
			for from, want := range map[int]int{0: 300, 200: 100, 299: 1, 300: 0} {
				if got := start.LearntRows(t.lines(header, lines[from:])); got != want {
					t.Errorf("%s: from row %d on, %d rows count as learnt; want %d", data, from, got, want)
				}
			}
		}
	})
}

func TestGoingOnLearnsNewCategoriesAndClasses(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		const header = "region,x,sales,size"
		lines := make([]string, 900)
		for i := range lines {
			region, x := t.IntN(3+i/600*2), t.Float64()
			lines[i] = line(fmt.Sprint("r", region), x, []float64{10, 30, 20, 90, -40}[region]+5*x, []string{"small", "large"}[region%2]+[]string{"", "r"}[region/4])
		}
		before, after := t.lines(header, lines[:600]), t.lines(header, lines)
		r := t.goOn(t.train(before, `{"target":"sales","ignore":["size"]}`), after, `{}`)
		if *r.Summary.Test.R2 < 0.99 {
			t.Errorf("R² is %g", *r.Summary.Test.R2)
		}
		r = t.goOn(t.train(before, `{"target":"size","ignore":["sales"]}`), after, `{}`)
		if got := t.ask(r, "region,x", "r4,0.5").Label(0); got != "smallr" {
			t.Errorf("the new class is answered as %s", got)
		}
	})
}

func TestPredictionsFarFromTrainingWarn(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		r := t.train(table(t, "date,sales", 730, func(i int) string { return line(day(i), float64(100+i)+t.NormFloat64()) }), `{"target":"sales"}`)
		if got := t.ask(r, "date", day(300), day(1095)).Warnings; !mentions(got, `"date" is far outside its training range of 2022-01-01 to`) || !mentions(got, "1 row (row 2)") {
			t.Errorf("a year on: %q", got)
		}
		r = t.train(table(t, "area,price", 300, func(int) string { area := t.between(40, 200); return line(area, 3*area) }), `{"target":"price"}`)
		if got := t.ask(r, "area", "1076", "205", "900").Warnings; !mentions(got, `"area" is far outside`) || !mentions(got, "2 rows") {
			t.Errorf("in square feet: %q", got)
		}
	})
}

func TestAnUnknownCategoryGetsAMiddlingAnswer(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		sites := table(t, "site,x,y", 600, func(i int) string {
			x := t.Float64()
			return line(fmt.Sprint("s", i%3), x, []float64{0, 10, 80}[i%3]+x)
		})
		for kind, r := range t.everyKind(sites, `{"target":"y"}`) {
			got := t.ask(r, "site,x", "s9,0.5", ",0.5", "s2,0.5")
			if math.Abs(got.Values[0]-30.5) > 8 || got.Values[1] != got.Values[0] || math.Abs(got.Values[2]-80.5) > 1 || !mentions(got.Warnings, `"site" is empty in 1 row`) {
				t.Errorf("%s: got %v and %q", kind, got.Values, got.Warnings)
			}
		}
	})
}
