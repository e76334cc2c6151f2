package teacher

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/indices"
)

const (
	fewLevels    = 8  // a category with no more needs no statistics of its own
	mostPaired   = 9  // categories, those with the most levels, whose pairs get statistics
	leastPairs   = 64 // combinations of levels, below which a learner finds a pair's effect by itself
	priorRows    = 5  // of the overall mean, that a level's mean is smoothed with
	crossParts   = 10
	mostAveraged = 3 // targets
)

// TargetStatistics gives a learner, for each category with many levels and for pairs
// of categories, how often the row's level occurs and its mean target (Micci-Barreca,
// 2001). A training row gets the figures of the other nine tenths, since its own target would leak.
type TargetStatistics struct {
	Learner
	// Replace leaves out the categories that have statistics of their own.
	Replace bool
}

// keys returns the columns, or pairs of them, that get statistics. A single column is paired with itself.
func (t TargetStatistics) keys(columns []dataset.Column) (keys [][2]int) {
	levels := make([]float64, len(columns))
	for i := range columns {
		if columns[i].Type == dataset.Category {
			levels[i] = float64(len(columns[i].Categories))
		}
	}
	order := indices.Falling(levels)
	for rank, a := range order {
		if levels[a] > fewLevels {
			keys = append(keys, [2]int{a, a})
		}
		for _, b := range order[:rank] {
			if rank < mostPaired && levels[a]*levels[b] >= leastPairs {
				keys = append(keys, [2]int{a, b})
			}
		}
	}
	return keys
}

// Columns returns how many columns t adds to s.
func (t TargetStatistics) Columns(s *problem.Sample) int {
	return len(t.keys(s.Table.Columns)) * (1 + len(averaged(s)))
}

// averaged returns the targets whose means are taken.
func averaged(s *problem.Sample) []int {
	if s.Output == nn.Softmax && s.Width == 2 {
		return []int{1}
	}
	return indices.UpTo(min(s.Width, mostAveraged))
}

// Start implements [Learner].
func (t TargetStatistics) Start(ctx context.Context, k *kernel.Set, rng *rand.Rand, train, query *problem.Sample) (Fit, error) {
	keys := t.keys(train.Table.Columns)
	if len(keys) == 0 {
		return t.Learner.Start(ctx, k, rng, train, query)
	}
	// Both samples become stretches of one table.
	table := &dataset.Table{Rows: train.Len() + query.Len()}
	for i, column := range train.Table.Columns {
		cells := make([]float32, 0, table.Rows)
		for _, s := range []*problem.Sample{train, query} {
			for _, row := range s.Rows {
				cells = append(cells, s.Table.Columns[i].Values[row])
			}
		}
		column.Values = cells
		table.Columns = append(table.Columns, column)
	}
	parts := make([]int, train.Len())
	for i, at := range rng.Perm(len(parts)) {
		parts[at] = i % crossParts
	}
	var added []dataset.Column
	mean := train.Mean()
	for _, key := range keys {
		groups, count := group(table.Columns[key[0]].Values, table.Columns[key[1]].Values, train.Len())
		rows := crossSums(groups, count, parts, train.Weight)
		for _, target := range averaged(train) {
			means := crossSums(groups, count, parts, func(i int) float32 { return train.Weight(i) * (train.Target(i)[target] - mean[target]) })
			for i := range means {
				means[i] /= rows[i] + priorRows
			}
			added = append(added, statistic(len(added), means))
		}
		for i, n := range rows {
			rows[i] = float32(math.Sqrt(math.Sqrt(float64(max(n, 0))))) // nearly a logarithm, and far quicker
		}
		added = append(added, statistic(len(added), rows))
	}
	if t.Replace {
		table.Columns = slices.DeleteFunc(table.Columns, func(c dataset.Column) bool {
			return c.Type == dataset.Category && len(c.Categories) > fewLevels
		})
	}
	table.Columns = append(table.Columns, added...)

	all, before, after := indices.UpTo(int32(table.Rows)), *train, *query
	before.Table, before.Rows = table, all[:train.Len()]
	after.Table, after.Rows = table, all[train.Len():]
	fit, err := t.Learner.Start(ctx, k, rng, &before, &after)
	return statisticsFit{prepared{fit, cost.Encoding(table.Rows, len(added))}}, err
}

type statisticsFit struct{ prepared }

func (f statisticsFit) Model() (*model.Model, int) {
	_, parameters := f.Fit.Model()
	return nil, parameters
}

// statistic returns a column of numbers, under a name that no file can have.
func statistic(index int, values []float32) dataset.Column {
	return dataset.Column{Name: fmt.Sprint(statisticPrefix, index), Type: dataset.Number, Holds: dataset.Number, Values: values}
}

const statisticPrefix = "\x00"

// IsStatistic reports whether a column is one that [TargetStatistics] added.
func IsStatistic(c *dataset.Column) bool { return strings.HasPrefix(c.Name, statisticPrefix) }

// group numbers the distinct pairs of cells among the first rows from 1, and counts the numbers. Any other pair is 0.
func group(a, b []float32, training int) (groups []int32, count int) {
	groups = make([]int32, len(a))
	known := map[uint64]int32{}
	for i := range a {
		pair := uint64(math.Float32bits(a[i]))<<32 | uint64(math.Float32bits(b[i]))
		if groups[i] = known[pair]; groups[i] == 0 && i < training {
			groups[i] = int32(len(known) + 1)
			known[pair] = groups[i]
		}
	}
	return groups, len(known) + 1
}

// crossSums returns for each row the sum of value over the training rows of its group, less those in its own part.
func crossSums(groups []int32, count int, parts []int, value func(row int) float32) []float32 {
	totals, byPart := make([]float32, count), make([]float32, count*crossParts)
	for i, part := range parts {
		v := value(i)
		totals[groups[i]] += v
		byPart[int(groups[i])*crossParts+part] += v
	}
	sums := make([]float32, len(groups))
	for i, g := range groups {
		if sums[i] = totals[g]; i < len(parts) {
			sums[i] -= byPart[int(g)*crossParts+parts[i]]
		}
	}
	return sums
}
