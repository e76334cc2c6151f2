package breed

import (
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/internal/genome"
)

type cycle = evolve.Cycle[Genome]

// operators returns a cycle with the selection, crossover and mutation that c
// names or supplies. Whatever they make is brought inside space.
func (c Config) operators(m *compute.Machine, space *genome.Space) *cycle {
	e := c.Evolution
	made := &cycle{Seed: c.Seed, Size: *e.Population, Elite: *e.Elite, CrossoverRate: *e.CrossoverRate, MutationRate: *e.MutationRate}
	if made.Selection = c.Selection; c.Selection == nil {
		made.Selection = selections(*e.TournamentSize)[*e.Selection]
	}
	confine := func(rng *rand.Rand, g Genome) Genome {
		g = Genome{Network: g.Network, Hyperparameters: g.Hyperparameters} // without what an evaluation left
		space.Confine(rng, &g)
		return g
	}
	confined := func(m evolve.Mutation[Genome]) evolve.MutationFunc[Genome] {
		return func(rng *rand.Rand, g Genome) Genome { return confine(rng, m.Mutate(rng, g)) }
	}
	// A caller's operators may keep state, and their children may share memory.
	if c.Crossover == nil && c.Mutation == nil {
		made.Parallel, made.ChildMutation = m.For, confined(space.Mutation(e.Mutation))
	}
	if c.Crossover == nil {
		c.Crossover = space.Crossover(e.Crossover)
	}
	if c.Mutation == nil {
		inPlace := space.Mutation(e.Mutation)
		c.Mutation = evolve.MutationFunc[Genome](func(rng *rand.Rand, g Genome) Genome { return inPlace.Mutate(rng, g.Clone()) })
	}
	made.Mutation = confined(c.Mutation)
	made.Crossover = evolve.CrossoverFunc[Genome](func(rng *rand.Rand, a, b Genome) (Genome, Genome) {
		a, b = c.Crossover.Cross(rng, a, b)
		return confine(rng, a), confine(rng, b)
	})
	return made
}

func selections(tournament int) map[string]evolve.Selection {
	return map[string]evolve.Selection{"tournament": evolve.Tournament{Size: tournament}, "roulette": evolve.Roulette{}, "rank": evolve.Rank{}}
}
