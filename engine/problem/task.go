package problem

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/problem/internal/layout"
)

const (
	// wholeClasses is the most whole numbers that are classes unless they look like counts.
	wholeClasses = 10
	// wholeCodes is the most that are classes if they look like codes.
	wholeCodes = 200
)

func (p *Problem) inferTask(o *Options, targets []*dataset.Column) Task {
	target := targets[0]
	switch {
	case len(targets) > 1 && !slices.ContainsFunc(targets, func(c *dataset.Column) bool { return !yesOrNo(c) }):
		return Multilabel
	case len(targets) > 1:
		return Regression
	case target.Type == dataset.Category:
		return Classification
	case target.Type != dataset.Number:
		return Regression
	}
	values, counts := wholeValues(target)
	unordered := func() bool { return p.unordered(o, target, values) }
	switch {
	case values == nil, len(values) > wholeClasses && !likeCodes(target.Name, values, counts, unordered):
		return Regression
	case slices.Equal(values, []float64{0, 1}): // too plain a case to warn of
		return Classification
	case likeCounts(values, counts) && !layout.NamedAsCode(target.Name) && !unordered():
		p.warnf(`target %q looks like a count, so it is taken as a number; set data.task to "classification" if its values are classes`, target.Name)
		return Regression
	}
	p.warnf(`target %q holds only %d whole numbers, so they are taken as classes; set data.task to "regression" if they are amounts`, target.Name, len(values))
	return Classification
}

// wholeValues returns the values of c in rising order, and how often each
// occurs; or nil, unless they are a few whole numbers.
func wholeValues(c *dataset.Column) (values []float64, counts []int) {
	seen := map[float64]int{}
	for _, v := range c.Values {
		number := float64(v) + c.Offset
		if math.IsNaN(number) {
			continue
		}
		if seen[number]++; number != math.Trunc(number) || len(seen) > wholeCodes {
			return nil, nil
		}
	}
	values = slices.Sorted(maps.Keys(seen))
	for _, v := range values {
		counts = append(counts, seen[v])
	}
	return values, counts
}

// likeCounts reports whether values rise from 0, 1, 2 into a tail that thins out.
func likeCounts(values []float64, counts []int) bool {
	const fewest, thinning = 5, 5
	mode := slices.Index(counts, slices.Max(counts))
	if len(values) < fewest || !slices.Equal(values[:3], []float64{0, 1, 2}) || mode > len(values)/2 || thinning*counts[len(counts)-1] > counts[mode] {
		return false
	}
	// Zeros may be a mode of their own. Past them, a rise after a fall must be within chance.
	peak := 1 + slices.Index(counts[1:], slices.Max(counts[1:]))
	for i := 2; i < len(counts); i++ {
		rise := float64(counts[i] - counts[i-1])
		if i <= peak {
			rise = -rise
		}
		if rise > 3*math.Sqrt(float64(counts[i]+counts[i-1])) {
			return false
		}
	}
	return true
}

// likeCodes reports whether values each recur, and have the name or the shape
// of codes: they lie within a factor of two, at uneven steps or in no order.
func likeCodes(name string, values []float64, counts []int, unordered func() bool) bool {
	const recurring, leastCode, sparse = 5, 100, 4
	if slices.Sorted(slices.Values(counts))[len(counts)/2] < recurring {
		return false
	}
	low, high := values[0], values[len(values)-1]
	var step float64 // the greatest common divisor of the steps
	for _, v := range values {
		for rest := v - low; rest != 0; {
			step, rest = rest, math.Mod(step, rest)
		}
	}
	return layout.NamedAsCode(name) || low >= leastCode && high < 2*low && ((high-low)/step > sparse*float64(len(values)) || unordered())
}

// unordered reports whether the inputs tell the target's values apart in a way
// that has little to do with their order. It is a test for lack of fit: of the
// mean inputs at each value, against a straight line through them.
func (p *Problem) unordered(o *Options, target *dataset.Column, values []float64) bool {
	const (
		mostValues = 1 << 21
		curved     = 0.4 // the share of the differences between the means that the line misses
	)
	columns := p.candidates(o)
	rows := dataset.Sample(dataset.KnownRows(target.Values), min(sampleRows, 100+mostValues/(1+len(columns))))
	inputs := dataset.Fit(columns, dataset.Robust, rows)
	encoder := dataset.NewEncoder(inputs)
	if len(inputs) == 0 || encoder.Bind(p.table) != nil {
		return false
	}
	width := dataset.Width(inputs)
	x := make([]float32, width)
	counts, sums, squares := make([]float64, len(values)), make([]float64, width*len(values)), make([]float64, width)
	for i, row := range rows {
		place, _ := slices.BinarySearch(values, float64(target.Values[row])+target.Offset)
		counts[place]++
		encoder.Encode(rows[i:i+1], x)
		for j, v := range x {
			sums[j*len(values)+place] += float64(v)
			squares[j] += float64(v) * float64(v)
		}
	}
	// Over the inputs, in units of each one's variance, and less what chance gives.
	var between, missed float64
	n, k := float64(len(rows)), float64(len(values))
	for j := range width {
		var sum, means, ranks, rankSquares, products float64
		for place, s := range sums[j*len(values):][:len(values)] {
			rank := float64(place)
			sum, means = sum+s, means+s*s/max(counts[place], 1)
			ranks, rankSquares, products = ranks+counts[place]*rank, rankSquares+counts[place]*rank*rank, products+s*rank
		}
		if variance := (squares[j] - sum*sum/n) / n; variance > 0 {
			covariance := products - ranks*sum/n
			all, line := means-sum*sum/n, covariance*covariance/(rankSquares-ranks*ranks/n)
			between, missed = between+all/variance-(k-1), missed+(all-line)/variance-(k-2)
		}
	}
	return missed > curved*between && missed > 5*math.Sqrt(2*k*float64(width))
}

// yesOrNo reports whether c holds two labels, or zeros and ones.
func yesOrNo(c *dataset.Column) bool {
	if c.Type == dataset.Category {
		return len(c.Categories) == 2
	}
	values, _ := wholeValues(c)
	return slices.Equal(values, []float64{0, 1})
}

// noAndYes returns the two labels of target. Yes is the one spelt so, or else the rarer.
func (p *Problem) noAndYes(target *dataset.Column) []string {
	yes := slices.IndexFunc(target.Categories, func(label string) bool {
		return slices.Contains([]string{"1", "1.0", "yes", "y", "true", "t"}, strings.ToLower(label))
	})
	if yes < 0 {
		yes = p.rarer(target)
	}
	return []string{target.Categories[1-yes], target.Categories[yes]}
}

// rarer returns the class of two that has fewer training rows; the second, if they tie.
func (p *Problem) rarer(target *dataset.Column) int {
	if counts := countClasses(target, p.Train); counts[0] < counts[1] {
		return 0
	}
	return 1
}

func countClasses(target *dataset.Column, rows []int32) []int {
	counts := make([]int, len(target.Categories))
	for _, row := range rows {
		counts[int(target.Values[row])]++
	}
	return counts
}
