package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/netbreed/netbreed/engine/random"
)

// Made-up inputs run from -1 to 1 in so many steps each way.
const inputSteps = 10_000

func input(step int) float64 { return float64(step-inputSteps) / inputSteps }

// A labeller turns a random linear teacher's outputs into targets, in place.
type labeller func(rng *rand.Rand, taught []float64)

// signs gives each output's sign as 0 or 1, wrongly one time in ten.
func signs(rng *rand.Rand, taught []float64) {
	for i, y := range taught {
		if taught[i] = 0; (y > 0) != (rng.IntN(10) == 0) {
			taught[i] = 1
		}
	}
}

// classes marks the highest output, or a random one in one row of ten.
func classes(rng *rand.Rand, taught []float64) {
	class := slices.Index(taught, slices.Max(taught))
	if rng.IntN(10) == 0 {
		class = rng.IntN(len(taught))
	}
	clear(taught)
	taught[class] = 1
}

func sines(_ *rand.Rand, taught []float64) {
	for i, y := range taught {
		taught[i] = math.Sin(y)
	}
}

// patterns returns a spec's data section.
func patterns(rows, inputs, outputs int, label labeller) object {
	rng := random.New(1)
	draw := func(rows int) [][]float64 {
		m := make([][]float64, rows)
		for i := range m {
			for range inputs {
				m[i] = append(m[i], input(rng.IntN(2*inputSteps)))
			}
		}
		return m
	}
	teacher, x, y := draw(outputs), draw(rows), make([][]float64, rows)
	for row := range y {
		y[row] = make([]float64, outputs)
		for output, weights := range teacher {
			for i, w := range weights {
				y[row][output] += w * x[row][i]
			}
		}
		label(rng, y[row])
	}
	return object{"inputs": x, "targets": y}
}

// measurements returns CSV with columns of numbers x1, x2, …, and last a class,
// which depends on the first four and on chance.
func measurements(rows, columns int) []byte {
	cells := make([]string, 2*inputSteps)
	for step := range cells {
		cells[step] = strconv.FormatFloat(input(step), 'f', 4, 64) + ","
	}
	text, rng, x := make([]byte, 0, 8*rows*columns), random.New(1), make([]float64, columns-1)
	for i := range x {
		text = fmt.Appendf(text, "x%d,", i+1)
	}
	text = append(text, "class\n"...)
	for range rows {
		for i := range x {
			step := rng.IntN(len(cells))
			text, x[i] = append(text, cells[step]...), input(step)
		}
		class := "low\n"
		if math.Sin(3*x[0])+2*x[1]*x[2]+x[3] > 0.3*rng.NormFloat64() {
			class = "high\n"
		}
		text = append(text, class...)
	}
	return text
}
