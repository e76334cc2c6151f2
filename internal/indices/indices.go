// Package indices makes lists of positions, to be sorted, shuffled or cut.
package indices

// UpTo returns 0, 1, ..., n-1.
func UpTo[T int | int32](n T) []T {
	all := make([]T, n)
	for i := range all {
		all[i] = T(i)
	}
	return all
}
