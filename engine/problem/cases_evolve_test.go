package problem_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
)

// briefly returns the config of one generation, with so many nominal seconds of work, which no clock enforces.
func briefly(work float64) breed.Config {
	return breed.Config{Seconds: work / cost.Speed(kernel.Best()), Evolution: breed.Options{Generations: new(0)}}
}

// evolve is the default job. It also returns the members of every generation.
func (t trial) evolve(ctx context.Context, r result, c breed.Config) (_ result, members []job.Member) {
	t.Helper()
	c.Seed = t.seed
	run, err := breed.New(compute.New(kernel.Best(), 1), r.problem, c)
	for report := (job.Report{}); err == nil && !report.Done; members = append(members, report.Members...) {
		report, err = run.Step(ctx)
	}
	if err == nil {
		r.Outcome, err = run.Outcome(ctx)
	}
	if err != nil {
		t.Fatal(err)
	}
	r.warnings = slices.Concat(r.warnings, r.Warnings)
	return r, members
}

func (t trial) evolveOn(old result, table *dataset.Table, c breed.Config) result {
	t.Helper()
	r := t.prepare(table, `{}`, &problem.WarmStart{Model: old.Model, Options: *old.options, Problem: old.problem})
	c.Start = r.problem.Extend(old.Model)
	r, _ = t.evolve(t.Context(), r, c)
	return r
}

// everyKind trains on the table by each kind of job.
func (t trial) everyKind(table *dataset.Table, data string) map[string]result {
	t.Helper()
	prepared := t.prepare(table, data, nil)
	evolved, _ := t.evolve(t.Context(), prepared, briefly(0.15))
	return map[string]result{"evolve": evolved, "backprop": t.fit(prepared, fit.Config{}), "modular": t.fit(prepared, fit.Config{Modular: &mixture.Options{}})}
}

func TestOnceScoredEveryKindLearnsTheLatestRows(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		// A third shop opens in the test rows.
		sales := table(t, "date,shop,x,sales", 400, func(i int) string {
			shop, x := t.IntN(2+i/345), t.Float64()
			return line(day(i), fmt.Sprint("s", shop), x, []float64{10, 14, 22}[shop]+x+0.1*t.NormFloat64())
		})
		for kind, r := range t.everyKind(sales, `{"target":"sales"}`) {
			got := t.ask(r, "date,shop,x", line(day(400), "s2", 0.5), line(day(490), "s0", 0.5))
			if s := r.Summary; *s.Test.RMSE < 2 || math.Abs(got.Values[0]-22.5) > 2 || len(got.Warnings) > 0 || !strings.Contains(s.Verdict, "test rows too") {
				t.Errorf("%s answers %g with %q: %s", kind, got.Values[0], got.Warnings, s.Verdict)
			}
		}
	})
}

func TestGoingOnAfterATimeSplitTestsOnlyNewRows(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		lines := make([]string, 330)
		for i := range lines {
			lines[i] = line(day(i), t.Float64(), float64(i)+t.NormFloat64())
		}
		old := t.train(t.lines("date,x,y", lines[:300]), `{"target":"y"}`)
		if test := t.goOn(old, t.lines("date,x,y", lines), `{}`).problem.Test; len(test) != 30 || test[0] != 300 {
			t.Errorf("tests on %v", test)
		}
	})
}

func TestEvolveLearnsNewRegionsFromAPrunedEmbedding(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		const header = "region,x,z,y"
		level := func(region int) float64 {
			return 10*math.Sin(float64(region*region)) + float64(region/20*(region%2*80-40))
		}
		lines := make([]string, 900)
		for i := range lines {
			region, x := t.IntN(20), t.Float64()
			if i >= 750 {
				region = 20 + t.IntN(2)
			}
			lines[i] = line(fmt.Sprint("r", region), x, t.Float64(), level(region)+4*x+0.3*t.NormFloat64())
		}
		c := briefly(0.15)
		c.Evolution.MaxParameters = new(60)
		old, _ := t.evolve(t.Context(), t.prepare(t.lines(header, lines[:600]), `{"target":"y"}`, nil), c)
		if kind := old.Model.Inputs[0].Features[0].Kind; kind != dataset.Embedding {
			t.Fatalf("the regions are read by %v", kind)
		}
		r := t.evolveOn(old, t.lines(header, lines), briefly(0.15))
		for i, got := range t.ask(r, header, "r20,0.5,0.5,", "r21,0.5,0.5,").Values {
			t.wantWithin("a new region", got, level(20+i)+2, 0.1)
		}
	})
}

func TestEveryKindReadsUnixTimesAsInputsAndAsRowsAlike(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		const start = 1_700_000_000
		wave := table(t, "t,y", 301, func(i int) string { return line((start+i)*min(300-i, 1), 2*math.Sin(float64(i)/60)) }) // and one 0
		for kind, r := range t.everyKind(wave, `{"target":"y","time":""}`) {
			got, err := model.NewPredictor(kernel.Best(), r.Model).PredictRaw64(t.Context(), [][]float64{{start + 30}})
			if err != nil || got.Values[0] != t.ask(r, "t", line(start+30)).Values[0] {
				t.Fatalf("%s: %v, %v", kind, got, err)
			}
			t.wantWithin(kind, got.Values[0], 2*math.Sin(0.5), 0.15)
		}
	})
}

func TestMembersShowMeasuredErrors(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		c := briefly(0.1)
		c.Evolution.Generations = new(2)
		_, members := t.evolve(t.Context(), t.prepare(table(t, "a,b,y", 200, t.fraud(0.4, 9)), `{"target":"y"}`, nil), c)
		const mostBrier = 2
		if len(members) == 0 || slices.ContainsFunc(members, func(m job.Member) bool { return m.Error == nil || *m.Error > mostBrier }) {
			t.Errorf("%+v", members)
		}
	})
}

func TestExpertsEndWithTheBestErrorSoFar(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		r := t.prepare(table(t, "x,y", 200, func(int) string { x := t.between(-1, 1); return line(x, math.Abs(x)) }), `{"target":"y"}`, nil)
		run, err := fit.New(compute.New(kernel.Best(), 1), r.problem, fit.Config{Seed: t.seed, Modular: &mixture.Options{Restarts: new(1)}})
		var report job.Report
		for err == nil && !report.Done {
			report, err = run.Step(t.Context())
		}
		if err == nil {
			r.Outcome, err = run.Outcome(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
		t.wantWithin("the result's error", r.Summary.Validation.Error, *report.Progress.BestError, 0.01)
	})
}
