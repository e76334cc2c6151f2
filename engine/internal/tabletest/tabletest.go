// Package tabletest makes seeded tables, and problems on them, for tests.
package tabletest

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// Must returns v, or panics with err.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Table returns so many rows, each with the cells that row draws. The last column is y, and those before it are x0, x1 and so on.
func Table(rows int, row func(rng *rand.Rand) []any, types ...string) *dataset.Table {
	rng, text := random.New(7), &strings.Builder{}
	for i := range rows {
		cells := row(rng)
		if i == 0 {
			for j := range len(cells) - 1 {
				fmt.Fprintf(text, "x%d,", j)
			}
			text.WriteString("y\n")
		}
		for j, cell := range cells {
			if number, ok := cell.(float64); ok {
				cell = fmt.Sprintf("%.4f", number)
			}
			fmt.Fprint(text, cell, map[bool]string{false: ",", true: "\n"}[j == len(cells)-1])
		}
	}
	return Must(dataset.Read(strings.NewReader(text.String()), dataset.ReadOptions{Types: types}))
}

// Numbers returns a table of so many normal columns, and the y that rule gives them.
func Numbers(rows, columns int, rule func(rng *rand.Rand, x []float64) any) *dataset.Table {
	return Table(rows, func(rng *rand.Rand) (cells []any) {
		x := make([]float64, columns)
		for i := range x {
			x[i] = rng.NormFloat64()
			cells = append(cells, x[i])
		}
		return append(cells, rule(rng, x))
	})
}

// Problem returns that of predicting y.
func Problem(t *dataset.Table) *problem.Problem {
	return Must(problem.FromTable(t, &problem.Options{Target: problem.Names{"y"}}, 1))
}

// Samples returns the training and the test rows of that problem.
func Samples(t *dataset.Table) (train, test *problem.Sample) {
	p := Problem(t)
	return p.Sample(p.Train), p.Sample(p.Test)
}
