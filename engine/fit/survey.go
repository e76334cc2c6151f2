package fit

import (
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/problem"
)

// sampleRows bounds the rows that defaults and a seeded gate are worked out from.
const sampleRows = 1024

// A targetKind is the narrowest description that fits every row of targets.
type targetKind int

const (
	oneHot        targetKind = iota // a single 1 among zeros
	distributions                   // shares that sum to 1
	zeroOrOne                       // zeros and ones
	unitRange                       // from 0 to 1
	anyNumbers
)

func survey(p *problem.Problem) targetKind {
	if p.Classes() > 0 {
		return oneHot
	}
	if p.Tabular() {
		return anyNumbers
	}
	data := p.Patterns(nil, p.Train)
	binary, normal := true, data.Outputs > 1
	for row := range data.Len() {
		var sum float64
		for _, d := range data.Target(row) {
			if d < 0 || d > 1 {
				return anyNumbers
			}
			binary, sum = binary && (d == 0 || d == 1), sum+float64(d)
		}
		normal = normal && math.Abs(sum-1) < 0.02
	}
	switch {
	case binary && normal:
		return oneHot
	case normal:
		return distributions
	case binary:
		return zeroOrOne
	}
	return unitRange
}

// power returns the mean of 1+|x|² over the network's inputs: how far a step of
// gradient descent at rate 1 moves a first-layer node, for each unit of its error.
func (c *Config) power(p *problem.Problem) float64 {
	rows := dataset.Sample(p.Train, sampleRows)
	data := p.Patterns(c.encode(p, rows), rows)
	var sum float64
	for row := range data.Len() {
		for _, x := range data.Input(row) {
			sum += float64(x) * float64(x)
		}
	}
	return 1 + sum/float64(data.Len())
}
