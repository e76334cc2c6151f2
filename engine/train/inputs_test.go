package train_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/train"
)

// A tabular is a small table with every kind of feature, and a network for it.
type tabular struct {
	table   *dataset.Table
	inputs  []dataset.Input
	network *nn.Network
	data    dataset.Patterns
}

func newTabular(t *testing.T, rng *rand.Rand) tabular {
	rows := 20 + rng.IntN(300)
	level := func(n int) func(int) float32 {
		return func(int) float32 { return pick(rng, float32(rng.IntN(n)), float32(rng.IntN(n)), modeltest.Missing()) }
	}
	c := tabular{table: modeltest.Table(
		modeltest.Column("a", rows, level(8), modeltest.Labels()...), modeltest.Column("b", rows, func(int) float32 { return rng.Float32() }),
		modeltest.Column("c", rows, level(3), "x", "y", "z"), modeltest.Column("d", rows, level(7)),
	)}
	var columns []*dataset.Column
	for i := range c.table.Columns {
		columns = append(columns, &c.table.Columns[i])
	}
	c.inputs = modeltest.Learned(rng, columns, dataset.Robust, modeltest.Rows(rows))
	c.network = nn.Plain(stack(rng, []int{dataset.Width(c.inputs), 5, 2}[:2+rng.IntN(2)], nn.Tanh, nn.Linear)...)
	var err error
	if c.data, err = dataset.Index(c.inputs, c.table, modeltest.Rows(rows)); err != nil {
		t.Fatal(err)
	}
	c.data.Outputs = c.network.Outputs()
	for range rows {
		c.data.Weights = append(c.data.Weights, 2*rng.Float32())
		for range c.data.Outputs {
			c.data.Y = append(c.data.Y, rng.Float32())
		}
	}
	return c
}

// outputs goes the way of a prediction, with every feature written out.
func (c tabular) outputs(k *kernel.Set, n *nn.Network, inputs []dataset.Input) []float32 {
	encoder := dataset.NewEncoder(inputs)
	if err := encoder.Bind(c.table); err != nil {
		panic(err)
	}
	x, y := make([]float32, c.table.Rows*n.Inputs()), make([]float32, len(c.data.Y))
	encoder.Encode(modeltest.Rows(c.table.Rows), x)
	nn.NewPredictor(k, n).Predict(x, y, nil)
	return y
}

// slope returns the derivative of the weighted mean loss along a change of some figures, by finite differences.
func (c tabular) slope(k *kernel.Set, figures []float32) float64 {
	const h = 0.01
	loss := func(change float32) (sum float64) {
		was := slices.Clone(figures)
		defer copy(figures, was)
		for i := range figures {
			figures[i] += change
		}
		for i, y := range c.outputs(k, c.network, c.inputs) {
			sum += float64(c.data.Weights[i/c.data.Outputs]) * math.Pow(float64(y-c.data.Y[i]), 2) / 2
		}
		return sum / float64(c.table.Rows)
	}
	return (loss(h) - loss(-h)) / (2 * h)
}

func TestTheInputStageDescendsTheGradient(t *testing.T) {
	forSeeds(t, 12, func(t *testing.T, k *kernel.Set, rng *rand.Rand) {
		c := newTabular(t, rng)
		trainer := start(t, k, c.network, c.data, train.Settings{BatchSize: c.table.Rows, LearningRate: 1, EmbeddingRate: 1})
		run(t, trainer, 1)
		first, learnt := &c.network.Experts[0][0], trainer.Network().Experts[0][0]
		for i := range first.Inputs {
			near(t, "weight", float64(first.Weights[i]-learnt.Weights[i]), c.slope(k, first.Weights[i:i+1]), 1e-3)
		}
		for i, in := range trainer.Inputs(nil) {
			for j, f := range in.Features {
				levels, middle := c.inputs[i].Features[j].Levels, len(f.Levels)/2
				fall := func(at int) float64 { return float64(levels[at] - f.Levels[at]) }
				for at := range f.Parameters() {
					switch { // a curve learns its differences, each of which moves all the levels beyond it
					case f.Kind == dataset.Embedding:
						near(t, "embedding", fall(at), c.slope(k, levels[at:at+1]), 1e-3)
					case at < middle:
						near(t, "lower knot", fall(at)-fall(at+1), c.slope(k, levels[:at+1]), 1e-3)
					case at > middle:
						near(t, "upper knot", fall(at)-fall(at-1), c.slope(k, levels[at:]), 1e-3)
					default:
						near(t, "middle knot", fall(at), c.slope(k, levels), 1e-3)
					}
				}
			}
		}
	})
}

func TestScalesAndAveragesAreFoldedIntoTheNetworkAndAllStateSurvivesACheckpoint(t *testing.T) {
	forSeeds(t, 12, func(t *testing.T, k *kernel.Set, rng *rand.Rand) {
		c := newTabular(t, rng)
		s := train.Settings{
			Optimizer: train.Adam, BatchSize: 16, Steps: 60, Shuffle: true, Shampoo: true, LearningRate: 0.02, Momentum: 0.9, Beta2: 0.95,
			Dropout: 0.1, InputNoise: 0.1, EmbeddingRate: 1, ScaleRate: 5, Averaging: 0.3,
		}
		trainer, resumed := start(t, k, c.network, c.data, s), start(t, k, c.network, c.data, s)
		if err := trainer.RunTo(t.Context(), 0.5); err != nil {
			t.Fatal(err)
		}
		if checkpoint, err := trainer.MarshalBinary(); err != nil || resumed.UnmarshalBinary(checkpoint) != nil {
			t.Fatal("the checkpoint does not read back", err)
		}
		predictions, err := trainer.Predict(t.Context(), c.data)
		if err != nil {
			t.Fatal(err)
		}
		for i, want := range c.outputs(k, trainer.Network(), trainer.Inputs(nil)) {
			near(t, "output", float64(predictions[i]), float64(want), 1e-4)
		}
		if trainer.RunTo(t.Context(), 1) != nil || resumed.RunTo(t.Context(), 1) != nil ||
			!reflect.DeepEqual(trainer.Network(), resumed.Network()) || !reflect.DeepEqual(trainer.Inputs(nil), resumed.Inputs(nil)) {
			t.Error("the resumed trainer went another way")
		}
	})
}
