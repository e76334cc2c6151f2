package job_test

import (
	"context"
	"fmt"
	"log"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
)

// This puts a run down after one step, and completes it from its checkpoint.
func Example() {
	ctx := context.Background()
	xor, _ := dataset.Gate("xor")
	start := func() job.Run {
		config := breed.Config{Seed: 1, Evolution: breed.Options{Generations: new(2)}}
		run, err := breed.New(compute.New(kernel.Best(), 1), problem.FromPatterns(xor), config)
		if err != nil {
			log.Fatal(err)
		}
		return run
	}

	first := start()
	if _, err := first.Step(ctx); err != nil {
		log.Fatal(err)
	}
	checkpoint, err := first.Checkpoint()
	if err != nil {
		log.Fatal(err)
	}

	second := start()
	if err := second.Restore(checkpoint); err != nil {
		log.Fatal(err)
	}
	outcome, err := job.Complete(ctx, second)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(outcome.Summary.StoppedBy)
	// Output: generations
}
