package conformal

import (
	"cmp"
	"math"
	"slices"
)

// The scale is boosted stumps, under the likelihood of a Laplace distribution.
const (
	maxStumps    = 40
	learningRate = 0.3
	cuts         = 15  // tried on each feature
	cutRows      = 128 // that those are quantiles of
	maxFeatures  = 12  // that are still searched after the first stump
	leafRows     = 15  // the fewest on either side of a cut
	// floorShare of the mean error is added to each, so that rows which were fitted exactly get no scale of 0.
	floorShare = 0.1
)

// A binned feature gives each row the number of cuts that it lies above.
type binned struct {
	feature int
	cuts    []float32
	bins    []uint8

	best Stump // of the latest search
	cut  int
	gain float64
}

func bin(r Residuals, feature int) *binned {
	values := make([]float32, len(r.Outputs))
	var sample []float32
	for row, output := range r.Outputs {
		if values[row] = featureValue(feature, r.features(row), output); row%(len(values)/cutRows+1) == 0 {
			sample = append(sample, values[row])
		}
	}
	slices.Sort(sample)
	b := &binned{feature: feature, bins: make([]uint8, len(values))}
	for i := range cuts {
		b.cuts = append(b.cuts, sample[(i+1)*len(sample)/(cuts+1)])
	}
	b.cuts = slices.Compact(b.cuts)
	for row, v := range values {
		above, _ := slices.BinarySearch(b.cuts, v)
		b.bins[row] = uint8(above)
	}
	return b
}

// search finds the cut that most raises the likelihood, given each row's error over its scale so far.
func (b *binned) search(ratios []float64) {
	var sums, counts [cuts + 1]float64
	var total, sum, count float64
	for row, ratio := range ratios {
		sums[b.bins[row]] += ratio
		counts[b.bins[row]]++
		total += ratio
	}
	b.gain = 0
	for cut, above := range b.cuts {
		sum, count = sum+sums[cut], count+counts[cut]
		rows := float64(len(ratios))
		if count < leafRows || rows-count < leafRows {
			continue
		}
		low, high := sum/count, (total-sum)/(rows-count)
		if gain := rows*math.Log(total/rows) - count*math.Log(low) - (rows-count)*math.Log(high); gain > b.gain {
			b.best, b.cut, b.gain = Stump{b.feature, above, float32(math.Pow(high/low, learningRate))}, cut, gain
		}
	}
}

func boost(r Residuals) (stumps []Stump) {
	var candidates []*binned
	for feature := outputFeature; feature < len(r.features(0)); feature++ {
		candidates = append(candidates, bin(r, feature))
	}
	ratios := flooredErrors(r)
	for range maxStumps {
		for _, b := range candidates {
			b.search(ratios)
		}
		slices.SortStableFunc(candidates, func(a, b *binned) int { return cmp.Compare(b.gain, a.gain) })
		candidates = candidates[:min(len(candidates), maxFeatures)]
		b := candidates[0]
		if b.gain == 0 {
			break
		}
		stumps = append(stumps, b.best)
		for row, bin := range b.bins {
			if int(bin) > b.cut {
				ratios[row] /= float64(b.best.Factor)
			}
		}
	}
	return stumps
}

// stopEarly returns the first so many stumps as make the held-out errors likeliest.
func stopEarly(stumps []Stump, held Residuals) []Stump {
	ratios := flooredErrors(held)
	kept, lowest, logScales := 0, math.Inf(1), 0.0
	for n := 0; ; n++ {
		var sum float64
		for _, ratio := range ratios {
			sum += ratio
		}
		if loss := logScales/float64(len(ratios)) + math.Log(sum); loss < lowest {
			kept, lowest = n, loss
		}
		if n == len(stumps) {
			return stumps[:kept]
		}
		logFactor := math.Log(float64(stumps[n].Factor))
		for row, output := range held.Outputs {
			if factor := stumps[n].at(held.features(row), output); factor != 1 {
				ratios[row], logScales = ratios[row]/factor, logScales+logFactor
			}
		}
	}
}

func flooredErrors(r Residuals) []float64 {
	sizes := make([]float64, len(r.Outputs))
	var total float64
	for row := range sizes {
		total += r.absError(row)
	}
	for row := range sizes {
		sizes[row] = r.absError(row) + floorShare*total/float64(len(sizes))
	}
	return sizes
}
