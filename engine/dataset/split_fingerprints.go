package dataset

import (
	"hash/fnv"
	"math"
	"slices"
)

// Fingerprints returns a hash of each of rows: the sum of a hash for each of its
// cells. Rows of two tables compare, if their columns share names, origins and offsets.
func Fingerprints(columns []*Column, rows []int32) []uint64 {
	hashes := make([]uint64, len(rows))
	for _, c := range columns {
		name, labels := hashText(c.Name), make([]uint64, len(c.Categories))
		for i, label := range c.Categories {
			labels[i] = hashText(label)
		}
		for i, row := range rows {
			var cell uint64
			switch v := c.Values[row]; {
			case isGap(v):
			case len(labels) > 0:
				cell = labels[int(v)]
			default:
				cell = 1 + uint64(math.Float32bits(v))
			}
			// The finaliser of SplitMix64.
			h := cell + name
			h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
			h = (h ^ h>>27) * 0x94d049bb133111eb
			hashes[i] += h ^ h>>31
		}
	}
	return hashes
}

// WithinRange returns those of rows whose number or date in c is missing, or lies within the
// range of other. The two may have different origins or offsets, and so round differently.
func (c *Column) WithinRange(other *Column, rows []int32) []int32 {
	low, high := math.Inf(1), math.Inf(-1)
	for _, v := range other.Values {
		if !isGap(v) {
			low, high = min(low, float64(v)), max(high, float64(v))
		}
	}
	zero, step := c.scale()
	otherZero, _ := other.scale()
	shift := (zero - otherZero) / step
	const epsilon = 1.0 / (1 << 23) // of float32
	slack := epsilon * (2*max(-low, high, 0) + math.Abs(shift))
	return slices.DeleteFunc(slices.Clone(rows), func(row int32) bool {
		v := float64(c.Values[row]) + shift
		return v < low-slack || v > high+slack
	})
}

func hashText(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}
