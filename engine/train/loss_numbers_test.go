package train_test

import (
	"math"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/train"
)

func TestLossesForNumbersAreLeastAtTheMedianAndTheMean(t *testing.T) {
	o, counts := dataset.Output{Unit: 0.5, Mean: 1.5, Deviation: 1.2}, []float64{0, 1, 2, 7, 30}
	encode := func(count float64) float32 { return float32((math.Asinh(count/0.5) - 1.5) / 1.2) }
	for name, best := range map[train.LossName]float64{train.Absolute: 2, train.Poisson: 8} {
		at := func(output float32) (loss, gradient float64) {
			n := len(counts)
			gradients, outputs, targets := kernel.NewMatrix(1, n), kernel.NewMatrix(1, n), kernel.NewMatrix(1, n)
			for i, count := range counts {
				outputs.Data[i], targets.Data[i] = output, encode(count)
			}
			loss = name.For(nn.Linear, []dataset.Output{o}).Gradient(kernel.Best(), gradients, outputs, targets, n)
			for _, g := range gradients.Data[:n] {
				gradient += float64(g)
			}
			return loss, gradient
		}
		if _, gradient := at(encode(best)); !(math.Abs(gradient) < 1e-4) {
			t.Errorf("%s has the gradient %g at %g", name, gradient, best)
		}
		// The loss is float32, so the step is long, and Richardson's extrapolation makes up for it.
		const h = 1.0 / 64
		for _, output := range []float32{-1.5, 0.25, 1.25} {
			difference := func(h float32) float64 {
				below, _ := at(output - h)
				above, _ := at(output + h)
				return (above - below) / float64(2*h)
			}
			slope := (4*difference(h) - difference(2*h)) / 3
			if _, got := at(output); !(math.Abs(got-slope) < 1e-3) {
				t.Errorf("%s has the gradient %g at %g, and the slope %g", name, got, output, slope)
			}
		}
	}
}
