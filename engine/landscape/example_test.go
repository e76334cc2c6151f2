package landscape_test

import (
	"context"
	"fmt"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/landscape"
	"github.com/netbreed/netbreed/engine/problem"
)

// The error of one sigmoid node on AND, as its bias varies.
func Example() {
	and, _ := dataset.Gate("and")
	run, err := landscape.New(compute.New(kernel.Best(), 1), problem.FromPatterns(and), landscape.Config{
		Network: fit.Shape{Hidden: &[]int{}},
		Landscape: landscape.Options{
			X:     &landscape.Axis{Weights: []string{"b1"}, Range: []float64{-10, 10}},
			Fixed: map[string]float64{"w1": 1, "w2": 1},
		},
	})
	if err == nil {
		_, err = job.Complete(context.Background(), run)
	}
	if err != nil {
		panic(err)
	}
	grid := run.Grid()
	fmt.Println(grid.Expression.Plain)
	fmt.Printf("%.7f at %s = %.4f\n", grid.Minimum.Error, grid.XLabel, grid.Minimum.X)
	// Output:
	// (1/(1+e^(-x)))^2 + 2*(1/(1+e^(-(1+x))))^2 + (1-1/(1+e^(-(2+x))))^2
	// 0.4086538 at b1 = -1.9683
}
