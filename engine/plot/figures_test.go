package plot_test

import (
	"fmt"
	"math"

	"github.com/netbreed/netbreed/engine/plot"
	"github.com/netbreed/netbreed/engine/random"
)

func axis(label string, low, high float64, n int) plot.Axis {
	a := plot.Axis{Label: label}
	for i := range n {
		a.Values = append(a.Values, low+(high-low)*float64(i)/float64(max(n-1, 1)))
	}
	return a
}

// over samples f on the grid of x and y, or along x if y has no values.
func over(x, y plot.Axis, f func(x, y float64) float64) []float64 {
	ys := y.Values
	if len(ys) == 0 {
		ys = []float64{0}
	}
	var zs []float64
	for _, v := range ys {
		for _, u := range x.Values {
			zs = append(zs, f(u, v))
		}
	}
	return zs
}

// everyFigure returns one figure of each kind, with n values along each axis,
// all taken from value, and with label wherever text goes.
func everyFigure(n, classes int, label string, value func(x, y float64) float64) map[string]plot.Figure {
	x, y, none := axis(label, -3, 3, n), axis(label, -2, 2, n), plot.Axis{Label: label}
	line, plane := over(x, none, value), over(x, y, value)
	rng := random.New(1)
	var rows, classed, guesses, pairs, path []plot.Point
	for i, u := range x.Values {
		v := 4*rng.Float64() - 2
		rows = append(rows, plot.Point{X: u, Y: v, Z: value(u, v)})
		classed = append(classed, plot.Point{X: u, Y: v, Z: float64(i % classes)})
		guesses = append(guesses, plot.Point{X: float64(i % classes), Y: float64((i + i%7/6) % classes)})
		pairs = append(pairs, plot.Point{X: float64(i + 1), Y: line[i]})
		path = append(path, plot.Point{X: u / 2, Y: math.Sin(u), Z: value(u/2, math.Sin(u))})
	}
	var last, lowest *plot.Point
	if n > 0 {
		last, lowest = &pairs[n-1], &path[n-1]
	}
	var names []string
	var lines, planes [][]float64
	for k := range classes {
		share := func(u, v float64) float64 {
			sin, cos := math.Sincos(float64(k))
			return 1 / (1 + math.Exp(value(u, v)/9-3*u*cos-3*v*sin))
		}
		names = append(names, fmt.Sprint(label, k))
		lines, planes = append(lines, over(x, none, share)), append(planes, over(x, y, share))
	}
	landscape := plot.Landscape{Title: label, X: x, Y: y, ZLabel: label, Z: plane, Minimum: lowest, Search: plot.Sample(rows, 5), Descent: path}
	curve, surface := landscape, landscape
	curve.Y, curve.Z, surface.Surface = none, line, true
	categories := axis(label, -0.5, float64(classes)-0.5, n)
	categories.Categories = names
	return map[string]plot.Figure{
		"progress":   plot.Progress{Title: label, Note: label, XLabel: label, YLabel: label, Steps: x.Values, Series: []plot.Series{{Name: label, Values: line}}},
		"pareto":     plot.Pareto{Title: label, XLabel: label, YLabel: label, Front: pairs, Chosen: last},
		"parity":     plot.Parity{Title: label, Target: label, Rows: pairs},
		"confusion":  plot.Confusion{Title: label, Classes: names, Rows: guesses},
		"shares":     plot.Regions{Title: label, X: x, Y: none, Names: names, Shares: lines, Rows: classed},
		"regions":    plot.Regions{Title: label, X: x, Y: y, Names: names, Shares: planes, Rows: classed},
		"profile":    plot.Response{Title: label, X: x, Target: label, Z: line, Rows: rows},
		"response":   plot.Response{Title: label, X: x, Y: y, Target: label, Z: plane, Rows: rows},
		"categories": plot.Response{Title: label, X: categories, Y: y, Target: label, Z: plane, Rows: rows},
		"curve":      curve,
		"map":        landscape,
		"surface":    surface,
	}
}

func himmelblau(x, y float64) float64 {
	a, b := x*x+y-11, x+y*y-7
	return a*a + b*b
}
