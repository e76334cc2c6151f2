package landscape

import (
	"context"

	"github.com/netbreed/netbreed/engine/landscape/formula"
	"github.com/netbreed/netbreed/engine/landscape/internal/staged"
)

// A surface computes errors as a sum of parts, each over some of the rows. Its
// methods are safe for concurrent use, and set every entry of sums.
type surface interface {
	size() surfaceSize
	// grid sets sums[j*len(xs)+i] to the part's share of the error at xs[i], ys[j].
	grid(ctx context.Context, part int, xs, ys, sums []float64) error
	// points sets sums[i] to the part's share of the error at places[i].
	points(ctx context.Context, part int, places []place, sums []float64) error
}

// A surfaceSize is what a tiler plans by. Its costs are rough nanoseconds,
// estimated and never measured, so that the plan is the same everywhere.
type surfaceSize struct {
	parts     int
	cellCost  float64 // of one point of a grid
	pointCost float64 // of one point by itself
	widest    int     // the most values of x that a tile of a surface should have
	settings  searchSettings
}

// A formulaSurface is the surface of a typed expression or a closed form. Its
// pieces of work are short, so it leaves yielding to the tiler.
type formulaSurface struct{ program *formula.Program }

func (s formulaSurface) size() surfaceSize {
	cost := 1 + s.program.Cost()
	return surfaceSize{parts: 1, cellCost: cost, pointCost: 2 * cost, widest: maxSide, settings: formulaSearch}
}

func (s formulaSurface) grid(_ context.Context, _ int, xs, ys, sums []float64) error {
	s.program.Grid(sums, xs, ys)
	return nil
}

func (s formulaSurface) points(_ context.Context, _ int, places []place, sums []float64) error {
	for i, at := range places {
		sums[i] = s.program.At(at[0], at[1])
	}
	return nil
}

// A networkSurface is a network's sum of squared errors, divided by divisor.
type networkSurface struct {
	*staged.Surface
	divisor float64
}

func (s networkSurface) size() surfaceSize {
	return surfaceSize{parts: s.Parts(), cellCost: s.CellCost(), pointCost: s.PointCost(), widest: s.Widest(), settings: networkSearch}
}

func (s networkSurface) grid(ctx context.Context, part int, xs, ys, sums []float64) error {
	defer s.divide(sums)
	return s.Grid(ctx, part, xs, ys, sums)
}

func (s networkSurface) points(ctx context.Context, part int, places []place, sums []float64) error {
	defer s.divide(sums)
	return s.Points(ctx, part, places, sums)
}

func (s networkSurface) divide(sums []float64) {
	share := 1 / s.divisor
	for i := range sums {
		sums[i] *= share
	}
}
