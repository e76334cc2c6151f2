package genome

import "math/rand/v2"

// A Range is [min, max], both included.
type Range []int

// Min returns the low end.
func (r Range) Min() int { return r[0] }

// Max returns the high end.
func (r Range) Max() int { return r[1] }

// Clamp returns the number in r that is nearest to n.
func (r Range) Clamp(n int) int { return min(max(n, r.Min()), r.Max()) }

// Excludes reports whether r is set and n lies outside it.
func (r Range) Excludes(n int) bool { return r != nil && r.Clamp(n) != n }

// Draw returns a number in r at random.
func (r Range) Draw(rng *rand.Rand) int { return r.Min() + rng.IntN(r.Max()-r.Min()+1) }

// Cover returns the least range that holds r and n.
func (r Range) Cover(n int) Range {
	if r == nil {
		return Range{n, n}
	}
	return Range{min(r.Min(), n), max(r.Max(), n)}
}
