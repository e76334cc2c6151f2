package dataset

import (
	"math"
	"slices"

	"github.com/netbreed/netbreed/internal/indices"
)

// Lookups stands for the features that training looks up in tables, in place of
// reading them from [Patterns.X]: those of categories, and learned curves. They
// take one value a cell, however many levels or knots there are.
type Lookups struct {
	Inputs  []Input // the whole encoding
	Columns int     // how many of them have such features
	// Positions is [row][column]. For a category it is its index, or one past the
	// last if it is unknown; for a number, where it lies among the knots.
	Positions []float32
}

// Counts returns, for each input that has positions, how many rows lie at each whole one. Other inputs have nil.
func (l *Lookups) Counts() [][]int {
	counts, column := make([][]int, len(l.Inputs)), 0
	for i, in := range l.Inputs {
		if !slices.ContainsFunc(in.Features, in.LooksUp) {
			continue
		}
		counts[i] = make([]int, max(len(in.Categories), len(in.Knots()))+1)
		for at := column; at < len(l.Positions); at += l.Columns {
			counts[i][int(l.Positions[at])]++
		}
		column++
	}
	return counts
}

// Width returns how many inputs a network for p has.
func (p Patterns) Width() int {
	if p.Lookups != nil {
		return Width(p.Lookups.Inputs)
	}
	return p.Inputs
}

// Knots returns those of in's first learned curve, or nil.
func (in *Input) Knots() []float32 {
	if at := slices.IndexFunc(in.Features, func(f Feature) bool { return f.Learned }); at >= 0 {
		return in.Features[at].Knots
	}
	return nil
}

// LooksUp reports whether f, one of in's features, is among the [Lookups].
func (in *Input) LooksUp(f Feature) bool {
	return f.Kind == Equals || f.Kind == Embedding || f.Learned && slices.Equal(f.Knots, in.Knots())
}

// Index returns the inputs of rows of t as patterns for training, without targets.
func Index(inputs []Input, t *Table, rows []int32) (Patterns, error) {
	var computed, lookedUp []Input
	for _, in := range inputs {
		rest := in
		rest.Features = slices.DeleteFunc(slices.Clone(in.Features), in.LooksUp)
		if rest.Width() > 0 {
			computed = append(computed, rest)
		}
		if rest.Width() < in.Width() {
			lookedUp = append(lookedUp, in)
		}
	}
	p := Patterns{Inputs: Width(computed), X: make([]float32, len(rows)*Width(computed))}
	if len(computed) > 0 {
		e := NewEncoder(computed)
		if err := e.Bind(t); err != nil {
			return p, err
		}
		e.Encode(rows, p.X)
	}
	if len(lookedUp) == 0 {
		return p, nil
	}
	e := NewEncoder(lookedUp)
	if err := e.Bind(t); err != nil {
		return p, err
	}
	p.Lookups = &Lookups{Inputs: inputs, Columns: len(lookedUp), Positions: e.positions(rows)}
	return p, nil
}

func (e *Encoder) positions(rows []int32) []float32 {
	columns := len(e.sources)
	all, tileRows := make([]float32, len(rows)*columns), max(tileValues/columns, 32)
	out, values := all, make([]float32, tileRows)
	for tile := range slices.Chunk(rows, tileRows) {
		for column := range e.sources {
			s := &e.sources[column]
			s.read(tile, values)
			if knots := s.Knots(); knots != nil {
				locate(values, values[:len(tile)], knots)
			}
			for i, v := range values[:len(tile)] {
				out[i*columns+column] = v
			}
		}
		out = out[len(tile)*columns:]
	}
	return all
}

// KeepLevels returns in with only some of the categories of its embedding, or of
// the knots of its learned curves. Categories that also have equals features all stay.
func (in Input) KeepLevels(levels []int) Input {
	if slices.ContainsFunc(in.Features, func(f Feature) bool { return f.Kind == Equals }) {
		return in
	}
	features := slices.Clone(in.Features)
	for i, f := range features {
		if in.LooksUp(f) {
			features[i].Knots, features[i].Levels = indices.Pick(f.Knots, 1, levels), indices.Pick(f.Levels, 1, levels)
		}
	}
	in.Categories, in.Features = indices.Pick(in.Categories, 1, levels), features
	return in
}

// Deviations returns the standard deviation of each feature of inputs, over rows of t.
func Deviations(inputs []Input, t *Table, rows []int32) (deviations []float32, err error) {
	e := NewEncoder(inputs)
	if err := e.Bind(t); err != nil {
		return nil, err
	}
	const tileRows = 64
	sums, squares, x := make([]float64, e.width), make([]float64, e.width), make([]float32, tileRows*e.width)
	for tile := range slices.Chunk(rows, tileRows) {
		e.Encode(tile, x)
		for row := range slices.Chunk(x[:len(tile)*e.width], e.width) {
			for i, v := range row {
				sums[i] += float64(v)
				squares[i] += float64(v) * float64(v)
			}
		}
	}
	for i, sum := range sums {
		mean := sum / float64(len(rows))
		deviations = append(deviations, float32(math.Sqrt(max(squares[i]/float64(len(rows))-mean*mean, 0))))
	}
	return deviations, nil
}
