package dataset

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

const rankKnots = 16

// Learning says which features of a column are learned with the network.
type Learning struct {
	Curves, Knots int // of a number or a date
	OneHot        int // the most categories that get an equals feature each, in place of an embedding
	Width         int // of an embedding, at the most
	LeastRows     int // that a category needs for its own row of an embedding; a rarer one counts as unknown
	MostLevels    int // rows of an embedding, for the commonest categories; 0 for any number
}

// textbook is the encoding that learns nothing, until one-hot features would be too many to train.
var textbook = Learning{OneHot: 256, Width: 8, LeastRows: 2}

// Fit chooses the features of each column from the given rows alone. A column
// that is the same in all of them gets no input.
func Fit(columns []*Column, e Encoding, rows []int32) []Input {
	return FitLearned(columns, e, rows, func(int) Learning { return textbook })
}

// FitLearned is like [Fit], with the learned features that learning gives each column.
func FitLearned(columns []*Column, e Encoding, rows []int32, learning func(column int) Learning) []Input {
	inputs := make([]Input, 0, len(columns))
	var values spread
	for i, column := range columns {
		in := Input{Name: column.Name, Type: column.Type, Format: column.Format}
		var missing int
		if column.Type == Category {
			missing = in.fitCategories(column, rows, learning(i))
		} else {
			values.measure(column.Values, rows)
			missing = len(rows) - values.count
			in.fitNumbers(column, e, &values)
			in.Features = append(in.Features, values.curves(learning(i))...)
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

func (in *Input) fitCategories(column *Column, rows []int32, l Learning) (missing int) {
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
	if len(seen) <= l.OneHot {
		for i := range seen {
			in.Features = append(in.Features, Feature{Kind: Equals, Index: i})
		}
	} else {
		contrasts := max(len(seen)-1, 1)
		seen = commonest(seen, counts, l)
		for range min(l.Width, len(seen), contrasts) {
			in.Features = append(in.Features, Feature{Kind: Embedding, Levels: make([]float32, len(seen))})
		}
	}
	for _, level := range seen {
		in.Categories = append(in.Categories, column.Categories[level])
	}
	return missing
}

// commonest returns those of levels that get a row of an embedding, in order. One always does.
func commonest(levels, counts []int, l Learning) []int {
	slices.SortStableFunc(levels, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	kept := sort.Search(len(levels), func(i int) bool { return counts[levels[i]] < l.LeastRows })
	levels = levels[:max(min(kept, cmp.Or(l.MostLevels, kept)), 1)]
	slices.Sort(levels)
	return levels
}

// curves returns learned curves through knots at the quantiles (Gorishniy, Rubachev
// and Babenko, 2022). They start as cosines of rising frequency, which are uncorrelated.
func (s *spread) curves(l Learning) []Feature {
	const amplitude = 0.3
	if s.count == 0 || s.twoValued || l.Curves == 0 {
		return nil
	}
	knots := s.knots(l.Knots)
	curves := make([]Feature, min(l.Curves, len(knots)-1))
	for i := range curves {
		curves[i] = Feature{Kind: Curve, Knots: knots, Levels: make([]float32, len(knots)), Learned: true}
		for at := range knots {
			curves[i].Levels[at] = float32(amplitude * math.Cos(math.Pi*float64((i+1)*at)/float64(len(knots)-1)))
		}
	}
	return curves
}

// knots returns at most n values, from the lowest to the highest. Where values
// tie, the knots that they would share go to the rest.
func (s *spread) knots(n int) []float32 {
	knots := s.edges(n - 1)
	for bins := n; len(knots) < n && bins <= 8*n; bins += bins / 2 {
		finer := s.edges(bins)
		if len(finer) > n {
			break
		}
		knots = finer
	}
	return knots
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
	case column.Format.TimeOfDay() && s.high-s.low > secondsPerDay/2:
		// Times within half a day do not come round, and are amounts like any other.
		in.Features = dailyWaves()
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

// dailyWaves returns a sine and a cosine for each of the first three harmonics
// of the day, so that 23:59 lies next to 00:00.
func dailyWaves() []Feature {
	var waves []Feature
	for _, period := range []float64{secondsPerDay, secondsPerDay / 2, secondsPerDay / 3} {
		waves = append(waves, scaled(Wave, 0, period), scaled(Wave, -period/4, period))
	}
	return waves
}
