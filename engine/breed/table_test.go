package breed_test

import (
	"context"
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
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
)

// brief plans for a fraction of a second, which no clock enforces.
const brief = `"seconds":0.3,`

func product(_ *rand.Rand, a, b float64) any { return fmt.Sprintf("%.4f", a*b) }

func TestSlotsAndRestartsChangeNothing(t *testing.T) {
	for name, c := range map[string]struct {
		problem *problem.Problem
		spec    string
	}{
		"patterns": {xor(), `"evolution":{"generations":20}`},
		"experts":  {abs(), `"evolution":{"generations":3,"experts":[2,3],"population":6}`},
		"capped":   {penguins(), brief + `"evolution":{"generations":2,"max_parameters":300}`},
		"one fold": {learnY(table(3000, product)), brief + `"evolution":{"generations":2}`},
	} {
		unbroken, broken := follow(t, 1, c.problem, config(c.spec), false), follow(t, 8, c.problem, config(c.spec), true)
		if unbroken.String() != broken.String() {
			t.Errorf("%s: the runs differ", name)
		}
	}
}

func TestResolvedConfigsResolveToThemselves(t *testing.T) {
	for _, spec := range []string{``, `"training":{"epochs":0}`, `"training":{"optimizer":"sgd"}`, `"network":{"hidden":[3,5]}`,
		`"evolution":{"experts":[2,3]}`, `"modular":{"experts":2}`, `"evolution":{"nodes":[3,9],"mutation":"set_function"}`, `"seconds":3`} {
		for _, p := range []*problem.Problem{xor(), penguins()} {
			c := config(spec)
			sections := func() string {
				must(0, c.Resolve(p))
				return string(must(json.Marshal([]any{c.Network, c.Training, c.Modular, c.Evolution})))
			}
			if once, twice := sections(), sections(); once != twice {
				t.Errorf("%s:\n%s\n%s", spec, once, twice)
			}
		}
	}
}

func TestBadConfigsNameTheField(t *testing.T) {
	for spec, field := range map[string]string{
		`"evolution":{"layers":[2,1]}`:                           "evolution.layers",
		`"evolution":{"nodes":[4]}`:                              "evolution.nodes",
		`"evolution":{"population":3,"elite":4}`:                 "evolution.elite",
		`"evolution":{"mutation":["shake"]}`:                     "add_node",
		`"evolution":{"max_parameters":2}`:                       "evolution.max_parameters",
		`"evolution":{"max_bytes":20}`:                           "evolution.max_bytes",
		`"evolution":{"nodes":[1,60000]}`:                        "evolution.nodes",
		`"network":{"hidden":[9]},"evolution":{"nodes":[1,4]}`:   "network.hidden",
		`"modular":{"experts":2},"evolution":{"experts":[3, 4]}`: "modular.experts",
	} {
		if _, err := breed.New(machine(1), penguins(), config(spec)); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v, want a word on %s", spec, err, field)
		}
	}
}

func TestASearchSaysWhenItLacksBFloat16(t *testing.T) {
	k := kernel.Best()
	if k.HasBFloat16() {
		k = kernel.Available()[1]
	}
	for _, p := range []*problem.Problem{xor(), penguins()} {
		c := config(`"seconds":0.05,"training":{"precision":"bfloat16"},"evolution":{"generations":1}`)
		o := must(job.Complete(t.Context(), must(breed.New(compute.New(k, 1), p, c))))
		if !strings.Contains(strings.Join(o.Warnings, ""), "computed in float32") {
			t.Errorf("the warnings are %q", o.Warnings)
		}
	}
}

func TestTheFrontRunsFromTinyToTheAnswer(t *testing.T) {
	p := learnY(table(1500, product))
	o := complete(t, p, `"seconds":0.6,"evolution":{"generations":1}`).Outcome
	if *o.Summary.Test.R2 < 0.9 || o.Front[0].Parameters > 40 {
		t.Errorf("R² %g, smallest entry %d", *o.Summary.Test.R2, o.Front[0].Parameters)
	}
	answer := slices.IndexFunc(o.Front, func(e job.Entry) bool { return e.Model == o.Model })
	if answer < 0 || math.Abs(o.Front[answer].Error/o.Summary.Validation.Error-1) > 1e-3 {
		t.Fatalf("the answer is entry %d of %v, with a validation error of %g", answer, o.Front, o.Summary.Validation.Error)
	}
	for i, e := range o.Front {
		if i > 0 && (e.Parameters <= o.Front[i-1].Parameters || e.Error >= o.Front[i-1].Error) {
			t.Errorf("entry %d is out of order or dominated", i)
		}
		if test := must(p.Score(t.Context(), machine(1), e.Model, p.Test)).Error; test > 3*e.Error+0.05 {
			t.Errorf("entry %d claims %g, but scores %g", i, e.Error, test)
		}
	}
	if !slices.ContainsFunc(o.Front, func(e job.Entry) bool { return len(e.Model.Inputs) == 2 }) {
		t.Error("no entry does without the two idle columns")
	}
}

func TestCapsAndSettingsHold(t *testing.T) {
	h := complete(t, penguins(), brief+`"training":{"learning_rate":0.013,"dropout":0,"encoding":"rank"},"network":{"activation":"tanh"},
		"evolution":{"generations":2,"max_parameters":60,"max_bytes":700,"layers":[1,2],"nodes":[4,20]}`)
	for _, m := range slices.Concat(h.Generations...) {
		if r := m.Hyperparameters; m.Champion && m.Parameters > 60 || slices.Min(m.Hidden) < 4 || slices.Max(m.Hidden) > 20 ||
			r.LearningRate != 0.013 || r.Dropout != 0 || r.Encoding != "rank" || r.Curves != 0 || r.Activation != "tanh" {
			t.Errorf("member %+v, recipe %+v", m, r)
		}
	}
	for _, e := range h.Outcome.Front {
		if s := e.Model.Structure(); s.Parameters > 60 || export.Bytes(e.Model) > 700 || slices.Min(s.Hidden) < 4 {
			t.Errorf("the front has %+v in %d bytes", s, e.Bytes)
		}
	}
	if rate := *h.Outcome.Summary.Test.ErrorRate; rate > 0.1 {
		t.Errorf("error rate %g", rate)
	}
}

func TestNoiseIsNotLearnt(t *testing.T) {
	o := complete(t, learnY(table(800, func(rng *rand.Rand, _, _ float64) any { return []string{"yes", "no"}[rng.IntN(2)] })),
		brief+`"evolution":{"generations":3}`).Outcome
	s := o.Summary
	if chance := math.Sqrt(0.25 / float64(s.Test.Rows)); *s.Test.ErrorRate < *s.Baseline.ErrorRate-3*chance || s.Validation.Error < 0.48 {
		t.Errorf("test error rate %g beside %g; validation error %g", *s.Test.ErrorRate, *s.Baseline.ErrorRate, s.Validation.Error)
	}
	if !strings.Contains(strings.Join(o.Warnings, " "), "baseline") {
		t.Errorf("warnings: %q", o.Warnings)
	}
}

func TestTestRowsSteerNothing(t *testing.T) {
	data := table(600, product)
	network := func() string {
		return string(must(complete(t, learnY(data), brief+`"evolution":{"generations":1}`).Outcome.Model.MarshalJSON()))
	}
	before := network()
	for _, row := range learnY(data).Test {
		data.Columns[0].Values[row] *= -50
	}
	if network() != before {
		t.Error("changing the test rows changed the network")
	}
}

func TestFindsAThreshold(t *testing.T) {
	p := learnY(table(3000, func(_ *rand.Rand, a, b float64) any { return a > 0.3 && b < 0.8 }))
	if rate := *complete(t, p, `"seconds":1,"evolution":{"generations":0}`).Outcome.Summary.Test.ErrorRate; rate > 0.005 {
		t.Errorf("error rate %g", rate)
	}
}

func TestWeightsDoNotGoOnIntoAnotherSplit(t *testing.T) {
	const spec = `"training":{"epochs":0},"evolution":{"generations":1}`
	data, c := table(300, product), config(spec)
	c.Population = must(complete(t, learnY(data), spec).run.Checkpoint())
	for seed, warned := range map[uint64]bool{1: false, 2: true} {
		p := must(problem.FromTable(data, &problem.Options{Target: problem.Names{"y"}}, seed))
		warnings := strings.Join(follow(t, 2, p, c, false).Outcome.Warnings, " ")
		if strings.Contains(warnings, "evolution.from") != warned {
			t.Errorf("seed %d: warnings %q", seed, warnings)
		}
	}
}

func TestHyperparametersGoOn(t *testing.T) {
	first, c := complete(t, penguins(), brief+`"evolution":{"generations":2}`), config(brief+`"evolution":{"generations":0}`)
	c.Population = must(first.run.Checkpoint())
	last := first.Generations[2]
	for _, m := range follow(t, 2, penguins(), c, false).Generations[0] {
		if !slices.ContainsFunc(last, func(old job.Member) bool {
			return *old.Hyperparameters == *m.Hyperparameters && slices.Equal(old.Hidden, m.Hidden)
		}) {
			t.Errorf("%v with %+v is not of the earlier generation", m.Hidden, *m.Hyperparameters)
		}
	}
}

func TestARunWithNoTimeToBreedLearnsTheLabels(t *testing.T) {
	// The deadline is far off, but near for a run that was planned to take days.
	ctx, cancel := context.WithTimeout(t.Context(), 24*time.Hour)
	defer cancel()
	run := must(breed.New(machine(1), penguins(), config(`"seconds":1e6,"network":{"hidden":[8]}`)))
	o := must(job.Complete(ctx, run))
	if s := o.Summary; s.StoppedBy != job.Budget || len(o.Front) == 0 || *s.Test.ErrorRate > 0.1 {
		t.Errorf("stopped by %s, with %d entries and an error rate of %g", s.StoppedBy, len(o.Front), *s.Test.ErrorRate)
	}
}

func TestTasksGiveTheSameResultsOnAnotherWorker(t *testing.T) {
	for name, c := range map[string]struct {
		problem *problem.Problem
		spec    string
	}{
		"patterns": {abs(), `"training":{"epochs":2500,"batch_size":2},"evolution":{"generations":1,"population":4}`},
		"table":    {penguins(), `"seconds":1.5,"evolution":{"generations":0}`},
	} {
		config, sent := config(c.spec), 0
		here := follow(t, 1, c.problem, config, false)
		other := must(breed.New(machine(1), c.problem, config))
		config.Remote = func(ctx context.Context, tasks [][]byte) (results [][]byte, err error) {
			for _, task := range tasks {
				sent, results = sent+1, append(results, must(other.Do(ctx, task)))
			}
			return results, nil
		}
		if follow(t, 1, c.problem, config, false).String() != here.String() || sent == 0 {
			t.Errorf("%s: the runs differ, or none of %d tasks was sent", name, sent)
		}
	}
}

func TestAResultForOtherRowsIsRefused(t *testing.T) {
	c := config(`"seconds":1.5,"evolution":{"generations":0}`)
	fewer := must(problem.FromTable(dataset.Penguins(), &problem.Options{Target: problem.Names{"species"}, Test: new(0.5)}, 1))
	other := must(breed.New(machine(1), fewer, c))
	c.Remote = func(ctx context.Context, tasks [][]byte) ([][]byte, error) {
		return slices.Repeat([][]byte{must(other.Do(ctx, tasks[0]))}, len(tasks)), nil
	}
	if _, err := job.Complete(t.Context(), must(breed.New(machine(1), penguins(), c))); err == nil || !strings.Contains(err.Error(), "other rows") {
		t.Errorf("got %v", err)
	}
}

func TestTheGateOfAGivenNetworkKeepsToItsInputs(t *testing.T) {
	p := learnY(table(300, product))
	start := complete(t, p, brief+`"modular":{"experts":2},"evolution":{"generations":0}`).Outcome.Model
	c := config(`"seconds":0.05,"modular":{"gate_inputs":["a"]},"evolution":{"generations":0}`)
	c.Start = start
	for _, e := range follow(t, 2, p, c, false).Outcome.Front {
		gate, feature := e.Model.Network.Gate, 0
		for _, in := range e.Model.Inputs {
			if in.Name != "a" && (gate.Connected(0, feature) || gate.Connected(1, feature)) {
				t.Errorf("the gate of %d parameters reads %s", e.Parameters, in.Name)
			}
			feature += in.Width()
		}
	}
}

func TestMaxBytesWithoutGradients(t *testing.T) {
	o := complete(t, penguins(), `"training":{"epochs":0},"evolution":{"generations":3,"max_bytes":120}`).Outcome
	if bytes := export.Bytes(o.Model); bytes > 120 {
		t.Errorf("%d bytes", bytes)
	}
}

func TestOtherWaysToBreedOnATable(t *testing.T) {
	start := complete(t, penguins(), brief+`"evolution":{"generations":0}`).Outcome.Model
	for _, spec := range []string{
		`"evolution":{"generations":1,"experts":[2,3]}`, `"training":{"epochs":0},"evolution":{"generations":100}`,
		`"training":{"optimizer":"sgd","patience":5},"evolution":{"generations":1}`, `"network":{"from":"it"},"evolution":{"generations":1}`,
		`"evolution":{"generations":2,"mutation":` + everyMutation + `}`,
	} {
		c := config(brief + spec)
		if c.Network.From != nil {
			c.Start = start
		}
		if rate := *follow(t, 2, penguins(), c, false).Outcome.Summary.Test.ErrorRate; rate > 0.15 {
			t.Errorf("%s: error rate %g", spec, rate)
		}
	}
}

func TestTinyTables(t *testing.T) {
	for _, csv := range []string{"a,y\n1,p\n2,q\n", "a,y\n1,1.5\n2,2.5\n4,4.5\n", "a,y\n" + strings.Repeat("1,p\n2,q\n", 8) + "3,r\n"} {
		p := learnY(must(dataset.Read(strings.NewReader(csv), dataset.ReadOptions{})))
		if o := complete(t, p, brief+`"evolution":{"generations":1}`).Outcome; o.Model == nil || len(o.Front) == 0 {
			t.Errorf("%q: no network", csv)
		}
	}
}

func TestGoingOnIsNotFlatteredByRowsThatTheNetworkHasLearnt(t *testing.T) {
	data := table(300, func(rng *rand.Rand, a, _ float64) any { return fmt.Sprintf("%.4f", a+rng.NormFloat64()) })
	options := func(validation float64) *problem.Options {
		return &problem.Options{Target: problem.Names{"y"}, Validation: &validation, Test: new(0.4)}
	}
	// This network has learnt its rows' noise by heart.
	start := &problem.WarmStart{Problem: must(problem.FromTable(data, options(0), 1))}
	overfit := fit.Config{}
	must(0, json.Unmarshal([]byte(`{"network":{"hidden":[64,64],"activation":"relu"},
		"training":{"epochs":1500,"learning_rate":0.02,"weight_decay":0,"dropout":0,"input_l1":0,"input_noise":0,"encoding":"standard"}}`), &overfit))
	before := must(job.Complete(t.Context(), must(fit.New(compute.New(kernel.Best(), 2), start.Problem, overfit))))
	start.Model = before.Model

	c := config(brief + `"evolution":{"generations":0}`)
	c.Start = start.Model
	after := follow(t, 2, must(problem.Continue(data, options(0.15), 1, start)), c, false).Outcome
	if after.Summary.Test.Error > 0.85*before.Summary.Test.Error || after.Summary.Validation.Error < after.Summary.Test.Error/2 {
		t.Errorf("test error went from %g to %g, with %g on the validation rows", before.Summary.Test.Error, after.Summary.Test.Error, after.Summary.Validation.Error)
	}

	c = config(brief + `"evolution":{"generations":0,"layers":[1,1],"nodes":[2,8]}`)
	c.Start = start.Model
	if hidden := follow(t, 2, start.Problem, c, false).Outcome.Model.Network.Structure().Hidden; len(hidden) != 1 || hidden[0] > 8 {
		t.Errorf("the answer has hidden layers %v", hidden)
	}
}
