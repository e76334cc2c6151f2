package dataset

import (
	"math"
	"slices"
)

// quantileSample bounds the values that quantiles are read from.
const quantileSample = 4096

// A spread is how the values of a column lie. Its buffers serve one column after another.
type spread struct {
	count           int // of values that are not missing
	low, high       float32
	mean, deviation float64
	twoValued       bool
	sample          []float32 // sorted
	present         []float32
	keys            []uint32
}

func gap() float32 { return float32(math.NaN()) }

func isGap(v float32) bool { return v != v } //nolint:gocritic // true of NaN alone

func (s *spread) measure(values []float32, rows []int32) {
	present := slices.Grow(s.present[:0], len(rows))
	low, high, sum := float32(KnotLimit), float32(-KnotLimit), 0.0
	for _, row := range rows {
		v := within(values[row], KnotLimit)
		if isGap(v) {
			continue
		}
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
		sum += float64(v)
		present = append(present, v)
	}
	s.present, s.count, s.low, s.high = present, len(present), low, high
	if s.count == 0 {
		return
	}
	mean, squares := sum/float64(s.count), 0.0
	for _, v := range present {
		squares += (float64(v) - mean) * (float64(v) - mean)
	}
	s.mean, s.deviation = mean, math.Sqrt(squares/float64(s.count))
	s.twoValued = !slices.ContainsFunc(present, func(v float32) bool { return v != low && v != high })
	s.sample = appendSample(s.sample[:0], present, quantileSample)
	s.sortSample()
}

func (s *spread) quantile(share float64) float32 {
	return s.sample[min(int(share*float64(len(s.sample))), len(s.sample)-1)]
}

// sortSample is a radix sort, several times as fast here as a comparison sort.
func (s *spread) sortSample() {
	const sign = 1 << 31
	n := len(s.sample)
	s.keys = slices.Grow(s.keys[:0], 2*n)
	keys, spare := s.keys[:n], s.keys[n:2*n]
	var starts [4][256]int32
	for i, v := range s.sample {
		bits := math.Float32bits(v)
		key := bits ^ (uint32(int32(bits)>>31) | sign) // as unsigned integers these order like the floats
		keys[i] = key
		for digit := range starts {
			starts[digit][byte(key>>(8*digit))]++
		}
	}
	for digit := range starts {
		start, shift := &starts[digit], 8*digit
		if start[byte(keys[0]>>shift)] == int32(n) {
			continue
		}
		var total int32
		for b, count := range start {
			start[b], total = total, total+count
		}
		for _, key := range keys {
			spare[start[byte(key>>shift)]] = key
			start[byte(key>>shift)]++
		}
		keys, spare = spare, keys
	}
	for i, key := range keys {
		s.sample[i] = math.Float32frombits(key ^ (uint32(int32(^key)>>31) | sign))
	}
}

// Sample returns at most n of rows, in order and from their whole length.
func Sample(rows []int32, n int) []int32 { return appendSample(nil, rows, n) }

// appendSample takes one item from each of n equal stretches. Its place in the
// stretch moves by the golden ratio, so that a cycle in the items is not mistaken for a level.
func appendSample[T any](sample, items []T, n int) []T {
	if len(items) <= n {
		return append(sample, items...)
	}
	for i := range n {
		start, end := i*len(items)/n, (i+1)*len(items)/n
		sample = append(sample, items[start+int(uint64(uint32(i)*0x9e3779b9)*uint64(end-start)>>32)])
	}
	return sample
}

// Knots returns at most n rising values, from the lowest to the highest of those in rows, with about equally many between them.
func Knots(values []float32, rows []int32, n int) []float32 {
	var s spread
	if s.measure(values, rows); s.count == 0 {
		return nil
	}
	return s.knots(n)
}
