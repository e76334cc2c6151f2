package breed_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// This breeds a classifier of at most 100 parameters for a table.
func Example() {
	penguins, err := problem.FromTable(dataset.Penguins(), &problem.Options{Target: problem.Names{"species"}}, 1)
	if err != nil {
		log.Fatal(err)
	}
	config := breed.Config{Seed: 1, Evolution: breed.Options{MaxParameters: new(100), Generations: new(1)}}
	run, err := breed.New(compute.New(kernel.Best(), 2), penguins, config)
	if err != nil {
		log.Fatal(err)
	}
	outcome, err := job.Complete(context.Background(), run)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("small:", outcome.Model.Parameters() <= 100)
	fmt.Println("accurate:", *outcome.Summary.Test.ErrorRate < 0.05)
	// Output:
	// small: true
	// accurate: true
}

// This breeds XOR without gradients, from a node function, a fitness and a mutation of its own.
func Example_plugIns() {
	bump := nn.Function{Custom: &nn.Custom{At: func(net float32) float32 { return float32(math.Exp(-float64(net * net))) }}}
	fewNodes := func(g breed.Genome, err float64) float64 {
		return 1 / (err + 0.1*float64(g.Network.Structure().Hidden[0]))
	}
	cauchyNoise := func(rng *rand.Rand, g breed.Genome) breed.Genome {
		g = g.Clone()
		for layer := range g.Network.Layers() {
			node := rng.IntN(layer.Nodes())
			layer.Row(node)[rng.IntN(layer.Inputs)] += float32(0.3 * math.Tan(math.Pi*(rng.Float64()-0.5)))
			layer.Biases[node] += float32(0.3 * rng.NormFloat64())
		}
		return g
	}

	xor, _ := dataset.Gate("xor")
	run, err := breed.New(compute.New(kernel.Best(), 2), problem.FromPatterns(xor), breed.Config{
		Training:  fit.Training{Epochs: new(0)},
		Evolution: breed.Options{Layers: breed.Range{1, 1}, Nodes: breed.Range{1, 4}},
		Function:  &bump,
		Fitness:   evolve.FitnessFunc[breed.Genome](fewNodes),
		Mutation:  evolve.MutationFunc[breed.Genome](cauchyNoise),
	})
	if err != nil {
		log.Fatal(err)
	}
	outcome, err := job.Complete(context.Background(), run)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("hidden:", outcome.Model.Network.Structure().Hidden, "wrong:", *outcome.Summary.Train.ErrorRate)
	// Output: hidden: [1] wrong: 0
}
