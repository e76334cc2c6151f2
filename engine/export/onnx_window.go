package export

import (
	"math"
	"math/bits"
)

// A stretch names the statistics of a run of rows that starts at each row, all
// shaped [rows, columns]. Those of a run with no numbers are 0, but for its extremes.
// The mean is measured from the first number, so that float32 keeps the digits of a small spread.
type stretch struct{ count, first, last, mean, squares, path, low, high string }

// slide returns the values that w makes of raw rows. It doubles the length of
// the runs until they are windows, so its memory does not grow with their size.
func (g *graph) slide(w *window, raw string, rawInputs int) string {
	if w == nil || w.Columns() == 0 {
		return raw
	}
	nan, zero := g.scalar(float32(math.NaN())), g.scalar(0)
	x := g.columns(raw, w.columns...)
	x = g.op("Where", g.op("Or", g.missing(w.reading, x), g.op("IsInf", x)), nan, g.lessOffsets(w.reading, x))
	x = g.op("Pad", x, g.indices(w.Rows-1, 0, 0, 0), nan)
	gap := g.op("IsNaN", x)
	or := func(v float32) string { return g.op("Where", gap, g.scalar(v), x) }
	cell := or(0)
	none := g.op("Mul", cell, zero)
	one := stretch{g.indicator(g.op("Not", gap)), cell, cell, none, none, none, or(math.MaxFloat32), or(-math.MaxFloat32)}

	all, length := one, 1
	for bit := bits.Len(uint(w.Rows)) - 2; bit >= 0; bit-- {
		all, length = g.join(g.rows(all, 0, -length), g.rows(all, length, math.MaxInt32)), 2*length
		if w.Rows>>bit&1 == 1 {
			all, length = g.join(g.rows(all, 0, -1), g.rows(one, length, math.MaxInt32)), length+1
		}
	}

	blocks, empty := []string{raw}, g.op("Equal", all.count, zero)
	for _, summary := range []string{
		g.op("Add", all.first, all.mean), g.op("Sqrt", g.op("Div", all.squares, all.count)), all.low, all.high,
		g.op("Sub", all.last, all.first), g.op("Div", all.path, g.op("Max", g.op("Sub", all.count, g.scalar(1)), g.scalar(1))),
	} {
		blocks = append(blocks, g.op("Where", empty, nan, summary))
	}
	picks := make([]int, len(w.codes))
	for i, code := range w.codes {
		if picks[i] = w.places[i]; code > 0 {
			picks[i] += rawInputs + (code-1)*w.Columns()
		}
	}
	return g.columns(g.opWith("Concat", attribute{"axis", 1}, blocks...), picks...)
}

// rows slices s, as Python would.
func (g *graph) rows(s stretch, from, to int) stretch {
	starts, ends := g.indices(from), g.indices(to)
	for _, field := range []*string{&s.count, &s.first, &s.last, &s.mean, &s.squares, &s.path, &s.low, &s.high} {
		*field = g.op("Slice", *field, starts, ends)
	}
	return s
}

// join returns the stretch of a followed by b (Chan, Golub and LeVeque, 1979).
func (g *graph) join(a, b stretch) stretch {
	zero := g.scalar(0)
	hasA, hasB := g.op("Greater", a.count, zero), g.op("Greater", b.count, zero)
	count, first := g.op("Add", a.count, b.count), g.op("Where", hasA, a.first, b.first)
	apart := g.op("Sub", g.op("Add", g.op("Sub", b.first, first), b.mean), a.mean)
	moved := g.op("Mul", apart, g.op("Div", b.count, g.op("Max", count, g.scalar(1))))
	step := g.op("Where", g.op("And", hasA, hasB), g.op("Abs", g.op("Sub", b.first, a.last)), zero)
	return stretch{
		count: count, first: first, last: g.op("Where", hasB, b.last, a.last), mean: g.op("Add", a.mean, moved),
		squares: g.op("Sum", a.squares, b.squares, g.op("Mul", moved, g.op("Mul", apart, a.count))),
		path:    g.op("Sum", a.path, step, b.path), low: g.op("Min", a.low, b.low), high: g.op("Max", a.high, b.high),
	}
}
