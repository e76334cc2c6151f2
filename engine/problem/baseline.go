package problem

import (
	"slices"

	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/model"
)

// targetsOf returns the encoded targets of rows, with no predictions.
func (p *Problem) targetsOf(rows []int32) metric.Sample {
	s := metric.Sample{Width: p.OutputWidth(), Targets: make([]float32, len(rows)*p.OutputWidth()), Weights: p.targets.WeightsOf(rows)}
	p.targets.Encode(rows, s.Targets)
	return s
}

// constantSample returns the targets of rows, with the same prediction for each.
func (p *Problem) constantSample(constant []float32, rows []int32) metric.Sample {
	s := p.targetsOf(rows)
	s.Predictions = slices.Repeat(constant, len(rows))
	return s
}

const baselineChunk = 256

// meanTarget returns the best outputs that ignore the inputs: the mean, or each class's share.
func (p *Problem) meanTarget(rows []int32) []float32 {
	sums := make([]float64, p.OutputWidth())
	var total float64
	for some := range slices.Chunk(rows, baselineChunk) {
		s := p.targetsOf(some)
		total += s.TotalWeight()
		for i, y := range s.Targets {
			sums[i%s.Width] += s.Weight(i/s.Width) * float64(y)
		}
	}
	mean := make([]float32, len(sums))
	for j, sum := range sums {
		mean[j] = float32(sum / total)
	}
	return mean
}

// scoreBaseline scores a constant on some rows. On a logarithmic scale, smearing turns it into the arithmetic mean.
func (p *Problem) scoreBaseline(constant []float32, learnt, scored []int32) (*model.Score, error) {
	outputs := slices.Clone(p.Outputs)
	if outputs[0].Threshold = 0; p.logarithmic() {
		outputs = smeared(outputs, p.constantSample(constant, learnt))
	}
	tally := model.NewTally(outputs, len(constant))
	tally.Expect(len(scored))
	for some := range slices.Chunk(scored, baselineChunk) {
		s := p.constantSample(constant, some)
		tally.Add(s.Predictions, s.Targets, s.Weights)
	}
	return tally.Score()
}
