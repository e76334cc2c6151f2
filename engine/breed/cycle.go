package breed

import (
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/evolve"
)

// newCycle puts together the algorithms that the config names or supplies.
func (r *Run) newCycle() *evolve.Cycle[Genome] {
	c, e := r.config, r.config.Evolution
	if c.Fitness == nil {
		c.Fitness = r.namedFitness()
	}
	if c.Selection == nil {
		c.Selection = selections(*e.TournamentSize)[*e.Selection]
	}
	if c.Crossover == nil {
		c.Crossover = crossover{named(e.Crossover, crossings()), r.space.genes}
	}
	if c.Mutation == nil {
		c.Mutation = mutation{named(e.Mutation, changes()), r.space}
	}
	mutate := func(rng *rand.Rand, g Genome) Genome { return r.admit(rng, c.Mutation.Mutate(rng, g)) }
	cycle := &evolve.Cycle[Genome]{
		Seed: c.Seed, Size: *e.Population, Elite: *e.Elite, CrossoverRate: *e.CrossoverRate, MutationRate: *e.MutationRate,
		Create: func(rng *rand.Rand, member int) Genome {
			if len(r.founders) > 0 {
				return mutate(rng, choose(rng, r.founders))
			}
			return r.admit(rng, r.draw(rng, member))
		},
		Evaluate:  r.evaluate,
		Fitness:   c.Fitness,
		Selection: c.Selection,
		Crossover: evolve.CrossoverFunc[Genome](func(rng *rand.Rand, a, b Genome) (Genome, Genome) {
			a, b = c.Crossover.Cross(rng, a, b)
			return r.admit(rng, a), r.admit(rng, b)
		}),
		Mutation: evolve.MutationFunc[Genome](mutate),
	}
	if r.config.Crossover == nil && r.config.Mutation == nil { // a caller's operators may keep state
		cycle.Parallel = r.machine.For
	}
	return cycle
}

// named picks the operators that names lists, repeats included.
func named[T any](names Names, all map[string]T) []T {
	picked := make([]T, len(names))
	for i, name := range names {
		picked[i] = all[name]
	}
	return picked
}

func selections(tournament int) map[string]evolve.Selection {
	return map[string]evolve.Selection{"tournament": evolve.Tournament{Size: tournament}, "roulette": evolve.Roulette{}, "rank": evolve.Rank{}}
}
