package fit_test

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
)

// The parts of testdata/golden.json, whose figures were worked in float64.
type (
	goldenStack struct {
		T         float32
		Functions [][]nn.Activation
		Layers    []struct {
			Weights [][]float32
			Biases  []float32
		}
	}
	goldenMixture struct {
		Experts []goldenStack
		Gate    goldenStack
	}
	goldenPattern struct{ X, D, Hidden, Y []float32 }
	goldenSteps   struct {
		After1 goldenStack `json:"after_1"`
		After4 goldenStack `json:"after_4"`
	}
	goldenStep struct {
		Pattern    *goldenPattern
		Patterns   []goldenPattern
		PastBefore oneOrMore `json:"past_before"`
		PastAfter  oneOrMore `json:"past_after"`
		J, Loss    oneOrMore
		After      goldenMixture
	}
	oneOrMore []float32
)

func (o *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]float32)(o))
}

func golden[T any](t *testing.T, path ...string) T {
	t.Helper()
	data := must(os.ReadFile("../../testdata/golden.json"))
	for _, key := range path {
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(data, &fields); err != nil {
			t.Fatal(err)
		}
		data = fields[key]
	}
	var value T
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(path, err)
	}
	return value
}

// stack builds g, with softmax wherever it names no functions.
func (g goldenStack) stack() (s nn.Stack) {
	for i, layer := range g.Layers {
		l := nn.NewLayer(nil, len(layer.Weights[0]), len(layer.Biases), nn.Function{Activation: nn.Softmax}, 0)
		l.Weights, l.Biases = slices.Concat(layer.Weights...), layer.Biases
		if g.Functions != nil {
			for node, a := range g.Functions[i] {
				l.SetFunction(node, nn.NewFunction(a, g.T))
			}
		}
		s = append(s, l)
	}
	return s
}

func (g goldenMixture) network() *nn.Network {
	return &nn.Network{Experts: []nn.Stack{g.Experts[0].stack(), g.Experts[1].stack()}, Gate: &g.Gate.stack()[0]}
}

func goldenData(patterns ...goldenPattern) dataset.Patterns {
	var x, d [][]float32
	for _, p := range patterns {
		x, d = append(x, p.X), append(d, p.D)
	}
	return must(dataset.NewPatterns(x, d))
}

func weights(n *nn.Network) (all []float32) {
	for l := range n.Layers() {
		all = slices.Concat(all, l.Weights, l.Biases)
	}
	return all
}

func near(t *testing.T, what string, got, want []float32) {
	t.Helper()
	if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-5 }) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func predict(k *kernel.Set, n *nn.Network, x []float32) []float32 {
	y := make([]float32, len(x)/n.Inputs()*n.Outputs())
	nn.NewPredictor(k, n).Predict(x, y, nil)
	return y
}

func onEveryKernel(t *testing.T, test func(t *testing.T, k *kernel.Set)) {
	for _, k := range kernel.Available() {
		t.Run(k.Name, func(t *testing.T) { test(t, k) })
	}
}

func TestGoldenForwardPasses(t *testing.T) {
	onEveryKernel(t, func(t *testing.T, k *kernel.Set) {
		sigmoid := golden[goldenStack](t, "sigmoid", "network").stack()
		for _, p := range golden[[]goldenPattern](t, "sigmoid", "forward") {
			near(t, "hidden", predict(k, nn.Plain(sigmoid[0]), p.X), p.Hidden)
			near(t, "y", predict(k, nn.Plain(sigmoid...), p.X), p.Y)
		}
		xor := goldenData(golden[[]goldenPattern](t, "xor", "patterns")...)
		step := nn.Plain(golden[goldenStack](t, "step_node", "network").stack()...)
		near(t, "step", predict(k, step, xor.X), golden[[]float32](t, "step_node", "forward"))

		y, g := make([]float32, 2), make([]float32, 2)
		modular := golden[goldenMixture](t, "modular", "network").network()
		nn.NewPredictor(k, modular).Predict(golden[[]float32](t, "modular", "pattern", "x"), y, g)
		near(t, "mixed y", y, golden[[]float32](t, "modular", "forward", "y"))
		near(t, "gates", g, golden[[]float32](t, "modular", "forward", "g"))

		and, _ := dataset.Gate("and")
		for _, point := range golden[[]struct{ W1, W2, B1, TSS float32 }](t, "and_landscape") {
			node := nn.NewLayer(nil, 2, 1, nn.Function{Activation: nn.Sigmoid}, 0)
			node.Weights, node.Biases = []float32{point.W1, point.W2}, []float32{point.B1}
			tss := must(train.NewScorer(k, and).SquaredError(t.Context(), nn.Plain(node)))
			near(t, "TSS", []float32{float32(tss)}, []float32{point.TSS})
		}
	})
}

func TestGoldenBackpropagation(t *testing.T) {
	xor := golden[[]goldenPattern](t, "xor", "patterns")
	onEveryKernel(t, func(t *testing.T, k *kernel.Set) {
		for _, c := range []struct {
			path []string
			rule train.Rule
		}{
			{[]string{"sigmoid", "gradient"}, train.Gradient}, {[]string{"sigmoid", "literal"}, train.Literal},
			{[]string{"step_node"}, train.Gradient}, {[]string{"step_hidden"}, train.Gradient},
		} {
			config := fit.Config{
				Start:    &model.Model{Network: nn.Plain(golden[goldenStack](t, c.path[0], "network").stack()...)},
				Training: fit.Training{LearningRate: new(0.5), Epochs: new(1), Shuffle: new(false), Rule: &c.rule},
			}
			steps := golden[goldenSteps](t, c.path...)
			for patterns, want := range map[int]goldenStack{1: steps.After1, 4: steps.After4} {
				run := must(fit.New(compute.New(k, 1), problem.FromPatterns(goldenData(xor[:patterns]...)), config))
				got := must(job.Complete(t.Context(), run)).Model.Network
				near(t, c.path[len(c.path)-1], weights(got), weights(nn.Plain(want.stack()...)))
			}
		}
	})
}

func TestGoldenModularSteps(t *testing.T) {
	onEveryKernel(t, func(t *testing.T, k *kernel.Set) {
		for name, trainer := range map[string]mixture.Trainer{
			"blend": mixture.Blend, "competitive": mixture.Competitive, "wta_improved": mixture.WTA,
			"wta_not_improved": mixture.WTA, "wta_batch": mixture.WTA, "wta_classification": mixture.WTA,
		} {
			step, start := golden[goldenStep](t, "modular", name), golden[goldenMixture](t, "modular", "network")
			settings := train.Settings{LearningRate: 0.1, GateRate: 0.5, BatchSize: 2}
			data, classes := goldenData(golden[goldenPattern](t, "modular", "pattern")), step.Pattern != nil
			if classes {
				data, settings.Loss = goldenData(*step.Pattern), train.CrossEntropy
				start.Experts[0].Functions, start.Experts[1].Functions = nil, nil
			} else if step.Patterns != nil {
				data = goldenData(step.Patterns...)
			}
			options := mixture.Options{Trainer: &trainer, Alpha: new(0.02), Gamma: new(0.99), NeutralFactor: new(0.1)}
			settings.Objective = options.Objective(classes, data.Len())
			if err := settings.Objective.UnmarshalBinary(must(binary.Append(nil, binary.LittleEndian, step.PastBefore))); err != nil {
				t.Fatal(err)
			}
			learner := must(train.New(k, start.network(), data, settings, 0))
			if err := learner.Run(t.Context(), 1); err != nil {
				t.Fatal(err)
			}
			near(t, name, weights(learner.Network()), weights(step.After.network()))
			if losses := slices.Concat(step.J, step.Loss); len(losses) == 1 {
				near(t, name+" loss", []float32{float32(learner.Loss())}, losses)
			}
			if trainer == mixture.WTA {
				past := make([]float32, data.Len())
				must(binary.Decode(must(settings.Objective.MarshalBinary()), binary.LittleEndian, past))
				near(t, name+" past", past, step.PastAfter)
			}
		}
	})
}
