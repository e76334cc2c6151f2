package breed

import (
	"math"
	"testing"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

func TestACommitteeGivesItsMembersMean(t *testing.T) {
	rng, input := random.New(1), []float32{0.3, -1, 2}
	predict := func(n *nn.Network) []float32 {
		outputs := make([]float32, 2)
		nn.NewPredictor(kernel.Best(), n).Predict(input, outputs, nil)
		return outputs
	}
	for hidden := 1; hidden <= 3; hidden++ {
		members, want, parameters := make([]*nn.Network, 3), make([]float32, 2), 0
		for i := range members {
			var stack nn.Stack
			inputs := len(input)
			for range hidden {
				l := nn.NewLayer(rng, inputs, 2+rng.IntN(5), nn.Function{Activation: nn.SiLU}, 1)
				l.SetConnection(0, 1, false)
				l.SetActive(1, i != 1)
				stack, inputs = append(stack, l), l.Nodes()
			}
			members[i] = nn.Plain(append(stack, nn.NewLayer(rng, inputs, 2, nn.Function{Activation: nn.Linear}, 1))...)
			parameters += members[i].Parameters() - len(want)
			for j, y := range predict(members[i]) {
				want[j] += y / 3
			}
		}
		committee := average(members)
		if err := committee.Validate(); err != nil || committee.Parameters() != parameters+len(want) {
			t.Fatalf("%d parameters, want %d; %v", committee.Parameters(), parameters+len(want), err)
		}
		for j, got := range predict(committee) {
			if !(math.Abs(float64(got-want[j])) < 1e-5) {
				t.Errorf("%d hidden layers: output %d is %g, want %g", hidden, j, got, want[j])
			}
		}
	}
}
