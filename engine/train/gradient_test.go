package train_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

// forSeeds runs seeded cases on every kernel set.
func forSeeds(t *testing.T, seeds uint64, check func(t *testing.T, k *kernel.Set, rng *rand.Rand)) {
	for _, k := range kernel.Available() {
		for seed := range seeds {
			t.Run(fmt.Sprint(k.Name, "/", seed), func(t *testing.T) { check(t, k, random.New(seed)) })
		}
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	if !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Helper()
		t.Fatalf("%s = %g, want %g", what, got, want)
	}
}

var (
	smooth = []nn.Function{
		{Activation: nn.Sigmoid}, {Activation: nn.Sigmoid, Temperature: 0.5}, {Activation: nn.Tanh},
		{Activation: nn.SiLU}, {Activation: nn.Linear}, {Custom: sine},
	}
	anyFunction = append(slices.Clone(smooth),
		nn.Function{Activation: nn.ReLU}, nn.Function{Activation: nn.Step}, nn.Function{Custom: bareSine})
)

// awkward returns a random stack and a loss that suits it. Half of them have
// masks, inactive nodes or layers of mixed functions.
func awkward(rng *rand.Rand, inputs, outputs, widest int, functions []nn.Function) (nn.Stack, train.LossName) {
	widths := []int{inputs}
	for range rng.IntN(3) {
		widths = append(widths, 1+rng.IntN(pick(rng, 5, widest)))
	}
	s, edited := stack(rng, append(widths, outputs), nn.Linear, nn.Linear), rng.IntN(2) == 0
	for i := range s {
		l, f, mixed := &s[i], pick(rng, functions...), edited && rng.IntN(2) == 0
		for node := range l.Functions {
			if l.Functions[node] = f; mixed {
				f = pick(rng, functions...)
			}
		}
		if edited && rng.IntN(2) == 0 {
			mask(rng, l)
		}
		if edited && l.Nodes() > 1 && rng.IntN(2) == 0 {
			l.Active = slices.Repeat([]bool{true}, l.Nodes())
			l.Active[rng.IntN(l.Nodes())] = false
		}
	}
	top := &s[len(s)-1]
	if rng.IntN(2) == 0 {
		return s, train.Squared
	}
	top.Functions = slices.Repeat([]nn.Function{pick(rng, smooth[0], smooth[1], nn.Function{Activation: nn.Softmax})}, outputs)
	if top.Active != nil {
		return s, train.Squared
	}
	return s, pick(rng, train.Squared, train.CrossEntropy)
}

func TestTrainingMatchesOracle(t *testing.T) {
	forSeeds(t, 200, func(t *testing.T, k *kernel.Set, rng *rand.Rand) {
		s := train.Settings{BatchSize: 1, Epochs: 2, LearningRate: 0.01, Momentum: pick(rng, 0, 0.9)}
		rows, widest := 5, 150
		if rng.IntN(3) > 0 { // the rest are online
			s.BatchSize = pick(rng, 1, 3, 16, 33, 70, 300)
			s.Optimizer, s.Schedule = pick(rng, train.SGD, train.Adam), pick(rng, train.Constant, train.Cosine)
			s.Rule, s.Beta2 = pick(rng, train.Gradient, train.Literal), 0.99
			s.WeightDecay, s.InputL1 = pick(rng, 0, 0.1), pick(rng, 0, 0.01)
			rows, widest = s.BatchSize+1+rng.IntN(s.BatchSize+2), 35
		}
		tolerance := 1e-5
		if s.Optimizer == train.Adam { // it blows up a gradient's rounding error where the gradient is near 0
			s.LearningRate, tolerance = 0.001, 1e-4
		}
		layers, loss := awkward(rng, 1+rng.IntN(20), 2+rng.IntN(18), widest, anyFunction)
		s.Loss = loss
		n := nn.Plain(layers...)
		data := classes(rng, 2*rows, n)
		for _, row := range rng.Perm(2 * rows)[:rows] {
			data.Rows = append(data.Rows, int32(row))
		}
		checkTraining(t, k, layers, data, s, tolerance)
	})
}

// checkTraining holds a run's losses and final weights against the oracle's.
func checkTraining(t *testing.T, k *kernel.Set, layers nn.Stack, data dataset.Patterns, s train.Settings, tolerance float64) {
	trainer, want := start(t, k, nn.Plain(layers...), data, s), newOracle(layers)
	defer trainer.Release()
	for range s.Epochs {
		run(t, trainer, 1)
		near(t, "loss", trainer.Loss(), want.epoch(data, s), tolerance)
	}
	got := trainer.Network().Experts[0]
	want.each(func(l, node, input int) {
		if want.live(l, node, input) {
			near(t, "weight", parameter(got, l, node, input), want.weights[l][node][input], tolerance)
		} else {
			near(t, "frozen weight", parameter(got, l, node, input), parameter(layers, l, node, input), 0)
		}
	})
}

func TestOnlineTrainingMatchesOracle(t *testing.T) {
	forSeeds(t, 40, func(t *testing.T, k *kernel.Set, rng *rand.Rand) {
		widths := make([]int, 2+rng.IntN(3))
		for i := range widths {
			widths[i] = 1 + rng.IntN(pick(rng, 5, 40, 150))
		}
		layers := stack(rng, widths, pick(rng, nn.Tanh, nn.SiLU, nn.ReLU), pick(rng, nn.Sigmoid, nn.Linear))
		for i := range layers {
			if rng.IntN(2) == 0 {
				mask(rng, &layers[i])
			}
		}
		n, s := nn.Plain(layers...), train.Settings{BatchSize: 1, Epochs: 2, LearningRate: 0.01, Momentum: pick(rng, 0, 0.9)}
		checkTraining(t, k, layers, classes(rng, 6, n), s, 1e-5)
	})
}

// checkSteps holds one step at the given rate, from o's weights to those of
// after, against finite differences of loss.
func checkSteps(t *testing.T, o *oracle, after nn.Stack, rate float64, loss func() float64) {
	const h = 1e-6
	o.each(func(l, node, input int) {
		if !o.live(l, node, input) {
			return
		}
		w := &o.weights[l][node][input]
		before := *w
		*w = before + h
		above := loss()
		*w = before - h
		below := loss()
		*w = before
		near(t, "gradient", (before-parameter(after, l, node, input))/rate, (above-below)/(2*h), 1e-5)
	})
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	forSeeds(t, 40, func(t *testing.T, k *kernel.Set, rng *rand.Rand) {
		layers, loss := awkward(rng, 1+rng.IntN(5), 2+rng.IntN(3), 18, smooth)
		n, rows := nn.Plain(layers...), pick(rng, 1, 2, 17)
		data := classes(rng, rows, n)
		for i := range data.Y {
			data.Y[i] = 0.8*data.Y[i] + 0.2/float32(data.Outputs) // soft targets
		}
		trainer := start(t, k, n, data, train.Settings{Loss: loss, BatchSize: rows, LearningRate: 1})
		run(t, trainer, 1)
		o := newOracle(layers)
		checkSteps(t, o, trainer.Network().Experts[0], 1, func() (mean float64) {
			for i := range rows {
				mean += o.loss(data.Input(i), data.Target(i), loss) / float64(rows)
			}
			return mean
		})
	})
}

func TestPredictorAndScorerMatchOracle(t *testing.T) {
	forSeeds(t, 80, func(t *testing.T, k *kernel.Set, rng *rand.Rand) {
		inputs, outputs, experts := 1+rng.IntN(40), 1+rng.IntN(20), pick(rng, 1, 1, 3)
		n := &nn.Network{}
		for range experts {
			layers, _ := awkward(rng, inputs, outputs, 150, anyFunction)
			n.Experts = append(n.Experts, layers)
		}
		if experts > 1 {
			n.Gate = &stack(rng, []int{inputs, experts}, "", nn.Softmax)[0]
		}
		rows := pick(rng, 1, 1, 1, 2, 65, 300)
		data := classes(rng, rows, n)
		got, gates := make([]float32, rows*outputs), slices.Repeat([]float32{1}, rows*experts)
		p := nn.NewPredictor(k, nn.Plain(stack(rng, []int{3, 200, 2}, nn.Tanh, nn.Softmax)...))
		p.Load(n)
		p.Predict(data.X, got, gates)

		var oracles []*oracle
		for _, expert := range n.Experts {
			oracles = append(oracles, newOracle(expert))
		}
		var squares float64
		for row := range rows {
			shares, want := []float64{1}, make([]float64, outputs)
			if n.Gate != nil {
				shares = newOracle(nn.Stack{*n.Gate}).outputs(data.Input(row))
			}
			for e, o := range oracles {
				near(t, "gate", float64(gates[row*experts+e]), shares[e], 1e-5)
				for i, y := range o.outputs(data.Input(row)) {
					want[i] += shares[e] * y
				}
			}
			for i, y := range want {
				near(t, "output", float64(got[row*outputs+i]), y, 1e-5)
				squares += math.Pow(y-float64(data.Target(row)[i]), 2)
			}
		}
		sum, err := train.NewScorer(k, data).SquaredError(t.Context(), n)
		if err != nil {
			t.Fatal(err)
		}
		near(t, "squared error", sum, squares, 1e-5)
	})
}
