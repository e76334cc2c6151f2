// Package indices makes lists of positions, to be sorted, shuffled or cut.
package indices

import (
	"cmp"
	"slices"
)

// UpTo returns 0, 1, ..., n-1.
func UpTo[T int | int32](n T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = T(i)
	}
	return all
}

// Falling returns the positions of values from the highest to the lowest, the earlier of equals first.
func Falling(values []float64) []int {
	order := UpTo(len(values))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return order
}

// Where returns the positions that are marked, or nil if none is.
func Where(marked []bool) (positions []int) {
	for i := range marked {
		if marked[i] {
			positions = append(positions, i)
		}
	}
	return positions
}

// Pick returns the rows of values, each so wide, at some positions. Nil stays nil.
func Pick[T any, I int | int32](values []T, width int, positions []I) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, 0, len(positions)*width)
	for _, i := range positions {
		picked = append(picked, values[int(i)*width:][:width]...)
	}
	return picked
}

// Merge returns the positions of a and b together, in order.
func Merge(a, b []int32) []int32 { return slices.Sorted(slices.Values(slices.Concat(a, b))) }
