package train_test

import (
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// correlated returns a network, and classes that follow from small differences between nearly equal inputs.
func correlated() (*nn.Network, dataset.Patterns) {
	rng := random.New(1)
	n := nn.Plain(stack(rng, []int{6, 16, 4}, nn.Tanh, nn.Softmax)...)
	data := classes(rng, 512, n)
	for row := range data.Len() {
		common := 2*rng.Float32() - 1
		for i, x := range data.Input(row) {
			data.Input(row)[i] = common + x/20
		}
	}
	return n, data
}

func TestShampooLearnsFromCorrelatedInputsSooner(t *testing.T) {
	n, data := correlated()
	loss := func(shampoo bool) float64 {
		s := adam(32)
		s.LearningRate, s.Shampoo = 0.01, shampoo
		trainer := start(t, kernel.Best(), n, data, s)
		run(t, trainer, 25)
		return trainer.Loss()
	}
	if with, without := loss(true), loss(false); with > 0.85*without {
		t.Errorf("a loss of %g with Shampoo, and %g without", with, without)
	}
}
