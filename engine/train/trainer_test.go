package train_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

func modular(rng *rand.Rand, experts int, widths []int, hidden, output nn.Activation) *nn.Network {
	n := &nn.Network{Gate: &stack(rng, []int{widths[0], experts}, "", nn.Softmax)[0]}
	for range experts {
		n.Experts = append(n.Experts, stack(rng, widths, hidden, output))
	}
	return n
}

func objective(trainer mixture.Trainer, classes bool, rows int) train.Objective {
	o := mixture.Options{Trainer: &trainer, Alpha: new(0.02), Gamma: new(0.99), NeutralFactor: new(0.1)}
	return o.Objective(classes, rows)
}

// forRuns checks each path through the trainer, with every source of chance on.
// The function that it is given starts the same run afresh.
func forRuns(t *testing.T, check func(t *testing.T, fresh func() *train.Trainer)) {
	const rows = 700
	for _, path := range []string{"batch", "long batch", "bfloat16", "online", "online with momentum", "modular"} {
		t.Run(path, func(t *testing.T) {
			forSeeds(t, 1, func(t *testing.T, k *kernel.Set, rng *rand.Rand) {
				widths, s := []int{9, 40, 5}, adam(24)
				s.Shuffle, s.Schedule, s.Epochs, s.Dropout, s.InputNoise = true, train.Cosine, 6, 0.2, 0.1
				n := nn.Plain(stack(rng, widths, nn.SiLU, nn.Softmax)...)
				switch path {
				case "long batch":
					s.BatchSize = 300
				case "bfloat16": // of odd sizes, and with a last batch too short for it
					n = nn.Plain(stack(rng, []int{33, 35, 37, 5}, nn.SiLU, nn.Softmax)...)
					mask(rng, &n.Experts[0][1])
					s.BatchSize, s.Precision = 75, train.BFloat16
				case "online":
					n = nn.Plain(stack(rng, widths, nn.Tanh, nn.Sigmoid)...)
					s = train.Settings{BatchSize: 1, LearningRate: 0.05, Shuffle: true}
				case "online with momentum":
					n = nn.Plain(stack(rng, widths, nn.Tanh, nn.Sigmoid)...)
					mask(rng, &n.Experts[0][1])
					s = train.Settings{BatchSize: 1, LearningRate: 0.05, Momentum: 0.8, Shuffle: true}
				case "modular":
					n, s.GateRate = modular(rng, 3, widths, nn.ReLU, nn.Softmax), 0.01
				}
				data := classes(rng, rows, n)
				check(t, func() *train.Trainer {
					if n.Gate != nil {
						s.Objective = objective(mixture.WTA, true, rows)
					}
					return start(t, k, n, data, s)
				})
			})
		})
	}
}

// A fuse is a context that ends once it has been asked so many times.
type fuse struct {
	context.Context
	left int
}

func (f *fuse) Err() error {
	if f.left--; f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestResumedRunEqualsUnbrokenRun(t *testing.T) {
	const epochs = 30
	forRuns(t, func(t *testing.T, fresh func() *train.Trainer) {
		whole, broken := fresh(), fresh()
		run(t, whole, epochs)
		stops := 0
		for ; broken.Epoch() < epochs; stops++ {
			err := broken.Run(&fuse{t.Context(), 1}, epochs-broken.Epoch())
			if err != nil && !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			checkpoint, err := broken.MarshalBinary()
			if err != nil {
				t.Fatal(err)
			}
			broken.Release()
			broken = fresh()
			if err := broken.UnmarshalBinary(checkpoint); err != nil {
				t.Fatal(err)
			}
		}
		if stops < 2 {
			t.Error("the run was never interrupted")
		}
		if !reflect.DeepEqual(broken.Network(), whole.Network()) || broken.Loss() != whole.Loss() ||
			broken.RowsTrained() != whole.RowsTrained() {
			t.Error("the runs differ")
		}
	})
}

// A diverged run leaves NaN all over the buffers that it hands on.
func TestRunIsUnmovedByTheRunBefore(t *testing.T) {
	forRuns(t, func(t *testing.T, fresh func() *train.Trainer) {
		finish := func() *nn.Network {
			trainer := fresh()
			defer trainer.Release()
			run(t, trainer, 2)
			return trainer.Network()
		}
		want, spoilt := finish(), fresh()
		checkpoint, err := spoilt.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		const pastHeader = 200
		copy(checkpoint[pastHeader:], slices.Repeat([]byte{0xff}, 2000))
		if err := spoilt.UnmarshalBinary(checkpoint); err != nil {
			t.Fatal(err)
		}
		if err := spoilt.Run(t.Context(), 1); !errors.As(err, new(*train.Diverged)) {
			t.Fatalf("NaN weights gave the error %v", err)
		}
		spoilt.Release()
		if !reflect.DeepEqual(finish(), want) {
			t.Error("the runs differ")
		}
	})
}

func TestRunLearnsWithoutAllocating(t *testing.T) {
	forRuns(t, func(t *testing.T, fresh func() *train.Trainer) {
		trainer := fresh()
		run(t, trainer, 1)
		first := trainer.Loss()
		if allocations := testing.AllocsPerRun(4, func() { run(t, trainer, 1) }); allocations > 0 {
			t.Errorf("an epoch made %g allocations", allocations)
		}
		if !(trainer.Loss() < first) {
			t.Errorf("the loss went from %g to %g", first, trainer.Loss())
		}
	})
}

func TestPredictDoesNotAllocate(t *testing.T) {
	forRuns(t, func(t *testing.T, fresh func() *train.Trainer) {
		n := fresh().Network()
		p := nn.NewPredictor(kernel.Best(), n)
		for _, rows := range []int{1, 100} {
			inputs, outputs := make([]float32, rows*n.Inputs()), make([]float32, rows*n.Outputs())
			if allocations := testing.AllocsPerRun(3, func() { p.Predict(inputs, outputs, nil) }); allocations > 0 {
				t.Errorf("%d rows made %g allocations", rows, allocations)
			}
		}
	})
}

func TestDamagedCheckpointIsRefused(t *testing.T) {
	forRuns(t, func(t *testing.T, fresh func() *train.Trainer) {
		checkpoint, err := fresh().MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		for _, damaged := range [][]byte{nil, checkpoint[:len(checkpoint)-1], checkpoint[1:]} {
			if fresh().UnmarshalBinary(damaged) == nil {
				t.Errorf("took %d of %d bytes", len(damaged), len(checkpoint))
			}
		}
	})
}

func TestModularGradientMatchesFiniteDifferences(t *testing.T) {
	forSeeds(t, 3, func(t *testing.T, k *kernel.Set, rng *rand.Rand) {
		const rows = 19
		n := modular(rng, 3, []int{4, 5, 2}, nn.Tanh, nn.Sigmoid)
		mask(rng, n.Gate)
		data := classes(rng, rows, n)
		trainer := start(t, k, n, data, train.Settings{
			BatchSize: rows, LearningRate: 1, GateRate: 2, Objective: objective(mixture.Blend, false, rows),
		})
		run(t, trainer, 1)
		after := trainer.Network()

		gate := newOracle(nn.Stack{*n.Gate})
		experts := []*oracle{newOracle(n.Experts[0]), newOracle(n.Experts[1]), newOracle(n.Experts[2])}
		loss := func() (mean float64) {
			for row := range rows {
				for i, target := range data.Target(row) {
					miss := float64(target)
					for e, share := range gate.outputs(data.Input(row)) {
						miss -= share * experts[e].outputs(data.Input(row))[i]
					}
					mean += miss * miss / 2 / rows
				}
			}
			return mean
		}
		checkSteps(t, gate, nn.Stack{*after.Gate}, 2, loss)
		for e, expert := range experts {
			checkSteps(t, expert, after.Experts[e], 1, loss)
		}
		if err := after.Validate(); err != nil { // masked weights are still 0
			t.Error(err)
		}
	})
}

// One linear node of weight 1 over inputs that are all 1 feeds an output of weight
// 1, whose target is 1. Its only error is what dropout or noise puts there.
func TestDropoutAndNoiseHaveTheirVariance(t *testing.T) {
	const rows = 20_000
	wire := nn.NewLayer(nil, 1, 1, nn.Function{Activation: nn.Linear}, 0)
	wire.Weights[0] = 1
	data := dataset.Patterns{Inputs: 1, Outputs: 1, X: []float32{1}, Y: []float32{1}, Rows: make([]int32, rows)}
	for _, k := range kernel.Available() {
		for variance, s := range map[float64]train.Settings{
			0.2 / 0.8: {BatchSize: 20, Dropout: 0.2},
			0.3 * 0.3: {BatchSize: 20, InputNoise: 0.3},
		} {
			trainer := start(t, k, nn.Plain(wire, wire), data, s)
			run(t, trainer, 1)
			near(t, "variance ratio", 2*trainer.Loss()/variance, 1, 0.05)
		}
	}
}

// A register is an objective that only notes the rows it is shown.
type register struct {
	train.Objective
	rows []int32
}

func (r *register) Gradients(_ *kernel.Set, b *train.Batch) float64 {
	r.rows = append(r.rows, b.Rows...)
	return 0
}

func TestShuffleDrawsEveryOrderEvenly(t *testing.T) {
	const epochs = 6000
	rng, seen := random.New(1), new(register)
	n := modular(rng, 2, []int{1, 1}, "", nn.Linear)
	run(t, start(t, kernel.Best(), n, classes(rng, 3, n), train.Settings{BatchSize: 2, Shuffle: true, Objective: seen}), epochs)
	counts := map[[3]int32]float64{}
	for order := range slices.Chunk(seen.rows, 3) {
		counts[[3]int32(order)]++
	}
	for _, order := range [][3]int32{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		near(t, "share of an order", counts[order]/epochs, 1.0/6, 0.02)
	}
}

func TestDivergenceIsReported(t *testing.T) {
	forSeeds(t, 4, func(t *testing.T, k *kernel.Set, rng *rand.Rand) {
		n := nn.Plain(stack(rng, []int{2, 4, 1}, pick(rng, nn.ReLU, nn.Tanh), nn.Linear)...)
		for _, batch := range []int{1, 4} {
			trainer := start(t, k, n, classes(rng, 8, n), train.Settings{BatchSize: batch, LearningRate: 1e6})
			var diverged *train.Diverged
			if err := trainer.Run(t.Context(), 100); !errors.As(err, &diverged) || diverged.Epoch != trainer.Epoch()+1 {
				t.Errorf("got %v after %d epochs", err, trainer.Epoch())
			}
			if math.IsNaN(trainer.Loss() - trainer.Loss()) {
				t.Errorf("the last finished epoch has loss %g", trainer.Loss())
			}
		}
	})
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	rng := random.New(1)
	n := nn.Plain(stack(rng, []int{2, 1}, "", nn.Linear)...)
	for want, spoil := range map[string]func(*train.Settings, *dataset.Patterns){
		"training.batch_size":    func(s *train.Settings, _ *dataset.Patterns) { s.BatchSize = 0 },
		"training.optimizer":     func(s *train.Settings, _ *dataset.Patterns) { s.Optimizer = "newton" },
		"training.learning_rate": func(s *train.Settings, _ *dataset.Patterns) { s.LearningRate = -1 },
		"training.dropout":       func(s *train.Settings, _ *dataset.Patterns) { s.Dropout = 1 },
		"training.loss":          func(s *train.Settings, _ *dataset.Patterns) { s.Loss = train.CrossEntropy },
		"objective":              func(s *train.Settings, _ *dataset.Patterns) { s.Objective = objective(mixture.Blend, false, 4) },
		"no rows":                func(_ *train.Settings, p *dataset.Patterns) { p.Rows = []int32{} },
		"2 inputs":               func(_ *train.Settings, p *dataset.Patterns) { p.Inputs = 1 },
	} {
		s, data := train.Settings{BatchSize: 1}, classes(rng, 4, n)
		spoil(&s, &data)
		if _, err := train.New(kernel.Best(), n, data, s, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}
