package train_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

func inBFloat16(s train.Settings) train.Settings {
	s.Precision = train.BFloat16
	return s
}

// withBFloat16 returns the real kernels if the processor has them, and else their emulation.
func withBFloat16(t *testing.T) *kernel.Set {
	k := kernel.Best()
	if !k.HasBFloat16() {
		k = kernel.EmulatedBFloat16()
	}
	if k == nil {
		t.Skip("needs AVX-512")
	}
	return k
}

func TestAStepInBFloat16IsNearTheExactOne(t *testing.T) {
	k, rng := withBFloat16(t), random.New(1)
	n := nn.Plain(stack(rng, []int{45, 67, 33, 5}, nn.Tanh, nn.Softmax)...)
	data, s := classes(rng, 301, n), train.Settings{Loss: train.CrossEntropy, BatchSize: 301, LearningRate: 1}
	exact, rounded := start(t, k, n, data, s), start(t, k, n, data, inBFloat16(s))
	run(t, exact, 1)
	run(t, rounded, 1)
	for i, before := range n.Experts[0] {
		var step, miss float64
		got := rounded.Network().Experts[0][i].Weights
		for j, want := range exact.Network().Experts[0][i].Weights {
			step, miss = math.Hypot(step, float64(want-before.Weights[j])), math.Hypot(miss, float64(want-got[j]))
		}
		if share := miss / step; !(share > 1e-4 && share < 1e-2) { // bfloat16 rounds by up to 4e-3
			t.Errorf("layer %d: the step is off by %g of its length", i, share)
		}
	}
}

func TestBFloat16LearnsAsWellAndPredictsInFloat32(t *testing.T) {
	k, rng := withBFloat16(t), random.New(2)
	n := nn.Plain(stack(rng, []int{32, 64, 32, 4}, nn.ReLU, nn.Softmax)...)
	data := classes(rng, 1024, n)
	exact, rounded := start(t, k, n, data, adam(64)), start(t, k, n, data, inBFloat16(adam(64)))
	run(t, exact, 20)
	run(t, rounded, 20)
	if !(math.Abs(rounded.Loss()-exact.Loss()) < 0.01 && exact.Loss() < 0.7) {
		t.Errorf("the loss is %g, and %g in float32", rounded.Loss(), exact.Loss())
	}
	want := make([]float32, len(data.Y))
	nn.NewPredictor(k, rounded.Network()).Predict(data.X, want, nil)
	if got, err := rounded.Predict(t.Context(), data); err != nil || !slices.Equal(got, want) {
		t.Errorf("the trainer predicts unlike its network: %v", err)
	}
	if allocations := testing.AllocsPerRun(1, func() { run(t, rounded, 1) }); allocations > 0 {
		t.Errorf("an epoch allocates %g times", allocations)
	}
}

func TestBFloat16IsFloat32WithoutItsKernels(t *testing.T) {
	for _, k := range slices.DeleteFunc(kernel.Available(), (*kernel.Set).HasBFloat16) {
		rng := random.New(3)
		n := nn.Plain(stack(rng, []int{32, 32, 2}, nn.ReLU, nn.Softmax)...)
		data := classes(rng, 64, n)
		exact, asked := start(t, k, n, data, adam(32)), start(t, k, n, data, inBFloat16(adam(32)))
		run(t, exact, 1)
		run(t, asked, 1)
		if !reflect.DeepEqual(asked.Network(), exact.Network()) {
			t.Errorf("%s: the networks differ", k.Name)
		}
	}
}
