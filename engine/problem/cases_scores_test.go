package problem_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
)

func TestTheLatestDatesOfEveryShopAreHeldOut(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		for column, when := range map[string]func(int) any{"date": func(i int) any { return day(i) }, "week": func(i int) any { return i }} {
			sales := table(t, "shop,"+column+",sales", 600, func(i int) string {
				return line(fmt.Sprint("s", i/200), when(i%200), float64(i%200+i/200*30)+t.NormFloat64())
			})
			r := t.prepare(sales, `{"target":"sales"}`, nil)
			if *r.options.Time != column || len(r.options.Ignore) > 0 || slices.ContainsFunc(r.problem.Test, func(row int32) bool { return row%200 < 170 }) {
				t.Errorf("%s: %+v tests on %v", column, r.options, r.problem.Test)
			}
			t.wantWarning(r, `set data.time to ""`)
		}
	})
}

// sensorLog returns lines of two sensors and a label. Each run has a level of its own, and the first sensor tells a little of its label.
func (t trial) sensorLog(runs, length int, clock func(run, i int) string) (lines []string) {
	for run := range runs {
		label, a, b := t.IntN(3), t.NormFloat64(), t.NormFloat64()
		for i := range length {
			lines = append(lines, clock(run, run*length+i)+line(float64(label)+a+0.05*t.NormFloat64(), b+0.05*t.NormFloat64(), []string{"sit", "walk", "run"}[label]))
		}
	}
	return lines
}

// wantHonest compares the reported error rate with that on other lines.
func (t trial) wantHonest(r result, header string, future []string) {
	t.Helper()
	if reported, met := *r.Summary.Test.ErrorRate, *t.evaluate(r, t.lines(header, future)).ErrorRate; math.Abs(reported-met) > 0.25 {
		t.Errorf("reports an error of %.2f, and meets %.2f", reported, met)
	}
}

func TestSensorLogsAreHeldOutInWholeStretches(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		for _, c := range []struct {
			column string
			clock  func(run, i int) string
			holds  func(o *problem.Options) bool
		}{
			{"timestamp,", func(_, i int) string { return fmt.Sprint(1_700_000_000_000+100*i+t.IntN(9), ",") }, func(o *problem.Options) bool { return *o.Time == "timestamp" }},
			{"", func(int, int) string { return "" }, func(o *problem.Options) bool { return o.Split == problem.Blocks }},
			{"file,", func(run, _ int) string { return fmt.Sprint("f", run, ",") }, func(o *problem.Options) bool { return o.Group == "file" }},
		} {
			header, lines := c.column+"a,b,label", t.sensorLog(300, 15, c.clock)
			r := t.train(t.lines(header, lines[:1800]), `{"target":"label"}`)
			if !c.holds(r.options) || len(r.Model.Inputs) != 2 {
				t.Errorf("%s: %+v reads %d columns", header, r.options, len(r.Model.Inputs))
			}
			t.wantHonest(r, header, lines[1800:])
		}
	})
}

func TestOrderThatLeaksNothingKeepsTheRandomSplit(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		for name, c := range map[string]struct {
			header string
			row    func(i int) string
		}{
			"sorted by class": {"a,b,y", func(i int) string { return line(float64(i/200)+t.NormFloat64(), t.Float64(), fmt.Sprint("c", i/200)) }},
			"sorted by an input": {"area,rooms,y", func(i int) string {
				return line(40+float64(i)/3, float64(i)/100+0.1*t.NormFloat64(), float64(i)+t.NormFloat64())
			}},
			"sorted by the target": {"a,b,y", func(i int) string { return line(float64(i)+9*t.NormFloat64(), t.Float64(), float64(i)/7) }},
			"sorted by shop":       {"shop,b,y", func(i int) string { return line(fmt.Sprint("s", i/30), t.Float64(), float64(i/30)+t.Float64()) }},
			"a grid":               {"a,b,y", func(i int) string { return line(float64(i/25)/2, float64(i%25)/2, math.Sin(float64(i/25+i%25)/9)) }},
			"a curve":              {"t,y", func(i int) string { return line(float64(i)/60, math.Sin(float64(i)/60)) }},
			"hours that go round":  {"hour,b,y", func(i int) string { return line(i%24, t.Float64(), float64(i%24)+t.NormFloat64()) }},
			"dates in no order":    {"born,b,y", func(int) string { return line(day(t.IntN(900)), t.Float64(), t.NormFloat64()) }},
			"rounded areas":        {"area,y", func(int) string { area := 40 + t.IntN(60); return line(area, 3*area+int(9*t.NormFloat64())) }},
			"a lookup":             {"a,y", func(int) string { a := t.IntN(100); return line(a, float64(a)/3) }},
			"few values":           {"a,b,c,y", func(int) string { a := t.IntN(4); return line(a, t.IntN(3), t.IntN(5), fmt.Sprint("c", a/2)) }},
		} {
			if r := t.prepare(table(t, c.header, 600, c.row), `{"target":"y"}`, nil); len(r.warnings) > 0 {
				t.Errorf("%s: %q", name, r.warnings)
			}
		}
	})
}

func TestCopiesOfARareClassStayTogether(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		var lines []string
		for range 600 {
			rare := t.coin(0.1)
			lines = append(lines, slices.Repeat([]string{line(t.NormFloat64(), t.NormFloat64(), []string{"no", "yes"}[rare])}, 1+7*rare)...)
		}
		if split := t.prepare(t.lines("a,b,y", lines), `{"target":"y"}`, nil).options.Split; split != problem.Copies {
			t.Errorf("copies that follow their rows are split by %q", split)
		}
		t.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		p := t.prepare(t.lines("a,b,y", lines), `{"target":"y"}`, nil).problem
		apart := func(what string, a, b []int32, row func(int32) int32) {
			for _, i := range a {
				if slices.ContainsFunc(b, func(j int32) bool { return lines[row(i)] == lines[row(j)] }) {
					t.Fatalf("%s has a copy on the other side", what)
				}
			}
		}
		apart("a test row", p.Test, slices.Concat(p.Train, p.Validation), func(row int32) int32 { return row })
		for _, fold := range p.Folds(p.Train, 3, 1) {
			apart("a row of a fold", fold.Validation, fold.Train, func(i int32) int32 { return p.Train[i] })
		}
	})
}

func TestLeaksAreNamed(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		t.wantWarning(t.train(table(t, "age,form,left", 1500, func(i int) string {
			left := t.coin(0.3)
			return line(t.Float64(), []string{"none", "exit"}[left^i%50/49], []string{"no", "yes"}[left])
		}), `{"target":"left"}`), `"form" alone`)
		for _, walkIns := range []int{300, 30} {
			t.wantWarning(t.train(table(t, "rain,walk_in,member,total", 400, func(int) string {
				a, b := t.IntN(walkIns), t.IntN(500)
				return line(t.Float64(), a, b, a+b)
			}), `{"target":"total"}`), "together", `"walk_in"`, `"member"`)
		}
		t.wantWarning(t.train(table(t, "rain,net,gross", 400, func(int) string {
			net := t.between(10, 500)
			return line(t.Float64(), net, 1.2*net)
		}), `{"target":"gross"}`), `"net" alone`)
		t.wantSilence(t.train(table(t, "age,area,rooms,price", 400, func(int) string {
			area, rooms := 40+t.IntN(160), t.IntN(6)
			return line(t.IntN(3), area, rooms, float64(3*area+30*rooms)+10*t.NormFloat64())
		}), `{"target":"price"}`))
	})
}

// fraud has one column that shifts by so much in the rare class.
func (t trial) fraud(share, shift float64) func(int) string {
	return func(int) string {
		rare := t.coin(share)
		return line(shift*float64(rare)+t.NormFloat64(), t.Float64(), []string{"fine", "fraud"}[rare])
	}
}

func TestARareClassIsJudgedByItsRanking(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		r := t.train(table(t, "a,b,y", 10_000, t.fraud(0.01, 1.8)), `{"target":"y","test":0.3}`)
		if mentions(r.warnings, "no better") || !strings.Contains(r.Summary.Verdict, "ranks well") {
			t.Errorf("%q; %s", r.warnings, r.Summary.Verdict)
		}
	})
}

func TestAClassThatIsNeverPredictedIsNamedAndAMetricFindsIt(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		claims := table(t, "a,b,y", 5000, t.fraud(0.06, 0.6))
		r := t.train(claims, `{"target":"y"}`)
		t.wantWarning(r, `never predicts "fraud"`, "threshold")
		r = t.train(claims, `{"target":"y","metric":"f1"}`)
		if found := r.Summary.Test.PerClass["fraud"]; found.Recall < 0.05 || t.ask(r, "a,b", "2.5,0.5").Label(0) != "fraud" {
			t.Errorf("with f1: %+v from %g", found, r.Model.Outputs[0].Threshold)
		}
	})
}

func TestTheChosenMetricSelectsTheEpoch(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		r := t.prepare(table(t, "a,b,y", 600, t.fraud(0.3, 1)), `{"target":"y","metric":"auc"}`, nil)
		run, err := fit.New(compute.New(kernel.Best(), 1), r.problem, fit.Config{Seed: t.seed})
		var report job.Report
		for err == nil && !report.Done {
			report, err = run.Step(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
		score, _ := r.problem.Score(t.Context(), compute.New(kernel.Best(), 1), run.Best(), r.problem.Validation)
		t.wantWithin("the lowest error", *report.Progress.BestError, 1-*score.AUC, 1e-3)
	})
}
