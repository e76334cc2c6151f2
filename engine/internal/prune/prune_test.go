package prune_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/internal/prune"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

func Example() {
	rng, tanh := random.New(1), nn.Function{Activation: nn.Tanh}
	dense := nn.Plain(nn.NewLayer(rng, 10, 40, tanh, 1), nn.NewLayer(rng, 40, 1, tanh, 1))
	fmt.Println(dense.Parameters(), prune.Pruner{}.To(dense, 100).Parameters())
	// Output: 481 100
}

func TestAnyNetworkComesOutValidSmallAndWideEnough(t *testing.T) {
	for seed := range uint64(300) {
		rng := random.New(seed)
		inputs, outputs, minNodes := 1+rng.IntN(9), 2+rng.IntN(3), 1+rng.IntN(4)
		n := &nn.Network{Experts: make([]nn.Stack, 1+rng.IntN(3))}
		for e := range n.Experts {
			below := inputs
			for range rng.IntN(4) {
				l := nn.NewLayer(rng, below, minNodes+rng.IntN(20), nn.Function{Activation: nn.ReLU}, float32(rng.IntN(3)))
				l.SetActive(0, rng.IntN(4) > 0)
				n.Experts[e], below = append(n.Experts[e], l), l.Nodes()
			}
			n.Experts[e] = append(n.Experts[e], nn.NewLayer(rng, below, outputs, nn.Function{Activation: nn.Softmax}, 1))
		}
		if len(n.Experts) > 1 {
			n.Gate = new(nn.NewLayer(rng, inputs, len(n.Experts), nn.Function{Activation: nn.Softmax}, 1))
		}
		pruner, limit := prune.Pruner{MinNodes: func(int) int { return minNodes }}, rng.IntN(n.Parameters())
		pruned := pruner.To(n, limit)
		if err := pruned.Validate(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if most := max(limit, pruner.Floor(len(n.Experts), 3, outputs)); pruned.Parameters() > most {
			t.Errorf("seed %d: %d parameters, want at most %d", seed, pruned.Parameters(), most)
		}
		for _, expert := range pruned.Experts {
			if slices.Min(append(expert.Hidden(), minNodes)) < minNodes {
				t.Errorf("seed %d: widths %v, want at least %d", seed, expert.Hidden(), minNodes)
			}
		}
	}
}

func TestWhatVariesLeastGoesFirst(t *testing.T) {
	l := nn.NewLayer(nil, 4, 1, nn.Function{Activation: nn.Linear}, 0)
	l.SetWeights(0, []float32{5, -2, 0.1, 1})
	pruned := prune.Pruner{Spread: []float32{0.01, 1, 1, 1}}.To(nn.Plain(l), 3)
	if got, want := pruned.Experts[0][0].Weights, []float32{0, -2, 0, 1}; !slices.Equal(got, want) {
		t.Errorf("weights %v, want %v", got, want)
	}
}
