package breed_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
)

const everyMutation = `["weights","recipe","add_expert","remove_expert","add_layer","remove_layer","add_node","remove_node","add_connection",
	"remove_connection","set_weights","set_function","set_connectivity","set_threshold","activate","deactivate"]`

func TestXORWithoutGradients(t *testing.T) {
	if testing.Short() {
		t.Skip("breeds a hundred times")
	}
	solved := 0
	for seed := range 100 {
		// A run only improves, so stopping at the target tells what the default run would reach.
		h := complete(t, xor(), fmt.Sprintf(`"seed":%d,"training":{"epochs":0,"target_error":0.04}`, seed))
		if h.Outcome.Summary.StoppedBy == job.TargetError && *h.Outcome.Summary.Train.ErrorRate == 0 {
			solved++
		}
	}
	if t.Log(solved, "of 100"); solved < 95 {
		t.Error("want 95")
	}
}

func TestTheBestNeverWorsensAndTheChampionHasIt(t *testing.T) {
	for _, epochs := range []int{0, 5} {
		h := complete(t, xor(), fmt.Sprintf(`"training":{"epochs":%d},
			"evolution":{"population":30,"generations":50,"mutation_rate":1,"mutation":%s}`, epochs, everyMutation))
		if !slices.IsSortedFunc(h.Stats, func(a, b job.Stat) int { return int(math.Ceil(*b.BestError - *a.BestError)) }) || len(h.Stats) != 51 {
			t.Errorf("%d statistics, or the best worsened", len(h.Stats))
		}
		if got, want := h.Outcome.Summary.Train.Error, *h.Stats[50].BestError; math.Abs(got-want) > 1e-5 {
			t.Errorf("the champion scores %g, but the best error was %g", got, want)
		}
	}
}

func TestEveryMemberIsValidAndInRange(t *testing.T) {
	for seed, experts := range []string{"null", "[1,3]", "null", "[2,2]"} {
		c := config(fmt.Sprintf(`"seed":%d,"training":{"epochs":%d},"evolution":{"population":7,"elite":2,"generations":100,
			"layers":[%d,2],"nodes":[2,4],"experts":%s,"mutation_rate":1,"mutation":%s}`, seed, seed/2, seed%2, experts, everyMutation))
		c.Fitness = inspector{t, c.Evolution}
		for g, members := range follow(t, 1, abs(), c, false).Generations {
			if len(members) != 7 {
				t.Fatalf("generation %d has %d members", g, len(members))
			}
		}
	}
}

// An inspector is a fitness that checks each genome it is shown, and likes them all.
type inspector struct {
	*testing.T
	breed.Options
}

func (i inspector) Fitness(g breed.Genome, _ float64) float64 {
	within := func(r breed.Range, n int) bool { return r == nil || r.Min() <= n && n <= r.Max() }
	for _, expert := range g.Network.Experts {
		hidden := expert.Hidden()
		if !within(i.Layers, len(hidden)) || !within(i.Experts, len(g.Network.Experts)) ||
			slices.ContainsFunc(hidden, func(n int) bool { return !within(i.Nodes, n) }) {
			i.Errorf("%d experts, one with widths %v", len(g.Network.Experts), hidden)
		}
	}
	text, back := must((&model.Model{Network: g.Network}).MarshalJSON()), &model.Model{}
	if err := back.UnmarshalJSON(text); err != nil || string(must(back.MarshalJSON())) != string(text) {
		i.Errorf("%s does not read back: %v", text, err)
	}
	return 1
}

func TestEachSelectionAndCrossoverLearns(t *testing.T) {
	for _, choice := range []string{`"selection":"roulette"`, `"selection":"rank"`, `"crossover":"layer"`, `"crossover":"node"`, `"fitness":"size"`} {
		h := complete(t, xor(), `"seed":1,"training":{"target_error":0.04},"evolution":{`+choice+`}`)
		if s := h.Outcome.Summary; s.StoppedBy != job.TargetError || s.Train.Error > 0.0401 {
			t.Errorf("%s: stopped by %s at %g", choice, s.StoppedBy, s.Train.Error)
		}
	}
}

func TestBreedsExpertsForAbs(t *testing.T) {
	s := complete(t, abs(), `"seed":1,"evolution":{"experts":[2,2],"layers":[0,0],"generations":10}`).Outcome.Summary
	if s.Train.Error/60 > 0.001 || len(s.Experts) != 2 || math.Abs(s.Experts[0].Share-0.5) > 0.1 {
		t.Errorf("error %g, experts %v", s.Train.Error, s.Experts)
	}
}

func TestAStallStopsTheRun(t *testing.T) {
	h := complete(t, xor(), `"training":{"epochs":0},"evolution":{"patience":3,"mutation_rate":0,"crossover_rate":0}`)
	if h.Outcome.Summary.StoppedBy != job.Stall || len(h.Stats) != 4 {
		t.Errorf("stopped by %s after %d generations", h.Outcome.Summary.StoppedBy, len(h.Stats))
	}
}

func TestDivergedMembersRankLastAndAllOfThemFailTheRun(t *testing.T) {
	h := complete(t, abs(), `"seed":3,"network":{"activation":"linear","output":"linear"},"training":{"learning_rate":0.4},"evolution":{"layers":[0,3],"generations":2}`)
	diverged := 0
	for _, m := range slices.Concat(h.Generations...) {
		if m.Error == nil {
			if diverged++; m.Fitness != 0 || m.Champion {
				t.Errorf("a diverged member has fitness %g, champion %t", m.Fitness, m.Champion)
			}
		}
	}
	if diverged == 0 || h.String() == "" {
		t.Error("no member diverged")
	}
	_, err := job.Complete(t.Context(), must(breed.New(machine(1), abs(), config(`"network":{"output":"linear"},"training":{"learning_rate":1e6}`))))
	if err == nil || !strings.Contains(err.Error(), "diverged") {
		t.Errorf("got %v", err)
	}
}

func TestAPopulationGoesOn(t *testing.T) {
	const spec = `"training":{"epochs":0},"evolution":{"population":20,"generations":15}`
	first, c := complete(t, xor(), spec), config(spec)
	c.Seed, c.Population = 9, must(first.run.Checkpoint())
	second := follow(t, 2, xor(), c, false)
	if got, want := *second.Stats[0].BestError, *first.Stats[15].BestError; got != want {
		t.Errorf("starts at %g, but the earlier run ended at %g", got, want)
	}
	if _, err := breed.New(machine(1), abs(), c); err == nil || !strings.Contains(err.Error(), "evolution.from") {
		t.Errorf("other data: %v", err)
	}
}

func TestAPopulationGoesOnWithItsHiddenFunctionAndTheNewOutputs(t *testing.T) {
	c := config(`"network":{"output":"linear"},"evolution":{"generations":1}`)
	c.Population = must(complete(t, xor(), `"network":{"activation":"tanh"},"evolution":{"generations":1}`).run.Checkpoint())
	layers := follow(t, 2, xor(), c, false).Outcome.Model.Network.Experts[0]
	if hidden, output := layers[0].Functions[0].Activation, layers[len(layers)-1].Functions[0].Activation; hidden != "tanh" || output != "linear" {
		t.Errorf("%s nodes under %s outputs", hidden, output)
	}
}

func TestAmongEqualsTheAnswerIsTheSmallest(t *testing.T) {
	for seed := range 10 {
		o := complete(t, xor(), fmt.Sprintf(`"seed":%d,"network":{"activation":"step","output":"step"},"training":{"epochs":0},"evolution":{"generations":5}`, seed)).Outcome
		if o.Front[len(o.Front)-1].Model != o.Model {
			t.Errorf("seed %d: the answer is not the end of the front", seed)
		}
	}
}
