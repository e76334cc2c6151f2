package plot

import (
	"math"
	"slices"
	"testing"
)

func TestOutlinesEncloseTheAreaOfARing(t *testing.T) {
	var g grid
	for i := range 101 {
		g.xs = append(g.xs, -3+0.06*float64(i))
	}
	g.ys = g.xs
	for _, y := range g.ys {
		for _, x := range g.xs {
			g.zs = append(g.zs, -math.Abs(math.Hypot(x, y)-1.5))
		}
	}
	loops, enclosed := g.outlines(-0.5), 0.0
	for _, loop := range loops {
		for i, p := range loop {
			q := loop[(i+1)%len(loop)]
			enclosed += (p.X*q.Y - q.X*p.Y) / 2
		}
	}
	if want := math.Pi * (2*2 - 1*1); len(loops) != 2 || !(math.Abs(enclosed-want) < 0.01) {
		t.Errorf("%d loops enclose %g; want 2 and %g", len(loops), enclosed, want)
	}
}

func TestEnvelopeKeepsSpikesAndEnds(t *testing.T) {
	xs, ys := make([]float64, 100_000), make([]float64, 100_000)
	for i := range xs {
		xs[i] = float64(i)
	}
	ys[12_345], ys[12_346], ys[12_250] = 7, -7, math.NaN()
	points := envelope(xs, ys)
	for _, want := range []Point{{X: 0}, {X: 12_345, Y: 7}, {X: 12_346, Y: -7}, {X: 99_999}} {
		if !slices.Contains(points, want) {
			t.Errorf("%v is lost", want)
		}
	}
	if len(points) > 1000 {
		t.Errorf("%d points are kept", len(points))
	}
}
