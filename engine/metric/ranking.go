package metric

import (
	"iter"
	"math"
	"slices"
)

// A tie is the weight of the positive and of the negative rows that have one probability.
type tie struct {
	probability        float32
	positive, negative float64
}

// ties yields those of column j, from the highest probability down.
func (s Sample) ties(j int) iter.Seq[tie] {
	// Whole numbers sort several times faster than pairs: the probability's bits, and then the row.
	keys := make([]uint64, s.Rows())
	for row := range keys {
		keys[row] = uint64(descending(s.Predictions[row*s.Width+j]))<<32 | uint64(row)
	}
	slices.Sort(keys)
	return func(yield func(tie) bool) {
		var positive, negative float64
		for i, key := range keys {
			row := int(uint32(key))
			target := float64(s.Targets[row*s.Width+j])
			positive += s.Weight(row) * target
			negative += s.Weight(row) * (1 - target)
			if i+1 < len(keys) && keys[i+1]>>32 == key>>32 {
				continue
			}
			if !yield(tie{s.Predictions[row*s.Width+j], positive, negative}) {
				return
			}
			positive, negative = 0, 0
		}
	}
}

// descending maps a number to bits that fall as it rises.
func descending(x float32) uint32 {
	if x < 0 {
		return math.Float32bits(x)
	}
	return math.MaxInt32 &^ math.Float32bits(x)
}

// macro returns the mean of score over the first n classes, without those for
// which it is NaN, or else the given value.
func macro(n int, otherwise float64, score func(class int) float64) float64 {
	var sum, count float64
	for class := range n {
		if v := score(class); !math.IsNaN(v) {
			sum, count = sum+v, count+1
		}
	}
	if count == 0 {
		return otherwise
	}
	return min(sum/count, 1)
}
