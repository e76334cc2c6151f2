// Package munge makes up rows like a table's own, for a teacher to label. Each is
// a real row with some cells taken from a partner (Buciluǎ, Caruana and Niculescu-Mizil, 2006).
package munge

import (
	"math"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/search/tree"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/indices"
)

const (
	nearShare   = 0.75 // of partners that are neighbours; the rest are any row
	nearCells   = 0.6  // the most of its cells that a neighbour gives
	farCells    = 0.3  // and that any other row gives
	between     = 0.3  // the share of rows whose numbers go only part of the way to the partner's
	leafRows    = 8
	forestTrees = 8
)

// Extend returns a sample without targets: the rows of s shuffled with so many synthetic
// ones, and then the other rows of s's table that are given. Neighbours are rows that share a leaf in a forest grown on s.
func Extend(k *kernel.Set, rng *rand.Rand, s *problem.Sample, count int, others []int32) *problem.Sample {
	var neighbours [][]int32
	if count > 0 {
		neighbours = tree.Neighbours(k, rng, s, min((count+s.Len()-1)/s.Len(), forestTrees), leafRows)
	}
	type pair struct {
		base, partner int32   // positions in s
		chance        uint32  // of taking a cell, out of 2³²
		along         float32 // how far a number moves towards the partner's
	}
	pairs := make([]pair, count, count+s.Len())
	order := rng.Perm(s.Len())
	for i := range pairs {
		base, partner, most := order[i%len(order)], rng.IntN(s.Len()), farCells
		if rng.Float64() < nearShare {
			partner, most = int(neighbours[i/len(order)%len(neighbours)][base]), nearCells
		}
		// Half a cell more, so that few rows of a narrow table stay as they were.
		chance := min(most*rng.Float64()+0.5/float64(len(s.Table.Columns)), 1)
		pairs[i] = pair{int32(base), int32(partner), uint32(chance * math.MaxUint32), 1}
		if rng.Float64() < between {
			pairs[i].along = rng.Float32()
		}
	}
	for row := range int32(s.Len()) {
		pairs = append(pairs, pair{base: row})
	}
	rng.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })

	extended := &problem.Sample{Table: &dataset.Table{Rows: s.Len() + count + len(others)}, Width: s.Width, Output: s.Output}
	extended.Rows = indices.UpTo(int32(extended.Table.Rows))
	source := rand.NewPCG(rng.Uint64(), 0)
	for _, column := range s.Table.Columns {
		cells, rest := indices.Pick(column.Values, 1, s.Rows), indices.Pick(column.Values, 1, others)
		continuous := column.Type != dataset.Category && len(dataset.Knots(column.Values, s.Rows, fewValues+1)) > fewValues
		column.Values = make([]float32, 0, extended.Len())
		for _, r := range pairs {
			cell := cells[r.base]
			if uint32(source.Uint64()) < r.chance {
				from := cell
				if cell = cells[r.partner]; continuous && r.along < 1 && !math.IsNaN(float64(from)) {
					cell = from*(1-r.along) + cell*r.along
				}
			}
			column.Values = append(column.Values, cell)
		}
		column.Values = append(column.Values, rest...)
		extended.Table.Columns = append(extended.Table.Columns, column)
	}
	if s.Weights != nil {
		extended.Weights = make([]float32, extended.Len())
		for i, r := range pairs {
			extended.Weights[i] = s.Weights[r.base]
		}
	}
	return extended
}

// A column with at most fewValues distinct numbers is discrete, and is not interpolated.
const fewValues = 12
