package fit

import (
	"slices"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
	"github.com/netbreed/netbreed/internal/check"
)

// The first default that reaches an unset field is the one that it keeps, so
// in this file the special cases come before the general ones.

func (c *Config) defaultShape(p *problem.Problem, targets targetKind) {
	s := &c.Network
	switch {
	case p.Tabular():
		check.Default(&s.Hidden, slices.Repeat([]int{tableWidth}, tableDepth))
		check.Default(&s.Activation, tableActivation)
	case c.Modular != nil:
		check.Default(&s.Hidden, []int{})
	default:
		width := 2 * max(c.inputs(p), p.OutputWidth(), 2)
		if or(s.Activation, "") == nn.ReLU {
			width *= 4 // some never turn on, and so never learn
		}
		check.Default(&s.Hidden, []int{min(width, 64)})
	}
	check.Default(&s.Output, c.defaultOutput(p, targets))
	check.Default(&s.Activation, nn.Sigmoid)
	check.Default(&s.Temperature, 1)
}

func (c *Config) defaultOutput(p *problem.Problem, targets targetKind) nn.Activation {
	loss := or(c.Training.Loss, "")
	switch {
	case p.Classes() > 0 && c.Modular != nil && loss == train.Squared:
		return nn.Sigmoid
	case p.Classes() > 0, loss == train.CrossEntropy && targets <= distributions:
		return nn.Softmax
	case !p.Tabular() && len(*c.Network.Hidden) == 0 && c.Network.Activation != nil:
		return *c.Network.Activation // these are the only nodes that it can mean
	case targets == anyNumbers, targets == unitRange && c.Modular != nil:
		return nn.Linear
	}
	return nn.Sigmoid
}

// hiddenSpread and outputSpread are the ranges of a layer's starting weights.
func hiddenSpread(p *problem.Problem, inputs int) float32 {
	if p.Tabular() {
		return nn.Spread(3 * inputs)
	}
	return min(1, nn.Spread(inputs))
}

func outputSpread(p *problem.Problem, inputs, depth int) float32 {
	if depth == 0 {
		return min(0.5, hiddenSpread(p, inputs))
	}
	return hiddenSpread(p, inputs)
}

func (c *Config) defaultTraining(p *problem.Problem) {
	t, rows, outputs := &c.Training, len(p.Train), c.outputs()
	sigmoidClasses := (p.Classes() > 0 || p.Multilabel()) && c.Modular == nil && slices.Equal(outputs, []nn.Activation{nn.Sigmoid})
	if sigmoidClasses || slices.Contains(outputs, nn.Softmax) {
		check.Default(&t.Loss, train.CrossEntropy)
	}
	if c.Modular == nil {
		check.Default(&t.Loss, p.Loss())
	}
	if p.Tabular() {
		c.defaultTableTraining(rows)
	}
	if check.Default(&t.Optimizer, train.SGD) == train.Adam {
		check.Default(&t.Momentum, momentum)
	}
	check.Default(&t.Momentum, 0)
	check.Default(&t.WeightDecay, 0)
	check.Default(&t.Schedule, train.Constant)
	batch := min(check.Default(&t.BatchSize, 1), rows)
	check.Default(&t.Epochs, c.patternEpochs(rows, batch))
	check.Default(&t.Shuffle, true)
	check.Default(&t.Loss, train.Squared)
	check.Default(&t.Rule, train.Gradient)
	check.Default(&t.Precision, train.Float32)
	check.Default(&t.Patience, 0)
	check.Default(&t.TargetError, 0)
	check.Default(&t.Dropout, 0)
	check.Default(&t.InputL1, 0)
	check.Default(&t.InputNoise, 0)

	rate, gateRate := c.defaultRates(p, batch)
	check.Default(&t.LearningRate, Round(rate))
	if c.Modular != nil {
		check.Default(&c.Modular.GateRate, Round(gateRate))
	}
}

func (c *Config) defaultTableTraining(rows int) {
	t, strength := &c.Training, regularization(rows)
	if check.Default(&t.Optimizer, train.Adam) == train.Adam {
		check.Default(&t.WeightDecay, Round(strength*tableAdamDecay))
	}
	check.Default(&t.WeightDecay, Round(strength*tableSGDDecay))
	check.Default(&t.Momentum, momentum)
	check.Default(&t.Schedule, train.Cosine)
	check.Default(&t.BatchSize, tableBatch(rows))
	check.Default(&t.Epochs, tableEpochs(rows))
	if hidden := c.hidden(); len(hidden) > 0 && slices.Min(hidden) >= dropoutWidth {
		check.Default(&t.Dropout, Round(strength*tableDropout))
	}
	check.Default(&t.InputL1, Round(strength*tableInputL1))
}

func (c *Config) patternEpochs(rows, batch int) int {
	epochs := textbookEpochs
	if c.Modular != nil {
		epochs = min(max(modularEpochs, modularUpdates*batch/rows), modularMostEpochs)
	}
	return min(epochs, max(presentations/rows, 20))
}

func beta2(p *problem.Problem) float64 {
	if p.Tabular() {
		return tableBeta2
	}
	return patternBeta2
}
