package fit

import (
	"slices"
	"strconv"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
)

// defaultRates returns the learning rates of the network and of its gate, if it has one.
func (c *Config) defaultRates(p *problem.Problem, batch int) (rate, gate float64) {
	t := c.Training
	switch adam := *t.Optimizer == train.Adam; {
	case adam && p.Tabular():
		rate = tableAdamRate
	case adam:
		return patternAdamRate, or(t.LearningRate, patternAdamRate)
	case p.Tabular():
		rate = min(tableSGDRate, 2/c.power(p)) * min(1, float64(batch)/16) * min(1, (1-*t.Momentum)/(1-momentum))
	default:
		return c.textbookRates(c.power(p), batch)
	}
	return rate, tableGateShare * or(t.LearningRate, rate)
}

// textbookRates returns rates at which gradient descent on raw patterns is stable.
func (c *Config) textbookRates(power float64, batch int) (rate, gate float64) {
	t, output := c.Training, c.outputs()[0]
	// A hidden node's squared output is about a half, and the layer above steps by their sum.
	widest := max(power, 1+float64(slices.Max(append([]int{0}, c.hidden()...)))/2)
	inertia := 1 - *t.Momentum
	if c.Modular != nil {
		rate, _ = mixture.Rates(output, widest, batch)
		_, gate = mixture.Rates(output, power, batch)
		return rate * inertia, gate * inertia
	}
	// A sigmoid's slope is at most a quarter. It damps the curvature of the
	// cross-entropy once, and that of the squared error twice.
	gain := 0.2
	if *t.Loss == train.CrossEntropy {
		gain *= 4
	} else if output == nn.Sigmoid {
		gain *= 16
	}
	return min(textbookRate, gain*float64(min(batch, 4))*inertia/widest), 0
}

// power returns the mean of 1+|x|² over the network's inputs: how far a step of
// gradient descent at rate 1 moves a first-layer node, for each unit of its error.
func (c *Config) power(p *problem.Problem) float64 {
	rows := dataset.Sample(p.Train, sampleRows)
	data := p.Patterns(c.Inputs(p, rows), rows)
	var sum float64
	for row := range data.Len() {
		for _, x := range data.Input(row) {
			sum += float64(x) * float64(x)
		}
	}
	return 1 + sum/float64(data.Len())
}

// Round keeps three digits, so that a resolved spec is easy to read.
func Round(rate float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(rate, 'g', 3, 64), 64)
	return rounded
}
