// Package landscape maps a network's error along one or two axes through
// its weights, or a formula typed in its place.
//
// A [Run] fills in a [Grid], follows gradient descent across it, and finds its
// minimum with the genetic algorithm. A landscape that is small enough to read
// as a formula is computed from that formula, in float64. Any other runs on the
// vector kernels, through package staged.
package landscape
