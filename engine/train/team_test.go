package train_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/train"
)

func TestCoresChangeNoBit(t *testing.T) {
	checkCores(t, train.Float32)
	if kernel.Best().HasBFloat16() {
		checkCores(t, train.BFloat16)
	}
}

func checkCores(t *testing.T, precision train.Precision) {
	const rows, mostCores = 400, 3
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(mostCores))
	forSeeds(t, 4, func(t *testing.T, k *kernel.Set, rng *rand.Rand) {
		if precision == train.BFloat16 && !k.HasBFloat16() {
			return
		}
		widths, s := []int{150 + rng.IntN(50), 150 + rng.IntN(50), 60 + rng.IntN(50), 2 + rng.IntN(20)}, adam(pick(rng, 130, 300))
		s.Optimizer, s.Shuffle, s.Dropout, s.InputNoise, s.ScaleRate = pick(rng, train.SGD, train.Adam), true, 0.2, 0.1, pick(rng, 0, 2.0)
		s.WeightDecay, s.InputL1, s.GateRate, s.Precision = 0.1, 1e-3, 0.01, precision
		n := nn.Plain(stack(rng, widths, pick(rng, nn.SiLU, nn.Tanh), nn.Softmax)...)
		if rng.IntN(2) == 0 {
			n = modular(rng, 2, widths, nn.ReLU, nn.Softmax)
		}
		mask(rng, &n.Experts[0][0])
		data := classes(rng, rows, n)
		var states [2][]byte
		var outputs [2][]float32
		var sums [2]float64
		for i, cores := range []int{1, mostCores} {
			if n.Gate != nil {
				s.Objective = objective(mixture.Competitive, true, rows)
			}
			trainer := start(t, k, n, data, s)
			err := compute.New(k, cores).For(t.Context(), 1, func(ctx context.Context, _ int) (err error) {
				if err = trainer.Run(ctx, 1); err == nil {
					outputs[i], err = trainer.Predict(ctx, data)
				}
				if err == nil {
					sums[i], err = train.NewScorer(k, data).SquaredError(ctx, trainer.Network())
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
			states[i], _ = trainer.MarshalBinary()
		}
		if !bytes.Equal(states[0], states[1]) || !slices.Equal(outputs[0], outputs[1]) || sums[0] != sums[1] {
			t.Errorf("%v in %s gives other results on %d cores than on one", widths, precision, mostCores)
		}
	})
}
