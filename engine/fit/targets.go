package fit

import (
	"math"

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

func classifyTargets(p *problem.Problem) targetKind {
	if p.Classes() > 0 {
		return oneHot
	}
	if p.Multilabel() {
		return zeroOrOne
	}
	if p.Tabular() {
		return anyNumbers
	}
	const rounding = 0.02 // by which shares may miss a sum of 1
	data := p.Patterns(nil, p.Train)
	binary, normal := true, data.Outputs > 1
	for row := range data.Len() {
		var sum float64
		for _, d := range data.Target(row) {
			if d < 0 || d > 1 {
				return anyNumbers
			}
			binary = binary && (d == 0 || d == 1)
			sum += float64(d)
		}
		normal = normal && math.Abs(sum-1) < rounding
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
