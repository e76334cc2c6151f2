package nn_test

import (
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// finest cuts every loop into the smallest parts allowed, and does them backwards.
type finest struct{}

func (finest) Split(n, unit, _ int, work func(from, to int)) {
	for from := max(n/unit-1, 0) * unit; from >= 0; from, n = from-unit, from {
		work(from, n)
	}
}

// A real team's cuts depend on timing, so this test makes them all.
func TestATeamChangesNoBitOfAPass(t *testing.T) {
	for _, k := range append(kernel.Available(), kernel.EmulatedBFloat16()) {
		if k == nil {
			continue
		}
		for seed := range uint64(30) {
			rng := random.New(seed)
			var stack nn.Stack
			inputs, columns := 1+rng.IntN(70), 1+rng.IntN(nn.MaxColumns)
			for below := inputs; len(stack) < 3; below = stack.Outputs() {
				stack = append(stack, nn.NewLayer(rng, below, 1+rng.IntN(70), nn.Function{Activation: nn.Tanh}, 0.3))
			}
			results := func(team nn.Team) []float32 {
				p, rng := nn.NewPass(k), random.New(seed)
				p.LoadToLearn(nn.Plain(stack...), columns)
				p.Share(team)
				p.UseBFloat16(seed%3 > 0)
				p.Drop(0.2, seed)
				for _, values := range [][]float32{p.Input().Data, p.OutputGradient(0).Data} {
					for i := range values {
						values[i] = rng.Float32()
					}
				}
				p.Forward(p.Input(), columns)
				p.Backward(columns, nn.Propagation{Accumulate: seed%2 == 0})
				errors := kernel.NewMatrix(inputs, columns)
				p.InputGradient(errors, columns)
				return slices.Concat(p.Output(0).Data, p.Gradient, errors.Data)
			}
			if !slices.Equal(results(nil), results(finest{})) {
				t.Errorf("%s, seed %d: a team changes the results", k.Name, seed)
			}
		}
	}
}
