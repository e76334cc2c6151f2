package export

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// The header's figures come from the rounded weights in float, so the integer code has to match those.
func TestInt8ComputesTheRoundedNetwork(t *testing.T) {
	all := slices.DeleteFunc(subjects(), hasStep)
	gate := nn.NewLayer(nil, 2, 2, nn.Function{Activation: nn.Step}, 0)
	gate.Weights, gate.Biases = []float32{1, 1, 1, 1}, []float32{-1.5, -1.5}
	gate.Functions[1] = nn.Function{Activation: nn.Sigmoid, Temperature: nn.MinTemperature}
	all = append(all, subject{Model: &model.Model{Network: nn.Plain(gate)}, rows: [][]float32{{0, 0}, {0, 1}, {1, 1}, {1e9, 1e9}}})

	got := newBench(t, "gcc").runC(all, Int8)
	agree(t, all, got, 0.05, 1)
	for i := range all {
		all[i].Model = rounded(all[i].Model)
	}
	agree(t, all, got, 1e-3, 1)
}

func TestInt8KeepsTheDifferenceOfSimilarColumns(t *testing.T) {
	var all []subject
	for _, columns := range []int{3, 40} { // stored densely, and sparsely
		l := nn.NewLayer(nil, columns, 1, nn.Function{Activation: nn.Linear}, 0)
		copy(l.Weights, []float32{150, -99.5, -50.2})
		m := &model.Model{Network: nn.Plain(l), Outputs: []dataset.Output{{Name: "spread", Deviation: 1}}}
		for i := range columns {
			m.Inputs = append(m.Inputs, dataset.Input{Name: fmt.Sprint("price", i), Type: dataset.Number, Features: []dataset.Feature{{Kind: dataset.Linear, Scale: 1}}})
		}
		rows := [][]float32{slices.Repeat([]float32{1}, columns), slices.Repeat([]float32{-2}, columns)}
		rows[1][0] = -1.99
		all = append(all, subject{m, rows, []float64{0.3, 0.9}})
	}
	agree(t, all, newBench(t, "gcc").runC(all, Int8), 0.01, 1)
}

func TestRoundingMovesAWeightByAtMostHalfAStep(t *testing.T) {
	for _, spread := range []float32{1e-9, 1e-3, 1, 500} {
		l := nn.NewLayer(random.New(1), 40, 30, nn.Function{Activation: nn.Linear}, spread)
		before, q := slices.Clone(l.Weights), quantise(&l, 1)
		q.restore(&l)
		for i, w := range before {
			if math.Abs(float64(l.Weights[i]-w)) > float64(spread)/250 || q.weights[i] > 127 || q.weights[i] < -127 {
				t.Fatalf("%g became %d, which stands for %g", w, q.weights[i], l.Weights[i])
			}
		}
	}
}

// hasStep reports whether s has a node function that turns the least difference into a whole one.
func hasStep(s subject) bool {
	for l := range s.Network.Layers() {
		if slices.Contains(l.Functions, nn.Function{Activation: nn.Step}) {
			return true
		}
	}
	return false
}
