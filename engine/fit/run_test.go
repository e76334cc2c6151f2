package fit_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
)

// record runs c to its end. With restart, each step is taken by a new run, restored from the one before.
func record(t *testing.T, p *problem.Problem, c fit.Config, restart bool) (o *job.Outcome, stats []job.Stat, steps int) {
	t.Helper()
	run := start(p, c)
	for done := false; !done; steps++ {
		report := must(run.Step(t.Context()))
		stats, done = append(stats, report.Stats...), report.Done
		if restart {
			checkpoint := must(run.Checkpoint())
			if run = start(p, c); run.Restore(checkpoint) != nil {
				t.Fatal("the checkpoint was refused")
			}
		}
	}
	return must(run.Outcome(t.Context())), stats, steps
}

func TestARestoredRunEqualsAnUnbrokenOne(t *testing.T) {
	byYear := must(problem.FromTable(dataset.Penguins(), &problem.Options{Target: problem.Names{"body_mass_g"}, Time: new("year")}, 1))
	for name, c := range map[string]struct {
		p        *problem.Problem
		sections string
	}{
		"adam on a table":   {penguins("species"), `"training":{"epochs":300,"input_noise":0.1}`},
		"wta with restarts": {curve(60, abs), `"modular":{"restarts":2},"training":{"epochs":2000,"momentum":0.5}`},
		"a refit":           {byYear, `"training":{"epochs":1500,"schedule":"constant"}`},
		"modular table":     {penguins("body_mass_g"), `"modular":{"trainer":"wta"},"training":{"epochs":300,"patience":290}`},
	} {
		want, wantStats, steps := record(t, c.p, config(c.sections), false)
		got, gotStats, _ := record(t, c.p, config(c.sections), true)
		if steps < 2 || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(gotStats, wantStats) {
			t.Errorf("%s: over %d steps, got %+v, want %+v", name, steps, got.Summary, want.Summary)
		}
	}
}

func closeTo(got, want float64) bool { return math.Abs(got-want) <= 1e-4*want }

func TestPatternsReturnTheLastWeights(t *testing.T) {
	o, stats, _ := record(t, xor(), config(`"training":{"epochs":200,"learning_rate":8}`), false)
	last := stats[len(stats)-1]
	if len(stats) != 200 || last.Step != 200 || o.Summary.StoppedBy != job.Epochs || o.Summary.RowsTrained != 800 {
		t.Errorf("%d statistics up to epoch %d, and %+v", len(stats), last.Step, o.Summary)
	}
	if !closeTo(o.Summary.Train.Error, *last.MeanError) {
		t.Errorf("error %g, but the last epoch's is %g", o.Summary.Train.Error, *last.MeanError)
	}
}

func TestTablesReturnTheWeightsBestOnValidation(t *testing.T) {
	o, stats, _ := record(t, penguins("body_mass_g"), config(`"training":{"epochs":400,"patience":30,"schedule":"constant"}`), false)
	best := stats[len(stats)-31]
	if o.Summary.StoppedBy != job.Stall || !closeTo(o.Summary.Validation.Error, *best.MeanError) || *best.MeanError != *stats[len(stats)-1].BestError {
		t.Errorf("stopped by %q with error %g; 30 epochs before, it was %g", o.Summary.StoppedBy, o.Summary.Validation.Error, *best.MeanError)
	}
}

func TestTargetErrorStopsAtTheFirstEpochBelowIt(t *testing.T) {
	c := config(`"training":{"target_error":0.04},"seed":3`)
	o, stats, _ := record(t, xor(), c, false)
	c.Training.Epochs = new(stats[len(stats)-1].Step - 1)
	if before := complete(t, xor(), c).Summary.Train.Error; o.Summary.StoppedBy != job.TargetError || o.Summary.Train.Error > 0.04 || before <= 0.04 {
		t.Errorf("stopped by %q with error %g, after %g", o.Summary.StoppedBy, o.Summary.Train.Error, before)
	}
}

func TestLongRunsThinTheirStatistics(t *testing.T) {
	_, stats, _ := record(t, xor(), config(`"training":{"epochs":200001}`), false)
	if len(stats) > 2000 || stats[len(stats)-1].Step != 200001 {
		t.Errorf("%d statistics, up to epoch %d", len(stats), stats[len(stats)-1].Step)
	}
}

func TestZeroEpochsReturnTheStartingNetwork(t *testing.T) {
	for _, modular := range []string{"null", `{"restarts":1}`} {
		first := complete(t, xor(), config(`"training":{"epochs":0},"modular":`+modular))
		fresh, continued := config(`"training":{"epochs":3},"modular":`+modular), config(`"training":{"epochs":3},"modular":`+modular)
		if fresh.Modular != nil {
			fresh.Modular.Restarts, continued.Modular.Restarts = nil, nil
		}
		continued.Start = first.Model
		if first.Summary.RowsTrained != 0 || !reflect.DeepEqual(complete(t, xor(), fresh).Model, complete(t, xor(), continued).Model) {
			t.Errorf("modular %s: training from the network of epoch 0 differs from training afresh", modular)
		}
	}
}

func TestGoingOnKeepsTheEncodingAndNeverDoesWorse(t *testing.T) {
	p := penguins("species")
	first := complete(t, p, config(`"training":{"encoding":"bins4"}`))
	c := config(`"training":{"learning_rate":5,"epochs":3,"schedule":"constant"}`)
	c.Start = first.Model
	second := complete(t, p, c)
	if !reflect.DeepEqual(second.Model.Inputs, first.Model.Inputs) || second.Summary.Validation.Error > first.Summary.Validation.Error {
		t.Errorf("validation error went from %g to %g", first.Summary.Validation.Error, second.Summary.Validation.Error)
	}
}

func TestDivergenceSaysWhenAndWhatToDo(t *testing.T) {
	run := start(xor(), config(`"network":{"output":"linear"},"training":{"learning_rate":1e6}`))
	_, err := job.Complete(t.Context(), run)
	if diverged, ok := errors.AsType[*train.Diverged](err); !ok || diverged.Epoch < 1 || diverged.Epoch > 3 || !strings.Contains(err.Error(), "learning_rate") {
		t.Errorf("error = %v", err)
	}
	if err := must(run.Outcome(t.Context())).Model.Network.Validate(); err != nil {
		t.Error(err)
	}
}

func TestAnInterruptedEpochCounts(t *testing.T) {
	p := curve(50_000, abs)
	c := config(`"network":{"hidden":[64,64],"activation":"tanh"},"training":{"epochs":1000}`)
	run := start(p, c)
	before := must(run.Outcome(t.Context())).Summary.Train.Error
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := job.Complete(ctx, run); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatal(err)
	}
	after := must(run.Outcome(t.Context())).Summary
	if after.StoppedBy != "" || after.RowsTrained > 0 && after.Train.Error >= before {
		t.Errorf("after %d rows, stopped by %q, the error went from %g to %g", after.RowsTrained, after.StoppedBy, before, after.Train.Error)
	}
}

func TestRestartsKeepTheBestTry(t *testing.T) {
	o, stats, _ := record(t, curve(60, abs), config(`"modular":{"restarts":4},"training":{"epochs":5}`), false)
	var finals []float64
	for i := 4; i < len(stats); i += 5 {
		finals = append(finals, *stats[i].MeanError)
	}
	if len(finals) != 5 || finals[0] == finals[1] || !closeTo(o.Summary.Train.Error, slices.Min(finals)) {
		t.Errorf("error %g from tries that ended on %v", o.Summary.Train.Error, finals)
	}
}

func TestTwoLinearExpertsShareAbs(t *testing.T) {
	o := complete(t, curve(200, abs), config(`"modular":{}`))
	for _, expert := range o.Summary.Experts {
		if math.Abs(expert.Share-0.5) > 0.05 || expert.Idle {
			t.Errorf("experts = %+v", o.Summary.Experts)
		}
	}
	frozen := complete(t, curve(200, abs), config(`"modular":{"gate_start":"zero","gate_rate":0}`))
	if want := []job.Expert{{Share: 1}, {Idle: true}}; !slices.Equal(frozen.Summary.Experts, want) || len(frozen.Warnings) != 1 {
		t.Errorf("under a frozen gate, experts = %+v and warnings = %q", frozen.Summary.Experts, frozen.Warnings)
	}
}

func TestAGateReadsOnlyTheColumnsItIsGiven(t *testing.T) {
	m := complete(t, penguins("body_mass_g"), config(`"modular":{"experts":3,"gate_inputs":["SPECIES"]}`)).Model
	row := m.Network.Gate.Row(0)
	for _, in := range m.Inputs {
		if read := slices.ContainsFunc(row[:in.Width()], func(w float32) bool { return w != 0 }); read != (in.Name == "species") {
			t.Errorf("the gate's weights on %s are %v", in.Name, row[:in.Width()])
		}
		row = row[in.Width():]
	}
}
