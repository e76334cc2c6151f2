package layout

import (
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/random"
)

// mostPairs bounds the pairs of rows that a likeness is measured on.
const mostPairs = 2048

// A triple is a row, one that may be tied to it, and one drawn by chance.
type triple struct{ row, mate, stranger int32 }

// triples draws from the rows that have a mate, which is -1 for those that do
// not. With stratified, a stranger has about the mate's target, so that what
// rows share through their target alone does not count.
func (t *Table) triples(mates []int32, stratified bool) []triple {
	var mated []int32
	for i, mate := range mates {
		if mate >= 0 {
			mated = append(mated, int32(i))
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
	for _, i := range dataset.Sample(mated, mostPairs) {
		pool := strata[t.Strata[mates[i]]]
		if pool == nil {
			pool = t.Rows
		}
		triples = append(triples, triple{t.Rows[i], mates[i], pool[rng.IntN(len(pool))]})
	}
	return triples
}

// A likeness counts how often a row's cell is nearer to its mate's than to a
// stranger's, and how often further. Being a sign test, it needs no scale.
type likeness struct{ nearer, further float64 }

func measure(c *dataset.Column, triples []triple) (l likeness) {
	distance := func(a, b int32) float64 {
		d := math.Abs(float64(c.Values[a] - c.Values[b]))
		if c.Holds == dataset.Category {
			return min(d, 1)
		}
		return d
	}
	for _, t := range triples {
		if mate, stranger := distance(t.row, t.mate), distance(t.row, t.stranger); mate < stranger {
			l.nearer++
		} else if mate > stranger {
			l.further++
		}
	}
	return l
}

// above reports whether Goodman and Kruskal's gamma, which is 0 by chance and
// 1 at most, passes a threshold, and lies four standard errors from chance.
func (l likeness) above(threshold float64) bool {
	lead, untied := l.nearer-l.further, l.nearer+l.further
	return lead > threshold*untied && lead > 4*math.Sqrt(untied)
}
