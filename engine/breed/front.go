package breed

import (
	"cmp"
	"slices"

	"github.com/netbreed/netbreed/engine/nn"
)

// A point is a network and its place in the trade-off between size and error.
type point struct {
	Network    *nn.Network
	Sight      sight // what it reads
	Parameters int
	Error      float64
}

// point returns the place of a genome that has been tried.
func (r *Run) point(g Genome) point {
	v := r.view(g.Recipe.Encoding, 0)
	return point{Network: g.Scored(), Sight: v.sight, Parameters: v.parameters(g.Scored()), Error: r.meanError(g.Folds)}
}

func (p point) dominates(q point) bool { return p.Parameters <= q.Parameters && p.Error <= q.Error }

// A front is points of which none dominates another, smallest first.
type front []point

// with returns the front of f and p. It leaves f unchanged.
func (f front) with(p point) front {
	if slices.ContainsFunc(f, func(q point) bool { return q.dominates(p) }) {
		return f
	}
	return f.holding(p)
}

// holding returns f with p on it, even at the cost of points that dominate p.
func (f front) holding(p point) front {
	f = slices.DeleteFunc(slices.Clone(f), func(q point) bool { return p.dominates(q) || q.dominates(p) })
	at, _ := slices.BinarySearchFunc(f, p, func(a, b point) int { return cmp.Compare(a.Parameters, b.Parameters) })
	return slices.Insert(f, at, p)
}
