package fit_test

import (
	"context"
	"fmt"
	"log"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
)

// Learn XOR by textbook backpropagation, until the total squared error is 0.04.
func Example() {
	xor, _ := dataset.Gate("xor")
	config := fit.Config{Training: fit.Training{TargetError: new(0.04)}, Seed: 1}
	run, err := fit.New(compute.New(kernel.Best(), 1), problem.FromPatterns(xor), config)
	if err != nil {
		log.Fatal(err)
	}
	outcome, err := job.Complete(context.Background(), run)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Model.Network.Structure().Hidden, outcome.Summary.StoppedBy, *outcome.Summary.Train.ErrorRate)
	// Output: [4] target_error 0
}
