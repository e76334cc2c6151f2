package dataset

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// A Splitter makes holdout sets and cross-validation folds: stratified, by group or in order of
// time. Its slices hold a value for every row of the table. Times or Groups may be set, not both.
type Splitter struct {
	// Strata are the kinds of row, counted from 0, that parts share in proportion. Nil: one kind.
	Strata []int32
	// Groups are numbered from 0, and stay whole. A row with NaN is a group of its own.
	Groups []float32
	// Times put the parts one after another. Rows of one time stay together, and NaN comes first.
	Times []float32
}

// A Fold is one round of cross-validation, as positions in the rows that were divided.
type Fold struct {
	Train, Validation []int32
}

// Hold sets about share of rows aside, in their order. Every stratum keeps a
// row, so held is empty if none can be spared.
func (s Splitter) Hold(rng *rand.Rand, rows []int32, share float64) (kept, held []int32) {
	if share == 0 {
		return rows, nil
	}
	kept = make([]int32, 0, len(rows))
	for i, part := range s.divide(rng, rows, []float64{1 - share, share}, true) {
		if part == 0 {
			kept = append(kept, rows[i])
		} else {
			held = append(held, rows[i])
		}
	}
	return kept, held
}

// Folds returns k folds, or fewer if rows cannot fill them. With Times, each
// validates on one period and trains on those before it (forward chaining).
func (s Splitter) Folds(rng *rand.Rand, rows []int32, k int) []Fold {
	shares := slices.Repeat([]float64{1 / float64(k)}, k)
	if s.Times != nil {
		// The earlier half only ever trains, so that no fold has too few rows to train on.
		shares = append([]float64{0.5}, slices.Repeat([]float64{0.5 / float64(k)}, k)...)
	}
	parts := s.divide(rng, rows, shares, false)
	var folds []Fold
	for validated := range int32(len(shares)) {
		fold := Fold{Train: make([]int32, 0, len(rows))}
		for i, part := range parts {
			if part == validated {
				fold.Validation = append(fold.Validation, int32(i))
			} else if s.Times == nil || part < validated {
				fold.Train = append(fold.Train, int32(i))
			}
		}
		if len(fold.Train) > 0 && len(fold.Validation) > 0 {
			folds = append(folds, fold)
		}
	}
	return folds
}

// divide returns the part that each of rows falls in. With keepStrata, the first
// part gets a row of every stratum.
func (s Splitter) divide(rng *rand.Rand, rows []int32, shares []float64, keepStrata bool) []int32 {
	if s.Times != nil {
		return s.cutByTime(rows, shares)
	}
	unitOf, units := s.units(rows)
	assign(units, byStratum(rng, units), shares, keepStrata)
	parts := make([]int32, len(rows))
	for i, u := range unitOf {
		parts[i] = units[u].part
	}
	return parts
}

// A unit is rows that stay together: a group, or a single row.
type unit struct{ size, stratum, part int32 }

func (s Splitter) units(rows []int32) (unitOf []int32, units []unit) {
	unitOf, units = make([]int32, len(rows)), make([]unit, 0, len(rows))
	groups := map[float32]int32{}
	for i, row := range rows {
		u := int32(len(units))
		if s.Groups != nil && !isGap(s.Groups[row]) {
			if known, ok := groups[s.Groups[row]]; ok {
				u = known
			}
			groups[s.Groups[row]] = u
		}
		if int(u) == len(units) {
			units = append(units, unit{})
			if s.Strata != nil {
				units[u].stratum = s.Strata[row]
			}
		}
		units[u].size++
		unitOf[i] = u
	}
	return unitOf, units
}

// byStratum lists the units of each stratum in random order.
func byStratum(rng *rand.Rand, units []unit) [][]int32 {
	var strata [][]int32
	for i, u := range units {
		for int(u.stratum) >= len(strata) {
			strata = append(strata, nil)
		}
		strata[u.stratum] = append(strata[u.stratum], int32(i))
	}
	for _, members := range strata {
		rng.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	}
	return strata
}

// assign gives each unit in turn to the part that is furthest behind its share.
func assign(units []unit, strata [][]int32, shares []float64, keepStrata bool) {
	sizes := make([]float64, len(shares))
	var assigned float64
	var spare *unit
	for _, members := range strata {
		for i, member := range members {
			u := &units[member]
			assigned += float64(u.size)
			if i > 0 || !keepStrata {
				spare = u
				for part := range int32(len(shares)) {
					if shares[part]*assigned-sizes[part] > shares[u.part]*assigned-sizes[u.part] {
						u.part = part
					}
				}
			}
			sizes[u.part] += float64(u.size)
		}
	}
	if keepStrata && sizes[1] == 0 && spare != nil { // a small share still gets something
		spare.part = 1
	}
}

// cutByTime divides rows in order of time, at the changes of time nearest to the shares.
func (s Splitter) cutByTime(rows []int32, shares []float64) []int32 {
	times := make([]float32, len(rows))
	for i, row := range rows {
		times[i] = s.Times[row]
	}
	slices.Sort(times)
	var starts []float32 // the first time of each part but the first
	var wanted float64
	for _, share := range shares[:len(shares)-1] {
		wanted += share * float64(len(rows))
		nearest, miss := 0, math.Inf(1)
		for i := 1; i < len(times); i++ {
			if off := math.Abs(float64(i) - wanted); off < miss && cmp.Less(times[i-1], times[i]) {
				nearest, miss = i, off
			}
		}
		if nearest > 0 {
			starts = append(starts, times[nearest])
		}
	}
	parts := make([]int32, len(rows))
	for i, row := range rows {
		for _, start := range starts {
			if s.Times[row] >= start {
				parts[i]++
			}
		}
	}
	return parts
}

// Quantiles returns strata for numbers: which of n bins, equally filled by the
// given rows, each value falls in.
func Quantiles(values []float32, rows []int32, n int) []int32 {
	var s spread
	s.measure(values, rows)
	inner := s.edges(n)[1:]
	strata := make([]int32, len(values))
	for _, row := range rows {
		bin, _ := slices.BinarySearch(inner, within(values[row], KnotLimit))
		strata[row] = int32(bin)
	}
	return strata
}
