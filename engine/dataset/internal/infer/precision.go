package infer

import (
	"math"

	"github.com/netbreed/netbreed/engine/dataset/internal/cell"
)

// An extent sums up some numbers.
type extent struct {
	low, high  float64
	fractional bool
}

func emptyExtent() extent { return extent{low: math.Inf(1), high: math.Inf(-1)} }

func (e extent) with(v float64) extent {
	if v < e.low {
		e.low = v
	}
	if v > e.high {
		e.high = v
	}
	if !e.fractional && v != float64(int64(v)) { // math.Trunc may be a call, which slows the loops that this is inlined in
		e.fractional = math.Abs(v) < 1<<53
	}
	return e
}

func (e extent) magnitude() float64 { return max(-e.low, e.high) }

// narrow reports whether float32 has fewer than about a thousand steps across the extent.
func (e extent) narrow() bool { return e.high-e.low < e.magnitude()/(1<<14) }

// blursWholes reports whether float32 may give one value to two whole numbers, which could be codes.
func (e extent) blursWholes() bool { return !e.fractional && e.magnitude() > 1<<24 }

// restOf is what rounding to float32 takes from v, in steps of float64.
func restOf(v float64) int32 {
	return int32(math.Float64bits(v) - math.Float64bits(float64(float32(v))))
}

// WithRest undoes the rounding.
func WithRest(v float32, rest int32) float64 {
	return math.Float64frombits(math.Float64bits(float64(v)) + uint64(rest))
}

// keepPrecision keeps what float32 rounded off the cells just stored, as long
// as the column may turn out to need it.
func (b *Builder) keepPrecision(stored []float32, exact []float64) {
	if b.direct == cell.Word {
		b.listedRows = b.rows
		return
	}
	first := b.rows - len(stored)
	if listed := b.include(stored, exact); listed > 0 {
		b.listedRows = first + listed
	}
	e := b.nonzero
	if b.direct == cell.Number && !b.precise && !e.narrow() && !e.blursWholes() {
		b.rests = nil
		return
	}
	b.rests = append(b.rests, make([]int32, b.rows-len(b.rests))...)
	rests := b.rests[first:]
	for i, v := range stored {
		if referent(v) < 0 {
			rests[i] = restOf(exact[i])
		}
	}
}

// include adds the values among some cells to the extent, and gives the number of cells up to the last reference.
func (b *Builder) include(stored []float32, exact []float64) (listed int) {
	e, hasZero := b.nonzero, b.hasZero
	for i, v := range stored {
		switch {
		case isGap(v):
			listed = i + 1
		case v == 0:
			hasZero = true
		default:
			e = e.with(exact[i])
		}
	}
	b.nonzero, b.hasZero = e, hasZero
	return listed
}

// exact is the value stored for a row, as precisely as it was kept.
func (b *Builder) exact(row int, stored float32) float64 {
	if b.rests == nil || stored == 0 {
		return float64(stored)
	}
	return WithRest(stored, b.rests[row])
}
