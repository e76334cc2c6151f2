package fit

import (
	"math"
	"slices"
	"strconv"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
	"github.com/netbreed/netbreed/internal/check"
)

// The recipe for tables.
const (
	tableEncoding    = dataset.Robust
	tableActivation  = nn.SiLU
	tableDepth       = 2
	tableWidth       = 64
	tableExpertWidth = 32
	tableRate        = 0.01
	tableBeta2       = 0.95
	tableDecay       = 0.1
	tableDropout     = 0.05
)

// tableBatch and tableEpochs give small tables enough steps, and big ones a bounded wait.
func tableBatch(rows int) int {
	return min(max(int(math.Sqrt(float64(rows)))/16*16, 16), 256)
}

func tableEpochs(rows int) int { return min(max(5_000_000/rows, 10), 100) }

// The textbook's settings, for patterns.
const (
	textbookRate   = 0.5
	textbookEpochs = 10_000
	modularEpochs  = 500
	patternBudget  = 5_000_000 // presentations, past which the default epochs fall
	adamRate       = 0.01
	adamBeta2      = 0.999
)

func (c *Config) defaultShape(p *problem.Problem, targets targetKind) {
	s := &c.Network
	switch {
	case p.Tabular() && c.Modular != nil:
		check.Default(&s.Hidden, slices.Repeat([]int{tableExpertWidth}, tableDepth))
	case p.Tabular():
		check.Default(&s.Hidden, slices.Repeat([]int{tableWidth}, tableDepth))
	case c.Modular != nil:
		check.Default(&s.Hidden, []int{})
	default:
		check.Default(&s.Hidden, []int{min(2*max(c.inputs(p), p.OutputWidth(), 2), 64)})
	}
	check.Default(&s.Output, c.defaultOutput(p, targets))
	if p.Tabular() {
		check.Default(&s.Activation, tableActivation)
	}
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
	if slices.Contains(outputs, nn.Softmax) || slices.Equal(outputs, []nn.Activation{nn.Sigmoid}) && p.Classes() > 0 && c.Modular == nil {
		check.Default(&t.Loss, train.CrossEntropy)
	}
	if p.Tabular() {
		if check.Default(&t.Optimizer, train.Adam) == train.Adam {
			// Decay follows the rate, and is too strong to go with a higher one.
			check.Default(&t.WeightDecay, tableDecay)
		}
		check.Default(&t.Momentum, 0.9)
		check.Default(&t.Schedule, train.Cosine)
		check.Default(&t.BatchSize, tableBatch(rows))
		check.Default(&t.Epochs, tableEpochs(rows))
		if hidden := c.hidden(); len(hidden) > 0 && slices.Min(hidden) >= tableExpertWidth {
			check.Default(&t.Dropout, tableDropout)
		}
	}
	if check.Default(&t.Optimizer, train.SGD) == train.Adam {
		check.Default(&t.Momentum, 0.9)
	}
	check.Default(&t.Momentum, 0)
	check.Default(&t.WeightDecay, 0)
	check.Default(&t.Schedule, train.Constant)
	batch := min(check.Default(&t.BatchSize, 1), rows)
	check.Default(&t.Epochs, c.patternEpochs(rows, batch))
	check.Default(&t.Shuffle, true)
	check.Default(&t.Loss, train.Squared)
	check.Default(&t.Rule, train.Gradient)
	check.Default(&t.Patience, 0)
	check.Default(&t.TargetError, 0)
	check.Default(&t.Dropout, 0)
	check.Default(&t.InputL1, 0)
	check.Default(&t.InputNoise, 0)

	rate, gateRate := c.defaultRates(p, batch)
	check.Default(&t.LearningRate, rate)
	if c.Modular != nil {
		check.Default(&c.Modular.GateRate, gateRate)
	}
}

func (c *Config) patternEpochs(rows, batch int) int {
	epochs := textbookEpochs
	if c.Modular != nil {
		// Tiny sets and mini-batches take few steps in an epoch, and need more epochs.
		epochs = min(max(modularEpochs, 60*modularEpochs*min(batch, 4)/rows), textbookEpochs)
	}
	return min(epochs, max(patternBudget/rows, 20))
}

// defaultRates returns the learning rates of the network and of its gate, if it has one.
func (c *Config) defaultRates(p *problem.Problem, batch int) (rate, gate float64) {
	t := c.Training
	if *t.Optimizer == train.Adam {
		if rate = adamRate; p.Tabular() {
			rate = tableRate
		}
		return rate, or(t.LearningRate, rate)
	}
	output, power := c.outputs()[0], c.power(p)
	// A hidden node's squared output is about a half, and the layer above steps by their sum.
	widest := max(power, 1+float64(slices.Max(append(c.hidden(), 0)))/2)
	inertia := 1 - *t.Momentum
	if c.Modular != nil {
		rate, _ = mixture.Rates(output, widest, batch)
		_, gate = mixture.Rates(output, power, batch)
		return round(rate * inertia), round(gate * inertia)
	}
	// A sigmoid's slope, at most a quarter, damps the squared error's gradient twice over.
	gain := 0.2
	if output == nn.Sigmoid && *t.Loss == train.Squared {
		gain = 3.2
	} else if *t.Loss == train.CrossEntropy {
		gain = 0.8
	}
	return round(min(textbookRate, gain*float64(min(batch, 4))*inertia/widest)), 0
}

// round keeps three digits, so that a resolved spec is easy to read.
func round(rate float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(rate, 'g', 3, 64), 64)
	return rounded
}

func beta2(p *problem.Problem) float64 {
	if p.Tabular() {
		return tableBeta2
	}
	return adamBeta2
}
