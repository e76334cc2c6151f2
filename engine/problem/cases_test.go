package problem_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// A trial is one seed's try at a case, from a file to a trained network.
type trial struct {
	*testing.T
	*rand.Rand
	seed uint64
}

func onThreeSeeds(t *testing.T, test func(t trial)) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(trial{t, random.New(seed), seed}) })
	}
}

// line joins cells, with numbers to six digits.
func line(cells ...any) string {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if texts[i] = fmt.Sprint(cell); fmt.Sprintf("%T", cell) == "float64" {
			texts[i] = fmt.Sprintf("%.6g", cell)
		}
	}
	return strings.Join(texts, ",")
}

func day(i int) string { return time.Date(2022, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }

func (t trial) lines(header string, lines []string) *dataset.Table {
	return table(t, header, len(lines), func(i int) string { return lines[i] })
}

// A result is a trained network, and all that was said on the way.
type result struct {
	*job.Outcome
	problem  *problem.Problem
	options  *problem.Options
	warnings []string
}

func (t trial) prepare(table *dataset.Table, data string, start *problem.WarmStart) result {
	t.Helper()
	o := options(t, data)
	p, err := problem.Continue(table, o, t.seed, start)
	if err != nil {
		t.Fatal(err)
	}
	// A worker rebuilds the problem from the resolved options.
	resolved, _ := json.Marshal(o)
	again, err := problem.Continue(table, options(t, string(resolved)), t.seed, start)
	if err != nil || !slices.Equal(again.Train, p.Train) || !slices.Equal(again.Test, p.Test) || fmt.Sprint(again.Outputs) != fmt.Sprint(p.Outputs) {
		t.Fatalf("%s gives another problem: %v", resolved, err)
	}
	return result{problem: p, options: o, warnings: p.Warnings}
}

func (t trial) fit(r result, c fit.Config) result {
	t.Helper()
	c.Seed = t.seed
	run, err := fit.New(compute.New(kernel.Best(), 1), r.problem, c)
	if err == nil {
		r.Outcome, err = job.Complete(t.Context(), run)
	}
	if err != nil {
		t.Fatal(err)
	}
	r.warnings = slices.Concat(r.warnings, r.Warnings)
	return r
}

func (t trial) train(table *dataset.Table, data string) result {
	t.Helper()
	return t.fit(t.prepare(table, data, nil), fit.Config{})
}

func (t trial) predict(r result, table *dataset.Table) *model.Prediction {
	t.Helper()
	p, err := model.NewPredictor(kernel.Best(), r.Model).Predict(t.Context(), table)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// ask predicts for lines of a file.
func (t trial) ask(r result, lines ...string) *model.Prediction {
	t.Helper()
	table, err := dataset.ReadLike(strings.NewReader(strings.Join(lines, "\n")), r.Model.Wanted(), dataset.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return t.predict(r, table)
}

func (t trial) evaluate(r result, table *dataset.Table) *model.Score {
	t.Helper()
	s, err := r.Model.Evaluate(t.Context(), compute.New(kernel.Best(), 1), table)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (t trial) wantWarning(r result, words ...string) {
	t.Helper()
	for _, w := range words {
		if !mentions(r.warnings, w) {
			t.Errorf("%q lack %q", r.warnings, w)
		}
	}
}

func (t trial) wantSilence(r result) {
	t.Helper()
	if len(r.warnings) > 0 {
		t.Errorf("warned %q", r.warnings)
	}
}

func (t trial) wantWithin(what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*math.Abs(want)) {
		t.Errorf("%s is %g, want %g within %g%%", what, got, want, 100*share)
	}
}

func (t trial) between(low, high float64) float64 { return low + (high-low)*t.Float64() }

func (t trial) poisson(mean float64) (count int) {
	for wait := t.ExpFloat64(); wait < mean; wait += t.ExpFloat64() {
		count++
	}
	return count
}

func (t trial) coin(chance float64) int {
	if t.Float64() < chance {
		return 1
	}
	return 0
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}
