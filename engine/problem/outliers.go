package problem

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset"
)

// What it takes for a value to be an outlier.
const (
	outlierShare = 0.02 // of the rows at most; more are a mode of the target
	outlierGap   = 10   // times as far from the median as the furthest ordinary value
	outlierTails = 8    // mean steps of the tail, on a logarithmic scale; by chance, once in 3,000 tables
	fewestInTail = 10
)

// dropOutliers returns rows without those whose target is taken for a mistake, and says so.
func (p *Problem) dropOutliers(o *Options, target *dataset.Column, rows []int32) []int32 {
	suspects := outliers(target.Values, rows)
	if len(suspects) == 0 || slices.ContainsFunc(p.candidates(o), func(c *dataset.Column) bool { return explains(c, suspects, rows) }) {
		return rows
	}
	const mostNamed = 5
	var named []string
	for _, row := range suspects[:min(len(suspects), mostNamed)] {
		named = append(named, fmt.Sprintf("%.7g in row %d (line %d, under one line of header)", float64(target.Values[row])+target.Offset, row+1, row+2))
	}
	if len(suspects) > mostNamed {
		named = append(named, fmt.Sprintf("and %d more", len(suspects)-mostNamed))
	}
	p.warnf(`target %q has values so far from all others that they are left out as mistakes: %s; set data.outliers to "keep" if they are real`,
		target.Name, strings.Join(named, ", "))
	return slices.DeleteFunc(rows, func(row int32) bool { _, found := slices.BinarySearch(suspects, row); return found })
}

// outliers returns, in order, the few rows that lie beyond a gap which the tail of
// the other values cannot account for. The tail's weight is Hill's estimate
// (Annals of Statistics 3, 1975), so that a heavy one, as of incomes, has no outliers.
func outliers(values []float32, rows []int32) []int32 {
	var sample []float32
	for _, row := range dataset.Sample(rows, sampleRows) {
		if !math.IsNaN(float64(values[row])) {
			sample = append(sample, values[row])
		}
	}
	if len(sample) == 0 {
		return nil
	}
	slices.Sort(sample)
	median := float64(sample[len(sample)/2])
	distance := func(row int32) float64 { return math.Abs(float64(values[row]) - median) }
	// Only the outer tenth on each side needs sorting.
	low, high := sample[len(sample)/10], sample[len(sample)-1-len(sample)/10]
	var far []int32
	for _, row := range rows {
		if v := values[row]; (v <= low || v >= high || len(rows) < 10*fewestInTail) && distance(row) > 0 {
			far = append(far, row)
		}
	}
	slices.SortFunc(far, func(a, b int32) int { return cmp.Compare(distance(b), distance(a)) })
	for count := min(max(int(outlierShare*float64(len(rows))), 1), len(far)-fewestInTail); count > 0; count-- {
		gap := math.Log(distance(far[count-1]) / distance(far[count]))
		if gap < math.Log(outlierGap) {
			continue
		}
		tail := far[count:][:min(max(len(rows)/10, fewestInTail), len(far)-count)]
		var weight float64
		for _, row := range tail {
			weight += math.Log(distance(row)/distance(tail[len(tail)-1])) / float64(len(tail)-1)
		}
		if gap > outlierTails*weight {
			return slices.Sorted(slices.Values(far[:count]))
		}
	}
	return nil
}

// explains reports whether an input sets the suspects apart too, so that their targets may well be real.
func explains(c *dataset.Column, suspects, rows []int32) bool {
	if c.Type != dataset.Category {
		if also := outliers(c.Values, rows); !slices.ContainsFunc(suspects, func(row int32) bool { return !slices.Contains(also, row) }) {
			return true
		}
	}
	const fewest = 3 // fewer are neighbours in some column by chance
	low, high := c.Values[suspects[0]], c.Values[suspects[0]]
	for _, row := range suspects {
		low, high = min(low, c.Values[row]), max(high, c.Values[row])
	}
	var within int
	for _, row := range rows {
		if c.Values[row] >= low && c.Values[row] <= high {
			within++
		}
	}
	return len(suspects) >= fewest && within > 0 && within <= 2*len(suspects)
}
