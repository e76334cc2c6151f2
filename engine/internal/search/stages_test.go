package search_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/search"
	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
)

var machine = compute.New(kernel.Best(), 2)

// start returns a run that plans for so many nominal seconds, which no clock enforces.
func start(p *problem.Problem, work float64, spec string) *search.Run {
	c := breed.Config{Seconds: work / cost.Speed(machine.Kernels)}
	tabletest.Must(0, json.Unmarshal([]byte("{"+spec+"}"), &c))
	return tabletest.Must(breed.New(machine, p, c)).(*search.Run)
}

// until steps r until its next stage has that name.
func until(t *testing.T, r *search.Run, stage string) (reports []job.Report) {
	for len(reports) == 0 || reports[len(reports)-1].Progress.Stage != stage {
		reports = append(reports, tabletest.Must(r.Step(t.Context())))
	}
	return reports
}

func complete(t *testing.T, r *search.Run) *job.Outcome {
	return tabletest.Must(job.Complete(t.Context(), r))
}

func testError(t *testing.T, p *problem.Problem, m *model.Model) float64 {
	return tabletest.Must(p.Score(t.Context(), machine, m, p.Test)).Error
}

// mixed has a smooth part, and a box.
func mixed(noise float64) func(rng *rand.Rand, x []float64) any {
	return func(rng *rand.Rand, x []float64) any {
		y := x[0]*x[1] + noise*rng.NormFloat64()
		if x[2] > 0.2 && x[3] < 0.5 && x[4] > -0.6 {
			y += 4
		}
		return y
	}
}

func TestTheBlendOfNetworksAndTreesBeatsEachOfThem(t *testing.T) {
	r := start(tabletest.Problem(tabletest.Table(1500, func(rng *rand.Rand) []any {
		a, b, x := rng.IntN(20), rng.IntN(20), rng.NormFloat64()
		// Trees are better at the irregular table of the first two columns, and networks at the slope.
		return []any{a, b, x, math.Sin(float64(a*a*b*b+a)) + x/3 + 0.1*rng.NormFloat64()}
	})), 1.5, `"evolution":{"generations":0}`)
	until(t, r, "blending")
	var trees, networks float64
	for _, p := range r.Pool {
		if p.Error < 1.02*r.Blend.Loss {
			t.Errorf("a candidate has %g, and the blend %g", p.Error, r.Blend.Loss)
		}
		if p.Candidate.Genome == nil {
			trees += p.Weight
		} else {
			networks += p.Weight
		}
	}
	if trees == 0 || networks == 0 {
		t.Errorf("trees weigh %g, and networks %g", trees, networks)
	}
}

func TestBreedingImprovesTheBlendAndKeepsThePopulationVaried(t *testing.T) {
	p := tabletest.Problem(tabletest.Numbers(300, 3, func(_ *rand.Rand, x []float64) any { return math.Sin(2*x[0]*x[1]) + x[2] }))
	r := start(p, 0.5, `"evolution":{"generations":8}`)
	var first float64
	var report job.Report
	for report.Progress.Stage != "blending" {
		if report = tabletest.Must(r.Step(t.Context())); report.Members != nil && report.Progress.Step == 0 {
			first = r.Blend.Loss
		}
	}
	recipes := map[job.Hyperparameters]bool{}
	for _, m := range report.Members {
		recipes[*m.Hyperparameters] = true
	}
	if r.Blend.Loss > 0.95*first || len(recipes) < 6 {
		t.Errorf("the blend went from %g to %g, and %d recipes are left", first, r.Blend.Loss, len(recipes))
	}
}

func TestTheBlendTeachesBetterThanTheLabels(t *testing.T) {
	table := tabletest.Numbers(2400, 8, mixed(1))
	p := tabletest.Must(problem.FromTable(table, &problem.Options{Target: problem.Names{"y"}, Test: new(0.8)}, 1))
	taught, untaught := start(p, 1.5, ""), start(p, 1.5, "")
	if until(t, taught, "distilling"); len(taught.Labels) < 10*len(p.Train) {
		t.Errorf("%d labels for %d real rows", len(taught.Labels), len(p.Train))
	}
	tabletest.Must(0, untaught.Restore(tabletest.Must(taught.Checkpoint())))
	untaught.Pool, untaught.Labels, untaught.Interim = nil, nil, nil
	if with, without := complete(t, taught).Summary.Test.Error, complete(t, untaught).Summary.Test.Error; with > 0.85*without {
		t.Errorf("%g when taught, and %g from the labels", with, without)
	}
}

func TestPruningGivesAFrontFromWhichTheSizeThatPaysIsChosen(t *testing.T) {
	for name, c := range map[string]struct {
		rule        func(*rand.Rand, []float64) any
		least, most int
	}{
		"a line in noise": {func(rng *rand.Rand, x []float64) any { return x[0] + rng.NormFloat64() }, 1, 300},
		"a fine pattern":  {func(_ *rand.Rand, x []float64) any { return math.Sin(3*x[0]*x[1]) + x[2]*x[3] }, 1000, math.MaxInt},
	} {
		o := complete(t, start(tabletest.Problem(tabletest.Numbers(2000, 5, c.rule)), 1.5, ""))
		if size := o.Model.Parameters(); size < c.least || size > c.most {
			t.Errorf("%s: %d parameters", name, size)
		}
		if !slices.ContainsFunc(o.Front, func(e job.Entry) bool { return e.Parameters < 20 && len(e.Model.Inputs) < 5 }) {
			t.Errorf("%s: the front starts at %d parameters", name, o.Front[0].Parameters)
		}
	}
}

func TestStudentsHaveKnotsAtAThreshold(t *testing.T) {
	const threshold = 0.33
	p := tabletest.Problem(tabletest.Numbers(2000, 2, func(_ *rand.Rand, x []float64) any { return x[1]/4 + math.Copysign(1, x[0]-threshold) }))
	r := start(p, 0.5, `"evolution":{"generations":0}`)
	until(t, r, "refitting")
	knots := r.Students[0].Model.Inputs[0].Knots()
	if at, _ := slices.BinarySearch(knots, threshold); knots[at]-knots[at-1] > 0.02 { // quantiles are 0.04 apart here
		t.Errorf("the knots about the threshold are %g and %g", knots[at-1], knots[at])
	}
}

// daily has sales that depend on the shop, of which one more opens on each of the given days.
func daily(days int, openings ...int) *problem.Problem {
	row := 0
	return tabletest.Problem(tabletest.Table(4*days, func(rng *rand.Rand) []any {
		day, shops := row/4, 2
		for _, opening := range openings {
			if day >= opening {
				shops++
			}
		}
		row++
		shop, x := rng.IntN(shops), rng.Float64()
		date := time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		return []any{date, fmt.Sprint("shop", shop), x, []float64{10, 12, 16, 6}[shop] + x + 0.1*rng.NormFloat64()}
	}))
}

func TestTheAnswerLearnsTheHoldoutAndThenTheLatestRows(t *testing.T) {
	// One shop opens in the holdout, and one in the test rows.
	p := daily(300, 235, 260)
	o := complete(t, start(p, 1.5, ""))
	if s := o.Summary; !p.Timed() || *s.Validation.RMSE < 1 || *s.Train.RMSE > 0.5 || *s.Test.RMSE < 1 || !strings.Contains(s.Verdict, "test rows too") {
		t.Errorf("RMSE %g before the refit and %g after, and %g on the test rows: %s", *s.Validation.RMSE, *s.Train.RMSE, *s.Test.RMSE, s.Verdict)
	}
	if now := testError(t, p, o.Model); now > o.Summary.Test.Error/20 {
		t.Errorf("the answer has an error of %g on the latest rows, which scored %g", now, o.Summary.Test.Error)
	}
}

func TestAWideTableIsScreened(t *testing.T) {
	p := tabletest.Problem(tabletest.Numbers(500, 1200, func(_ *rand.Rand, x []float64) any { return x[700] + math.Abs(x[30]) }))
	r := start(p, 2, "")
	members := until(t, r, "blending")[1].Members
	if o := complete(t, r); *o.Summary.Test.R2 < 0.9 || len(o.Model.Inputs) > 256 || members[0].Hyperparameters.InputShare > 0.2 {
		t.Errorf("R² %g from %d columns; the first member read a share of %g", *o.Summary.Test.R2, len(o.Model.Inputs), members[0].Hyperparameters.InputShare)
	}
}

func TestEveryLevelThatMattersGetsARow(t *testing.T) {
	const levels = 1500
	p := tabletest.Problem(tabletest.Table(15_000, func(rng *rand.Rand) []any {
		level := rng.IntN(levels)
		return []any{fmt.Sprint("k", level), rng.Float64(), math.Sin(float64(level*level)) + 0.1*rng.NormFloat64()}
	}))
	o := complete(t, start(p, 1.5, ""))
	if in := o.Model.Inputs[0]; *o.Summary.Test.R2 < 0.9 || len(in.Categories) < levels*3/4 || in.Features[0].Kind != dataset.Embedding {
		t.Errorf("R² %g with %d categories", *o.Summary.Test.R2, len(in.Categories))
	}
}

func TestALargeTableShrinksToTheWorkAndTheMemory(t *testing.T) {
	const memory = 24 << 20
	p := tabletest.Problem(tabletest.Numbers(100_000, 5, mixed(0.3)))
	for _, limit := range []int64{0, memory} {
		c := breed.Config{Seconds: 1, Memory: limit}
		if bytes := tabletest.Must(c.Bytes(p, 2)); (bytes <= memory) != (limit > 0) {
			t.Errorf("%d bytes under a limit of %d", bytes, limit)
		}
	}
	r := start(p, 1, fmt.Sprint(`"evolution":{"generations":0},"memory":`, memory)) // later ones are for the clock to allow
	if s := complete(t, r).Summary; *s.Test.R2 < 0.9 || s.Validation.Rows >= len(p.Validation) || r.Clock.Work > 2 {
		t.Errorf("R² %g, validated on %d rows, in %g nominal seconds", *s.Test.R2, s.Validation.Rows, r.Clock.Work)
	}
}

func TestRowsThatNoTeacherCanAffordTeachByTheirOwnTargets(t *testing.T) {
	p := tabletest.Problem(tabletest.Numbers(100_000, 5, mixed(0.3)))
	r := start(p, 0.2, `"evolution":{"generations":0}`)
	until(t, r, "refitting")
	before := testError(t, p, r.Best())
	if report := tabletest.Must(r.Step(t.Context())); !report.Done {
		t.Fatal("a second teacher took a step")
	}
	if after := testError(t, p, r.Best()); after >= before {
		t.Errorf("the error went from %g to %g", before, after)
	}
}

func TestARareClassIsValidatedOnMoreFolds(t *testing.T) {
	folds := func(share float64) int {
		table := tabletest.Table(30_000, func(rng *rand.Rand) []any { return []any{rng.Float64(), rng.Float64() < share} })
		return start(tabletest.Problem(table), 10, "").Folds()
	}
	if even, rare := folds(0.5), folds(0.01); even != 1 || rare < 3 {
		t.Errorf("%d folds for even classes, and %d for a rare one", even, rare)
	}
}

func TestWeightsAndTheMetricReachTheAnswer(t *testing.T) {
	// Rows say 0 or 1 at random, and those that say 1 weigh nine times as much.
	table := tabletest.Table(1000, func(rng *rand.Rand) []any {
		y := rng.IntN(2)
		return []any{rng.Float64(), 1 + 8*y, y == 1}
	})
	p := tabletest.Must(problem.FromTable(table, &problem.Options{Target: problem.Names{"y"}, Weight: "x1", Metric: "brier"}, 1))
	m := complete(t, start(p, 0.5, "")).Model
	var mean float64
	for row := range slices.Chunk(p.Sample(p.Test).Predict(machine.Kernels, m), 2) {
		mean += float64(row[slices.Index(m.Classes(), "true")]) / float64(len(p.Test))
	}
	if math.Abs(mean-0.9) > 0.03 {
		t.Errorf("a mean probability of %g", mean)
	}
}
