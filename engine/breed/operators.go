package breed

import (
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/genome"
)

type cycle = evolve.Cycle[Genome]

// operators returns a cycle with the selection, crossover and mutation that c
// names or supplies. Whatever they make is brought inside space.
func (c Config) operators(m *compute.Machine, space *genome.Space) *cycle {
	e := c.Evolution
	made := &cycle{Seed: c.Seed, Size: *e.Population, Elite: *e.Elite, CrossoverRate: *e.CrossoverRate, MutationRate: *e.MutationRate}
	if c.Crossover == nil && c.Mutation == nil { // a caller's operators may keep state
		made.Parallel = m.For
	}
	if made.Selection = c.Selection; c.Selection == nil {
		made.Selection = selections(*e.TournamentSize)[*e.Selection]
	}
	if c.Crossover == nil {
		c.Crossover = space.Crossover(e.Crossover)
	}
	if c.Mutation == nil {
		c.Mutation = space.Mutation(e.Mutation)
	}
	admit := func(rng *rand.Rand, g Genome) Genome {
		g = Genome{Network: g.Network, Recipe: g.Recipe} // without what an evaluation left
		space.Confine(rng, &g)
		return g
	}
	made.Crossover = evolve.CrossoverFunc[Genome](func(rng *rand.Rand, a, b Genome) (Genome, Genome) {
		a, b = c.Crossover.Cross(rng, a, b)
		return admit(rng, a), admit(rng, b)
	})
	made.Mutation = evolve.MutationFunc[Genome](func(rng *rand.Rand, g Genome) Genome { return admit(rng, c.Mutation.Mutate(rng, g)) })
	return made
}

func selections(tournament int) map[string]evolve.Selection {
	return map[string]evolve.Selection{"tournament": evolve.Tournament{Size: tournament}, "roulette": evolve.Roulette{}, "rank": evolve.Rank{}}
}
