package plot

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// MaxMarks is the most rows that a figure shows. More are thinned evenly.
const MaxMarks = 800

// picks returns at most limit evenly spread indices below n, the first and last among them.
func picks(n, limit int) []int {
	indices := make([]int, min(n, limit))
	for i := 1; i < len(indices); i++ {
		indices[i] = i * (n - 1) / (len(indices) - 1)
	}
	return indices
}

// Sample returns at most limit of the items, evenly spread, the first and last among them.
func Sample[T any](items []T, limit int) []T {
	kept := make([]T, 0, min(len(items), limit))
	for _, i := range picks(len(items), limit) {
		kept = append(kept, items[i])
	}
	return kept
}

// envelope returns the points of a line, thinned to the ends and to the lowest
// and highest of each stretch, so that no spike is lost.
func envelope(xs, ys []float64) []Point {
	const stretches = 400
	n := min(len(xs), len(ys))
	size := (n + stretches - 1) / stretches
	var kept []int
	for start := 0; start < n; start += size {
		low, high := start, start
		for i := start; i < min(start+size, n); i++ {
			if finite(ys[i]) && (ys[i] < ys[low] || !finite(ys[low])) {
				low = i
			}
			if finite(ys[i]) && (ys[i] > ys[high] || !finite(ys[high])) {
				high = i
			}
		}
		kept = append(kept, low, high, 0, n-1)
	}
	slices.Sort(kept)
	var points []Point
	for _, i := range slices.Compact(kept) {
		points = append(points, Point{X: xs[i], Y: ys[i]})
	}
	return points
}

// spread returns a sample of rows, nudged apart along axes of categories,
// where they would hide each other. Irrational steps scatter them evenly.
func spread(rows []Point, x, y Axis) []Point {
	rows = Sample(rows, MaxMarks)
	for i := range rows {
		if len(x.Categories) > 0 {
			rows[i].X += 0.6 * (math.Mod(float64(i)*0.7548777, 1) - 0.5)
		}
		if len(y.Categories) > 0 {
			rows[i].Y += 0.6 * (math.Mod(float64(i)*0.5698403, 1) - 0.5)
		}
	}
	return rows
}

// apart returns the places without those that crowd an earlier one.
func apart(places []vg.Point) (kept []vg.Point) {
	const room = 9 // points
	for _, p := range places {
		if !slices.ContainsFunc(kept, func(q vg.Point) bool { return p.Sub(q).Dot(p.Sub(q)) < room*room }) {
			kept = append(kept, p)
		}
	}
	return kept
}

// coordinates returns the points' values along each axis.
func coordinates(points []Point) (xs, ys, zs []float64) {
	for _, p := range points {
		xs = append(xs, p.X)
		ys = append(ys, p.Y)
		zs = append(zs, p.Z)
	}
	return xs, ys, zs
}

// sideOn returns the points as seen from the side, with their values as heights.
func sideOn(points []Point) []Point {
	seen := make([]Point, len(points))
	for i, p := range points {
		seen[i] = Point{X: p.X, Y: p.Z}
	}
	return seen
}
