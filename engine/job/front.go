package job

import (
	"cmp"
	"slices"
)

// A Front is the trade-off between size and error: entries of which none dominates another, smallest first.
type Front []Entry

// Dominates reports whether e is as small and as accurate as other.
func (e Entry) Dominates(other Entry) bool {
	return e.Parameters <= other.Parameters && e.Error <= other.Error
}

// Dominates reports whether any of f does.
func (f Front) Dominates(e Entry) bool {
	return slices.ContainsFunc(f, func(other Entry) bool { return other.Dominates(e) })
}

// With returns the front of f and e. It leaves f unchanged.
func (f Front) With(e Entry) Front {
	if f.Dominates(e) {
		return f
	}
	return f.Holding(e)
}

// Holding returns f with e on it, even at the cost of entries that dominate e.
func (f Front) Holding(e Entry) Front {
	f = slices.DeleteFunc(slices.Clone(f), func(other Entry) bool { return e.Dominates(other) || other.Dominates(e) })
	at, _ := slices.BinarySearchFunc(f, e, func(a, b Entry) int { return cmp.Compare(a.Parameters, b.Parameters) })
	return slices.Insert(f, at, e)
}
