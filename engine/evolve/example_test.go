package evolve_test

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/evolve"
)

// squareRoot breeds numbers whose square is near 2.
func squareRoot() *evolve.Cycle[float64] {
	return &evolve.Cycle[float64]{
		Seed: 1, Size: 30, Elite: 1, CrossoverRate: 0.6, MutationRate: 0.3,
		Create: func(rng *rand.Rand, _ int) float64 { return 10 * rng.Float64() },
		Evaluate: func(_ context.Context, _ int, members []evolve.Member[float64], fresh []int) error {
			for _, i := range fresh {
				miss := members[i].Genome*members[i].Genome - 2
				members[i].Error = miss * miss
			}
			return nil
		},
		Fitness:   evolve.InverseError[float64]{},
		Selection: evolve.Tournament{Size: 3},
		Crossover: evolve.CrossoverFunc[float64](func(rng *rand.Rand, a, b float64) (float64, float64) {
			shift := rng.Float64() * (b - a)
			return a + shift, b - shift
		}),
		Mutation: evolve.MutationFunc[float64](func(rng *rand.Rand, x float64) float64 {
			return x + 0.1*rng.NormFloat64()
		}),
	}
}

func Example() {
	ctx, cycle := context.Background(), squareRoot()
	population, err := cycle.Start(ctx)
	for err == nil && population.Generation < 50 {
		population, err = cycle.Next(ctx, population)
	}
	fmt.Printf("%.3f %v\n", population.Best.Genome, err)
	// Output: 1.414 <nil>
}
