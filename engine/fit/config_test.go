package fit_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/problem"
)

func TestRefusalsNameTheField(t *testing.T) {
	classes, numbers := penguins("species"), penguins("body_mass_g")
	for _, c := range []struct {
		p              *problem.Problem
		sections, want string
	}{
		{xor(), `"training":{"learning_rate":0}`, "training.learning_rate must be above 0; got 0"},
		{xor(), `"training":{"optimizer":""}`, `training.optimizer must be sgd or adam; got ""`},
		{xor(), `"training":{"epochs":1000000001}`, "training.epochs must be from 0 to 1000000000"},
		{xor(), `"training":{"batch_size":0}`, "training.batch_size must be from 1"},
		{xor(), `"training":{"momentum":1}`, "training.momentum must be at least 0 and below 1"},
		{xor(), `"training":{"encoding":"rank"}`, "training.encoding is for tables"},
		{xor(), `"network":{"hidden":[4,0]}`, "network.hidden[1] must be from 1 to 65536; got 0"},
		{xor(), `"network":{"hidden":[60000,60000]}`, "network.hidden: a network holds at most"},
		{xor(), `"network":{"activation":"gelu"}`, "network.activation must be sigmoid"},
		{xor(), `"network":{"activation":"softmax"}`, "network.activation cannot be softmax"},
		{xor(), `"network":{"output":"softmax"}`, `network.output "softmax" needs classes`},
		{xor(), `"network":{"temperature":0}`, "network.temperature must be from"},
		{xor(), `"network":{"from":"a","hidden":[]}`, "network.from gives the whole network"},
		{xor(), `"network":{"output":"linear"},"training":{"loss":"cross_entropy"}`, "needs softmax or sigmoid outputs"},
		{xor(), `"modular":{"experts":65}`, "modular.experts must be from 1 to 64"},
		{xor(), `"modular":{"trainer":"em"}`, "modular.trainer must be wta, blend or competitive"},
		{xor(), `"modular":{"gate_inputs":[2]}`, "modular.gate_inputs[0] must be the index"},
		{xor(), `"modular":{"gate_inputs":[]}`, "modular.gate_inputs is empty"},
		{xor(), `"modular":{},"training":{"loss":"cross_entropy"}`, `"squared" if none does`},
		{classes, `"network":{"temperature":2}`, "sigmoid nodes only"},
		{classes, `"modular":{"gate_inputs":["species"]}`, "which is a target"},
		{classes, `"modular":{"gate_inputs":["iland"]}`, "island"},
		{classes, `"modular":{"gate_inputs":[0]}`, "must be the name of a column"},
		{numbers, `"training":{"loss":"cross_entropy"}`, "needs classes"},
	} {
		config := config(c.sections)
		if err := config.Resolve(c.p); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: error %v, want one with %q", c.sections, err, c.want)
		}
	}
}

func TestAStartMustFitTheJob(t *testing.T) {
	plain := complete(t, xor(), config(`"training":{"epochs":0}`)).Model
	for want, c := range map[string]struct {
		p        *problem.Problem
		sections string
	}{
		"network.from: the network has 2 inputs":   {curve(4, abs), ""},
		"network.from: the network takes patterns": {penguins("species"), ""},
		"network.from has no gate":                 {xor(), `"modular":{}`},
	} {
		config := config(c.sections)
		config.Start = plain
		if err := config.Resolve(c.p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

// choices are single settings that the other defaults have to suit.
var choices = []string{
	``, `"training":{"optimizer":"sgd"}`, `"training":{"optimizer":"adam"}`, `"training":{"loss":"squared"}`,
	`"training":{"momentum":0.5}`, `"training":{"batch_size":8}`, `"network":{"output":"linear"}`, `"network":{"activation":"relu"}`,
	`"modular":{"trainer":"wta"}`, `"modular":{"trainer":"blend"}`, `"modular":{"trainer":"competitive"}`,
	`"modular":{},"training":{"optimizer":"sgd"}`, `"modular":{},"training":{"optimizer":"adam"}`, `"modular":{},"training":{"loss":"squared"}`,
}

func TestDefaultsSuitWhateverIsSet(t *testing.T) {
	t.Parallel()
	for name, p := range map[string]*problem.Problem{
		"classes": penguins("species"), "numbers": penguins("body_mass_g"), "patterns": curve(20, func(x float32) float32 { return 3*abs(x) - 1 }),
	} {
		for _, sections := range choices {
			s := complete(t, p, config(sections)).Summary
			if name == "classes" && *s.Test.ErrorRate > 0.06 || name == "numbers" && *s.Test.R2 < 0.75 || name == "patterns" && *s.Train.R2 < 0.95 {
				t.Errorf("%s with {%s}: %s", name, sections, must(json.Marshal(s.Assessment)))
			}
		}
	}
}

func TestAResolvedConfigResolvesToItself(t *testing.T) {
	for _, p := range []*problem.Problem{xor(), penguins("species")} {
		for _, sections := range choices {
			first := config(sections)
			var second fit.Config
			if err := first.Resolve(p); err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal(must(json.Marshal(first)), &second); err != nil {
				t.Fatal(err)
			}
			if err := second.Resolve(p); err != nil || !reflect.DeepEqual(first, second) {
				t.Errorf("{%s} resolved to %s, then %s, %v", sections, must(json.Marshal(first)), must(json.Marshal(second)), err)
			}
		}
	}
}

func TestWrittenZerosStay(t *testing.T) {
	c := config(`"training":{"weight_decay":0,"dropout":0,"momentum":0,"shuffle":false},"modular":{"gate_rate":0}`)
	if err := c.Resolve(penguins("species")); err != nil {
		t.Fatal(err)
	}
	if got := c.Training; *got.WeightDecay+*got.Dropout+*got.Momentum+*c.Modular.GateRate != 0 || *got.Shuffle {
		t.Errorf("resolved to %s", must(json.Marshal(c)))
	}
}
