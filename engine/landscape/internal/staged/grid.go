package staged

import (
	"context"

	"github.com/netbreed/netbreed/engine/kernel"
)

// A coupledGrid keeps the x stage's frame for every x, runs the y stage once a
// row, and the last stage at every point.
type coupledGrid struct {
	*worker
	xs, ys  []float64
	xFrames []kernel.Matrix
	xErrors []float64
}

func newCoupledGrid(w *worker, xs, ys []float64) *coupledGrid {
	g := &coupledGrid{w, xs, ys, make([]kernel.Matrix, len(xs)), make([]float64, len(xs))}
	for i := range xs {
		g.xFrames[i] = w.matrix(&w.arena, w.units[onX])
	}
	return g
}

func (g *coupledGrid) add(ctx context.Context, base float64, sums []float64) error {
	for j, y := range g.ys {
		yError := base + g.at(onY, y)
		for i, x := range g.xs {
			g.frames[onX], g.factors[onX] = g.xFrames[i], float32(x)
			if j == 0 {
				g.xErrors[i] = g.run(onX)
			}
			sums[j*len(g.xs)+i] += yError + g.xErrors[i] + g.run(onXY)
			if err := g.yield(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// A pairedGrid serves outputs that are a part on x plus a part on y. Their
// misses are a(x) − b(y), so the errors are
//
//	|a|² + |b|² − 2 a·b
//
// and the dot products of all points are one matrix product. Where those terms
// all but cancel, which would leave only their rounding, a − b is taken instead.
type pairedGrid struct {
	*worker
	units        int
	a, b         side
	middle, goal kernel.Matrix // the y part in the middle of the grid, and the targets less that
	turned, dots kernel.Matrix
}

// A side holds a or b for each value of its axis.
type side struct {
	at      []float64
	vectors kernel.Matrix
	lengths []float64 // squared
	errors  []float64 // of the outputs that this axis alone reaches
}

const (
	// depth is how many rows go into a float32 dot product at a time.
	depth = 64
	// cancellation is how many times smaller than its terms an error may be, and still be trusted.
	cancellation = 8
)

func (p *program) pairedUnits() (units int) {
	for _, pair := range p.pairs {
		units += pair.targets.units
	}
	return units
}

func newPairedGrid(w *worker, xs, ys []float64) *pairedGrid {
	units := w.pairedUnits()
	newSide := func(at []float64) side {
		return side{at, w.matrix(&w.arena, len(at)*units), make([]float64, len(at)), make([]float64, len(at))}
	}
	return &pairedGrid{
		worker: w, units: units, a: newSide(xs), b: newSide(ys),
		middle: w.matrix(&w.arena, units), goal: w.matrix(&w.arena, units),
		turned: w.arena.Matrix(depth, len(xs)), dots: w.arena.Matrix(len(ys), len(xs)),
	}
}

func (g *pairedGrid) add(ctx context.Context, base float64, sums []float64) error {
	// Measuring b from the middle of the grid keeps it short, and cancellation rare.
	g.at(onY, g.b.at[len(g.b.at)/2])
	g.eachPair(func(p pair, from, to int) float64 {
		copy(g.middle.Slice(from, to).Data, g.view(p.y).Data)
		return g.distance(g.goal.Slice(from, to), g.view(p.targets), g.view(p.y))
	})
	err := g.fill(ctx, onX, &g.a, func(p pair, from, to int) (kernel.Matrix, kernel.Matrix) {
		return g.view(p.x), g.goal.Slice(from, to)
	})
	if err != nil {
		return err
	}
	err = g.fill(ctx, onY, &g.b, func(p pair, from, to int) (kernel.Matrix, kernel.Matrix) {
		return g.middle.Slice(from, to), g.view(p.y)
	})
	if err != nil {
		return err
	}
	g.multiply()
	for j, bLength := range g.b.lengths {
		row, dots, yError := sums[j*len(g.a.at):][:len(g.a.at)], g.dots.Row(j), base+g.b.errors[j]
		for i, aLength := range g.a.lengths {
			miss := aLength + bLength - 2*float64(dots[i])
			if !(cancellation*miss >= aLength+bLength) {
				miss = g.distance(g.misses.Slice(0, g.units), g.vector(&g.a, i), g.vector(&g.b, j))
			}
			row[i] += yError + g.a.errors[i] + miss
		}
	}
	return nil
}

// eachPair sums visit over the pairs, each with its range among their units.
func (g *pairedGrid) eachPair(visit func(p pair, from, to int) float64) (sum float64) {
	from := 0
	for _, p := range g.pairs {
		sum += visit(p, from, from+p.targets.units)
		from += p.targets.units
	}
	return sum
}

func (g *pairedGrid) vector(s *side, i int) kernel.Matrix {
	return s.vectors.Slice(i*g.units, (i+1)*g.units)
}

// fill runs an axis's stage at each of its values, and keeps the difference of the operands.
func (g *pairedGrid) fill(ctx context.Context, axis stage, s *side, operands func(p pair, from, to int) (_, _ kernel.Matrix)) error {
	for i, v := range s.at {
		s.errors[i] = g.at(axis, v)
		s.lengths[i] = g.eachPair(func(p pair, from, to int) float64 {
			first, second := operands(p, from, to)
			return g.distance(g.vector(s, i).Slice(from, to), first, second)
		})
		if err := g.yield(ctx); err != nil {
			return err
		}
	}
	return nil
}

// multiply sets dots[j][i] to a(xs[i])·b(ys[j]).
func (g *pairedGrid) multiply() {
	clear(g.dots.Data)
	stride := g.units * g.columns
	for unit := range g.units {
		for row := 0; row < g.rows; row += depth {
			at, n := unit*g.columns+row, min(depth, g.rows-row)
			g.kernels.Transpose(g.turned, kernel.Matrix{Data: g.a.vectors.Data[at:], Stride: stride}, len(g.a.at), n)
			g.product = kernel.Product{
				C: g.dots, B: g.turned.Slice(0, n), Columns: len(g.a.at),
				A: g.b.vectors.Data[at:], RowStep: stride, InnerStep: 1, Merge: kernel.Add,
			}
			g.kernels.Product(&g.product)
		}
	}
}
