package train_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/train"
)

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

// stack returns random layers of the given widths, the first of which is the inputs'.
func stack(rng *rand.Rand, widths []int, hidden, output nn.Activation) nn.Stack {
	var layers nn.Stack
	for i, nodes := range widths[1:] {
		f := nn.Function{Activation: hidden}
		if i == len(widths)-2 {
			f.Activation = output
		}
		layers = append(layers, nn.NewLayer(rng, widths[i], nodes, f, float32(math.Sqrt(6/float64(widths[i]+nodes)))))
	}
	return layers
}

// mask removes about a third of l's connections.
func mask(rng *rand.Rand, l *nn.Layer) {
	l.Mask = make([]bool, len(l.Weights))
	for i := range l.Mask {
		if l.Mask[i] = rng.IntN(3) > 0; !l.Mask[i] {
			l.Weights[i] = 0
		}
	}
}

// classes returns patterns that fit n. A row's class is the place of its
// largest early input, or one time in ten any class.
func classes(rng *rand.Rand, rows int, n *nn.Network) dataset.Patterns {
	p := dataset.Patterns{Inputs: n.Inputs(), Outputs: n.Outputs()}
	p.X, p.Y = make([]float32, rows*p.Inputs), make([]float32, rows*p.Outputs)
	for i := range p.X {
		p.X[i] = 2*rng.Float32() - 1
	}
	choices := max(p.Outputs, 2)
	for row := range rows {
		early := p.Input(row)[:min(p.Inputs, choices)]
		class := slices.Index(early, slices.Max(early))
		if rng.IntN(10) == 0 {
			class = rng.IntN(choices)
		}
		if class < p.Outputs {
			p.Target(row)[class] = 1
		}
	}
	return p
}

func start(t testing.TB, k *kernel.Set, n *nn.Network, data dataset.Patterns, s train.Settings) *train.Trainer {
	t.Helper()
	trainer, err := train.New(k, n, data, s, 7)
	if err != nil {
		t.Fatal(err)
	}
	return trainer
}

func run(t testing.TB, trainer *train.Trainer, epochs int) {
	if err := trainer.Run(t.Context(), epochs); err != nil {
		t.Fatal(err)
	}
}

func adam(batch int) train.Settings {
	return train.Settings{
		Optimizer: train.Adam, Loss: train.CrossEntropy, BatchSize: batch,
		LearningRate: 0.001, Momentum: 0.9, Beta2: 0.999,
	}
}
