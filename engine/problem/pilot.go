package problem

import (
	"context"
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

// A pilot is a small network, trained in milliseconds, whose held-out error decides
// between two ways to prepare the data.
const (
	fewestToPilot = 40      // training rows
	pilotRows     = 2048    // at most
	pilotValues   = 1 << 19 // at most, over those rows
	pilotNodes    = 32
	pilotSteps    = 1000
	pilotBatch    = 32
	pilotHeldOut  = 0.25
)

// pilot trains a small network on some of the training rows, and returns its
// error on others, in the targets' units. It is infinite if no network can be trained.
func (p *Problem) pilot(m metric.Metric) float64 {
	rng, k := random.New(0, pilotStream), kernel.Best()
	sample := dataset.Sample(p.Train, min(max(pilotValues/(dataset.Width(p.inputs)+p.OutputWidth()), 4*fewestToPilot), pilotRows))
	learnt, held := p.splitter.Hold(rng, sample, pilotHeldOut)
	inputs := dataset.Fit(p.columns, dataset.Robust, learnt)
	width := dataset.Width(inputs)
	if len(held) == 0 || width == 0 {
		return math.Inf(1)
	}
	output, loss := nn.Linear, train.Squared
	if !p.Outputs[0].Numeric() {
		output, loss = nn.Sigmoid, train.CrossEntropy
	}
	network := nn.Plain(
		nn.NewLayer(rng, width, pilotNodes, nn.Function{Activation: nn.SiLU}, nn.Spread(3*width)),
		nn.NewLayer(rng, pilotNodes, p.OutputWidth(), nn.Function{Activation: output}, nn.Spread(3*pilotNodes)))
	settings := train.Settings{
		Optimizer: train.Adam, Schedule: train.Cosine, Loss: loss, Shuffle: true, BatchSize: pilotBatch,
		Epochs: min(pilotSteps*pilotBatch/len(learnt), 100), LearningRate: 0.02, Momentum: 0.9, Beta2: 0.95, WeightDecay: 0.05,
	}
	trainer, err := train.New(k, network, p.Patterns(inputs, learnt), settings, 0)
	if err != nil {
		return math.Inf(1)
	}
	defer trainer.Release()
	if trainer.Run(context.Background(), settings.Epochs) != nil {
		return math.Inf(1)
	}
	mod := &model.Model{Network: trainer.Network(), Inputs: inputs}
	return m.Error(decoded(smeared(p.Outputs, p.sample(k, mod, learnt)), p.sample(k, mod, held)))
}

// sample returns mod's outputs on rows, beside their encoded targets.
func (p *Problem) sample(k *kernel.Set, mod *model.Model, rows []int32) metric.Sample {
	s := p.Sample(rows)
	return s.Against(s.Predict(k, mod))
}
