package tree

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/indices"
)

// bins is how many values a byte tells apart.
const bins = 256

// binColumns returns each column's bins for the rows of train and then of query. Bin 0 is for missing cells.
func binColumns(train, query *problem.Sample) [][]uint8 {
	columns := make([][]uint8, len(train.Table.Columns))
	for i := range columns {
		column := &train.Table.Columns[i]
		var appendBins func(dst []uint8, cells []float32, rows []int32) []uint8
		if column.Type == dataset.Category {
			appendBins = categoryBins(train, column).appendBins
		} else {
			appendBins = numberBins(column.Values, train.Rows).appendBins
		}
		columns[i] = appendBins(make([]uint8, 0, train.Len()+query.Len()), column.Values, train.Rows)
		columns[i] = appendBins(columns[i], query.Table.Columns[i].Values, query.Rows)
	}
	return columns
}

// edges are the least value of each bin. Their number is a power of two.
type edges []float32

func numberBins(cells []float32, rows []int32) edges {
	e := edges(dataset.Knots(cells, rows, bins-1))
	for i := len(e) - 1; i > 0; i-- {
		if middle := e[i-1]/2 + e[i]/2; middle > e[i-1] {
			e[i] = middle
		}
	}
	for len(e) == 0 || len(e)&(len(e)-1) != 0 {
		e = append(e, float32(math.NaN())) // which no value reaches
	}
	return e
}

func (e edges) appendBins(dst []uint8, cells []float32, rows []int32) []uint8 {
	for _, row := range rows {
		x, bin := cells[row], 0
		for step := len(e) / 2; step > 0; step /= 2 {
			bin += step & -toInt(x >= e[bin+step])
		}
		dst = append(dst, uint8((bin+1)&-toInt(!math.IsNaN(float64(x)))))
	}
	return dst
}

// ranks is the bin of each category.
type ranks []uint8

// categoryBins orders categories by their mean target, which holds the best
// split for one target (Fisher, 1958). Of several targets it takes the one with the highest mean.
func categoryBins(train *problem.Sample, column *dataset.Column) ranks {
	const priorRows = 5
	mean := train.Mean()
	target := slices.Index(mean, slices.Max(mean))
	sums, weights := make([]float64, len(column.Categories)), make([]float64, len(column.Categories))
	for i, row := range train.Rows {
		if level := column.Values[row]; level >= 0 {
			sums[int(level)] += float64(train.Weight(i) * (train.Target(i)[target] - mean[target]))
			weights[int(level)] += float64(train.Weight(i))
		}
	}
	for level := range sums {
		sums[level] /= weights[level] + priorRows
	}
	r := make(ranks, len(sums))
	for rank, level := range indices.Falling(sums) {
		r[level] = uint8(1 + rank*min(len(r), bins-1)/len(r))
	}
	return r
}

func (r ranks) appendBins(dst []uint8, cells []float32, rows []int32) []uint8 {
	for _, row := range rows {
		var bin uint8
		if level := cells[row]; level >= 0 {
			bin = r[int(level)]
		}
		dst = append(dst, bin)
	}
	return dst
}
