package dataset

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

const (
	// MaxLevels is how many of a column's commonest categories get a feature.
	MaxLevels = 256
	rankKnots = 16
)

// Fit chooses the features of each column from the given rows alone. A column
// that is the same in all of them gets no input.
func Fit(columns []*Column, e Encoding, rows []int32) []Input {
	inputs := make([]Input, 0, len(columns))
	var values spread
	for _, column := range columns {
		in := Input{Name: column.Name, Type: column.Type, Format: column.Format}
		var missing int
		if column.Type == Category {
			missing = in.fitCategories(column, rows)
		} else {
			values.measure(column.Values, rows)
			missing = len(rows) - values.count
			in.fitNumbers(column, e, &values)
		}
		if missing > 0 && missing < len(rows) {
			in.Features = append(in.Features, Feature{Kind: IsMissing})
		}
		if in.Width() > 0 {
			inputs = append(inputs, in)
		}
	}
	return inputs
}

func (in *Input) fitCategories(column *Column, rows []int32) (missing int) {
	counts := make([]int, len(column.Categories))
	for _, row := range rows {
		if v := column.Values[row]; isGap(v) {
			missing++
		} else {
			counts[int(v)]++
		}
	}
	var seen []int
	for level, count := range counts {
		if count > 0 && count < len(rows) {
			seen = append(seen, level)
		}
	}
	if len(seen) > MaxLevels {
		slices.SortStableFunc(seen, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
		seen = seen[:MaxLevels]
		slices.Sort(seen)
	}
	for i, level := range seen {
		in.Categories = append(in.Categories, column.Categories[level])
		in.Features = append(in.Features, Feature{Kind: Equals, Index: i})
	}
	return missing
}

func (in *Input) fitNumbers(column *Column, e Encoding, s *spread) {
	if s.count == 0 {
		return
	}
	in.Fill = s.quantile(0.5)
	if column.Type == Date {
		in.Origin = column.Origin
	} else {
		in.Encoding, in.Offset = e, column.Offset
	}
	switch {
	case s.low == s.high:
	case column.Type == Date:
		in.Features = append([]Feature{s.robust()}, s.cycles()...)
	case e == Standard:
		in.Features = []Feature{s.standard()}
	case s.twoValued || e == Robust || e == Cuts:
		in.Features = []Feature{s.robust()}
	case e == Rank:
		in.Features = []Feature{s.rank()}
	default:
		in.Features = append([]Feature{s.robust()}, s.ramps(e.Bins())...)
	}
}

// scaled returns a feature of (x-center)/width.
func scaled(kind FeatureKind, center, width float64) Feature {
	return Feature{Kind: kind, Center: float32(center), Scale: float32(min(1/width, math.MaxFloat32))}
}

// standard divides by the deviation, or by more if a fitted value would pass the limit.
func (s *spread) standard() Feature {
	reach := max(float64(s.high)-s.mean, s.mean-float64(s.low))
	return scaled(Linear, s.mean, max(s.deviation, reach/linearLimit))
}

func (s *spread) robust() Feature {
	width := float64(s.quantile(0.75) - s.quantile(0.25))
	if width == 0 {
		width = float64(s.high - s.low)
	}
	return scaled(Smooth, float64(s.quantile(0.5)), width)
}

// edges returns the distinct values among the quantiles that cut s into bins.
func (s *spread) edges(bins int) []float32 {
	edges := []float32{s.low}
	for i := 1; i < bins; i++ {
		edges = append(edges, s.quantile(float64(i)/float64(bins)))
	}
	return slices.Compact(append(edges, s.high))
}

func (s *spread) ramps(bins int) []Feature {
	edges := s.edges(bins)
	ramps := make([]Feature, len(edges)-1)
	for i := range ramps {
		low, high := float64(edges[i]), float64(edges[i+1])
		ramps[i] = scaled(Ramp, (low+high)/2, (high-low)/(2*rampLimit))
	}
	return ramps
}

// rank maps each knot to its middle rank, on a scale where evenly spread ranks have variance 1.
func (s *spread) rank() Feature {
	f := Feature{Kind: Curve, Knots: s.edges(rankKnots - 1)}
	for _, knot := range f.Knots {
		below, _ := slices.BinarySearch(s.sample, knot)
		upTo := sort.Search(len(s.sample), func(i int) bool { return s.sample[i] > knot })
		share := float64(below+upTo) / float64(2*len(s.sample))
		f.Levels = append(f.Levels, float32((share-0.5)*math.Sqrt(12)))
	}
	return f
}

// cycles returns a sine and a cosine for each of the day, week and year that
// the dates go round often enough, at more than one phase, to learn from.
func (s *spread) cycles() []Feature {
	const minTurns = 1.5
	var waves []Feature
	center := float64(s.quantile(0.5))
	for _, days := range []float64{1, 7, 365.2425} {
		offPhase := func(x float32) bool { return math.Abs(math.Remainder((float64(x)-center)/days, 1)) > 0.05 }
		if float64(s.high-s.low) >= minTurns*days && slices.ContainsFunc(s.sample, offPhase) {
			waves = append(waves, scaled(Wave, center, days), scaled(Wave, center-days/4, days))
		}
	}
	return waves
}
