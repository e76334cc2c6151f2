package tree

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
)

// Relevance is measured by a few shallow trees on a few rows.
var relevance = Settings{Trees: 60, LearningRate: 0.15, Depth: 4, LeafRows: 5, L2: 1, RowShare: 0.6, ColumnShare: 0.4, Thresholds: 2}

// RelevanceRows is the most rows that [Relevance] reads.
const RelevanceRows = 4000

// Relevance returns the importance of each column of s: the gain of boosted trees' splits on it.
func Relevance(k *kernel.Set, rng *rand.Rand, s *problem.Sample) []float64 {
	e := New(k, rng, s.Subsample(RelevanceRows), s.Subset(nil), relevance)
	for range e.Trees {
		e.addTree()
	}
	return e.Gains
}

// RelevanceVisits estimates the work of [Relevance].
func RelevanceVisits(s *problem.Sample) int64 {
	return relevance.Visits(min(s.Len(), RelevanceRows), 0, len(s.Table.Columns), s.Width)
}

// Neighbours grows so many trees of a forest on s. For each it returns, by position,
// the nearest other row of the same leaf. One tree in three splits by the targets, and so joins
// rows that are alike where it matters. The others join rows that are alike everywhere.
func Neighbours(k *kernel.Set, rng *rand.Rand, s *problem.Sample, trees, leafRows int) [][]int32 {
	all := make([][]int32, trees)
	e := New(k, rng, s, s.Subset(nil), Settings{Depth: 64, LeafRows: leafRows, RowShare: 1, ColumnShare: 1, Thresholds: 2})
	e.ColumnShare = min(4/math.Sqrt(float64(len(e.columns))), 1)
	e.differentiate()
	const comparedCells = 600 // for each row and tree
	distance, tried := e.distance(), max(comparedCells/len(e.columns), 2)
	for tree := range all {
		all[tree] = make([]int32, s.Len())
		e.leaf = func(leaf, _ []int32, _ kernel.Stat) {
			for i, row := range leaf {
				all[tree][row] = row
				nearest := float32(math.Inf(1))
				for step := 1; step <= min(tried, len(leaf)-1); step++ {
					other := leaf[(i+step)%len(leaf)]
					if d := distance(row, other); d > 0 && d < nearest {
						all[tree][row], nearest = other, d
					}
				}
			}
		}
		if tree%3 == 2 {
			e.project()
		} else {
			e.projectColumns()
		}
		e.growTree()
	}
	return all
}

// distance returns the function that gives Gower's distance between two training rows, on the ranks of their numbers.
func (e *Ensemble) distance() func(a, b int32) float32 {
	scales := make([]float32, len(e.columns)) // by place
	for place := range scales {
		if column := e.places[place]; e.train.Table.Columns[column].Type == dataset.Category {
			scales[place] = 1
		} else {
			scales[place] = 2 / (float32(slices.Max(e.columns[column])) + 1)
		}
	}
	return func(a, b int32) (sum float32) {
		x, y := e.byRow[int(a)*e.search.Stride:][:len(scales)], e.byRow[int(b)*e.search.Stride:][:len(scales)]
		for place, scale := range scales {
			apart := int32(x[place]) - int32(y[place])
			if d := scale * float32(max(apart, -apart)); d < 1 {
				sum += d
			} else {
				sum++
			}
		}
		return sum
	}
}

// projectColumns gives each row a random projection of its own cells to split on:
// of the rank of each number, and of a random value for each category.
func (e *Ensemble) projectColumns() {
	stats := e.search.Stats
	for row := range stats {
		stats[row] = kernel.Stat{Curvature: 1}
	}
	for i, column := range e.columns {
		var values [bins]float32
		count, slope := float64(slices.Max(column))+1, math.Sqrt(12)*e.rng.NormFloat64()
		for bin := range int(count) {
			if values[bin] = float32(slope * (float64(bin)/count - 0.5)); e.train.Table.Columns[i].Type == dataset.Category {
				values[bin] = float32(e.rng.NormFloat64())
			}
		}
		for row, bin := range column {
			stats[row].Gradient += values[bin]
		}
	}
}
