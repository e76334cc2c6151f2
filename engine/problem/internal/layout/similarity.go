package layout

import (
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/random"
)

// mostPairs bounds the pairs of rows that a similarity is measured on.
const mostPairs = 2048

// A triple is a row, a partner that may depend on it, and a random control.
type triple struct{ row, partner, control int32 }

// triples draws from the rows that have a partner, which is -1 for those that do
// not. With stratified, a control has about the partner's target, so that what
// rows share through their target alone does not count.
func (t *Table) triples(partners []int32, stratified bool) []triple {
	var paired []int32
	for i, partner := range partners {
		if partner >= 0 {
			paired = append(paired, int32(i))
		}
	}
	strata := map[int32][]int32{}
	if stratified {
		for _, row := range dataset.Sample(t.Rows, 16*mostPairs) {
			strata[t.Strata[row]] = append(strata[t.Strata[row]], row)
		}
	}
	rng := random.New(0)
	var triples []triple
	for _, i := range dataset.Sample(paired, mostPairs) {
		pool := strata[t.Strata[partners[i]]]
		if pool == nil {
			pool = t.Rows
		}
		triples = append(triples, triple{t.Rows[i], partners[i], pool[rng.IntN(len(pool))]})
	}
	return triples
}

// A similarity counts how often a row's cell is nearer to its partner's than to the
// control's, and how often further. Being a sign test, it needs no scale.
type similarity struct{ nearer, further float64 }

func measure(c *dataset.Column, triples []triple) (l similarity) {
	distance := func(a, b int32) float64 {
		d := math.Abs(float64(c.Values[a] - c.Values[b]))
		if c.Holds == dataset.Category {
			return min(d, 1)
		}
		return d
	}
	for _, t := range triples {
		if partner, control := distance(t.row, t.partner), distance(t.row, t.control); partner < control {
			l.nearer++
		} else if partner > control {
			l.further++
		}
	}
	return l
}

// above reports whether Goodman and Kruskal's gamma, which is 0 by chance and
// 1 at most, passes a threshold, and lies four standard errors from chance.
func (l similarity) above(threshold float64) bool {
	lead, untied := l.nearer-l.further, l.nearer+l.further
	return lead > threshold*untied && lead > 4*math.Sqrt(untied)
}
