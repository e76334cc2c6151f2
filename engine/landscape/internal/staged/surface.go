// Package staged computes a network's squared error all over a plane through
// its weights, redoing at each point only what the plane's axes change.
//
// Every node and every term of its net input belongs to a stage, by the axes
// that reach it. What neither reaches is computed once and cached, and what one
// reaches once for each of its values. Where the outputs are then a part on x
// plus a part on y, a whole grid of errors is one matrix product.
package staged

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

const (
	// MaxCache is the most bytes that a surface caches. Rows beyond that go
	// through the fixed stage again for each call.
	MaxCache = 256 << 20
	// maxParts is the most parts that the rows are divided into.
	maxParts = 16
	// nearCache is the bytes that one point's values on a chunk should fit in,
	// and farCache the same for the values of every x of a grid.
	nearCache, farCache = 32 << 10, 4 << 20
)

// A Surface is the squared error, summed over rows of data, of the networks
//
//	origin + x·alongX + y·alongY
//
// The rows are divided into parts, for callers to share out and add up. A
// Surface is safe for concurrent use.
type Surface struct {
	*program
	kernels       *kernel.Set
	load          func(from, to int) dataset.Patterns
	rows, columns int // of data: in all, and in a chunk
	chunks        int
	costs         [stages]float64 // on one chunk
	cache         []atomic.Pointer[chunk]
	workers       sync.Pool
}

// New returns the surface over so many rows, which load gives a few at a time.
// The three networks have one shape, and only origin's functions count.
func New(k *kernel.Set, origin, alongX, alongY *nn.Network, rows int, load func(from, to int) dataset.Patterns) *Surface {
	s := &Surface{program: compile(origin, alongX, alongY), kernels: k, load: load, rows: rows}
	// An odd number of the kernels' widest tiles spreads a column over the cache's sets.
	const tile, fewest, most = 4 * kernel.Lanes, 3, 15
	moving := s.units[onX] + s.units[onY] + s.units[onXY]
	s.columns = min(tile*min(max(nearCache/(4*tile*max(moving, 1))|1, fewest), most), kernel.Pad(rows))
	s.chunks = (rows + s.columns - 1) / s.columns
	s.cache = make([]atomic.Pointer[chunk], min(s.chunks, MaxCache/(4*s.columns*s.units[fixed])))
	for i := range stages {
		s.costs[i] = s.cost(i, s.columns)
	}
	s.workers.New = func() any { return newWorker(s) }
	return s
}

// Parts returns how many parts the rows are divided into.
func (s *Surface) Parts() int { return min(s.chunks, maxParts) }

// firstChunk returns where a part starts. The longer parts come first, so that
// workers who take parts in order finish together.
func (s *Surface) firstChunk(part int) int {
	return part*(s.chunks/s.Parts()) + min(part, s.chunks%s.Parts())
}

// Widest returns the most values of x that [Surface.Grid] works well with.
func (s *Surface) Widest() int {
	const fewest = 16
	units := s.units[onX]
	if !s.coupled {
		units = s.pairedUnits()
	}
	return max(farCache/(4*s.columns*max(units, 1)), fewest)
}

// PointCost estimates the nanoseconds of one lone point, over all parts.
func (s *Surface) PointCost() float64 {
	return float64(s.chunks) * (s.costs[onX] + s.costs[onY] + s.costs[onXY])
}

// CellCost estimates the nanoseconds of one point of a grid, over all parts.
func (s *Surface) CellCost() float64 {
	const side, multiplyAdd, cell = 64, 0.025, 2
	own := s.costs[onXY]
	if !s.coupled {
		own = cell + multiplyAdd*float64(s.columns*s.pairedUnits())
	}
	return float64(s.chunks) * (own + (s.costs[onX]+s.costs[onY])/side)
}

// Points sets sums[i] to a part's squared error at x, y = places[i].
func (s *Surface) Points(ctx context.Context, part int, places [][2]float64, sums []float64) error {
	return s.eachChunk(ctx, part, sums, func(w *worker, base float64) error {
		for i, at := range places {
			sums[i] += base + w.at(onX, at[0]) + w.at(onY, at[1]) + w.run(onXY)
			if err := w.yield(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// Grid sets sums[j*len(xs)+i] to a part's squared error at xs[i] and ys[j].
func (s *Surface) Grid(ctx context.Context, part int, xs, ys, sums []float64) error {
	if len(ys) == 1 {
		places := make([][2]float64, len(xs))
		for i, x := range xs {
			places[i] = [2]float64{x, ys[0]}
		}
		return s.Points(ctx, part, places, sums)
	}
	var grid interface {
		add(ctx context.Context, base float64, sums []float64) error
	}
	return s.eachChunk(ctx, part, sums, func(w *worker, base float64) error {
		switch {
		case grid != nil:
		case s.coupled:
			grid = newCoupledGrid(w, xs, ys)
		default:
			grid = newPairedGrid(w, xs, ys)
		}
		return grid.add(ctx, base, sums)
	})
}

// eachChunk clears sums, and calls add on each chunk of a part with the error
// of the outputs that no axis reaches.
func (s *Surface) eachChunk(ctx context.Context, part int, sums []float64, add func(w *worker, base float64) error) error {
	w := s.workers.Get().(*worker)
	defer s.workers.Put(w)
	w.arena.Reset()
	w.frames = w.own
	clear(sums)
	for i := s.firstChunk(part); i < s.firstChunk(part+1); i++ {
		if err := add(w, w.open(i)); err != nil {
			return err
		}
	}
	return ctx.Err()
}
