// Package evolve is a genetic algorithm over any kind of genome, after
// Mitchell, Machine Learning (1997), chapter 9.
//
// A [Cycle] is handed four algorithms: [Fitness], [Selection], [Crossover] and
// [Mutation]. It keeps no state of its own: each [Population] follows from the
// one before it and the seed, so a stored population resumes exactly.
package evolve

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/random"
)

// A Cycle turns one generation into the next.
type Cycle[G any] struct {
	Seed          uint64
	Size          int     // members in every generation
	Elite         int     // how many of the fittest survive unchanged
	CrossoverRate float64 // the share of a generation that is children
	MutationRate  float64 // the share of a generation that is mutated

	// Create draws a genome for the first generation.
	Create func(rng *rand.Rand, member int) G
	// Evaluate sets the Error of the members at the indexes in fresh; the others
	// survived unchanged. It may replace their genomes, say by trained ones.
	Evaluate func(ctx context.Context, generation int, members []Member[G], fresh []int) error

	Fitness   Fitness[G]
	Selection Selection
	Crossover Crossover[G]
	Mutation  Mutation[G]
}

// The purposes that a cycle draws random numbers for.
const (
	creating = iota
	selecting
	crossing
	mutating
)

// Start evaluates generation 0: the given genomes, then new ones up to Size.
func (c *Cycle[G]) Start(ctx context.Context, given ...G) (*Population[G], error) {
	members := make([]Member[G], c.Size)
	for i := range members {
		if i < len(given) {
			members[i].Genome = given[i]
		} else {
			members[i].Genome = c.Create(c.stream(0, i, creating), i)
		}
	}
	first := &Population[G]{Members: members, Best: Member[G]{Error: math.Inf(1)}, Lowest: math.Inf(1)}
	return first, c.evaluate(ctx, first, slices.Repeat([]bool{true}, c.Size))
}

// Next breeds and evaluates the generation after p, which it leaves unchanged.
// The elite come first, then the other survivors, then the children.
func (c *Cycle[G]) Next(ctx context.Context, p *Population[G]) (*Population[G], error) {
	generation := p.Generation + 1
	rng := c.stream(generation, 0, selecting)
	pick := c.Selection.Picker(p.fitness())
	elite := min(c.Elite, c.Size)
	pairs := min(int(c.CrossoverRate*float64(c.Size)/2), (c.Size-elite)/2)

	members := make([]Member[G], 0, c.Size)
	changed := make([]bool, c.Size)
	survivors := p.Ranking()[:elite]
	for len(survivors) < c.Size-2*pairs {
		survivors = append(survivors, pick(rng))
	}
	for _, i := range survivors {
		survivor := p.Members[i]
		survivor.Parents = []int{i}
		members = append(members, survivor)
	}
	for len(members) < c.Size {
		a, b, at := pick(rng), pick(rng), len(members)
		first, second := c.Crossover.Cross(c.stream(generation, at, crossing), p.Members[a].Genome, p.Members[b].Genome)
		members = append(members, Member[G]{Genome: first, Parents: []int{a, b}}, Member[G]{Genome: second, Parents: []int{b, a}})
		changed[at], changed[at+1] = true, true
	}
	mutants := min(int(math.Round(c.MutationRate*float64(c.Size))), c.Size-elite)
	for _, i := range rng.Perm(c.Size - elite)[:mutants] {
		i += elite
		members[i].Genome = c.Mutation.Mutate(c.stream(generation, i, mutating), members[i].Genome)
		changed[i] = true
	}

	next := *p
	next.Generation, next.Members = generation, members
	return &next, c.evaluate(ctx, &next, changed)
}

func (c *Cycle[G]) evaluate(ctx context.Context, p *Population[G], changed []bool) error {
	fresh := make([]int, 0, len(changed))
	for i := range changed {
		if changed[i] {
			fresh = append(fresh, i)
		}
	}
	if err := c.Evaluate(ctx, p.Generation, p.Members, fresh); err != nil {
		return err
	}
	for _, i := range fresh {
		m := &p.Members[i]
		if m.Fitness = 0; math.IsNaN(m.Error) || math.IsInf(m.Error, 0) {
			m.Error = math.Inf(1)
		} else if fitness := c.Fitness.Fitness(m.Genome, m.Error); fitness > 0 {
			m.Fitness = min(fitness, math.MaxFloat32)
		}
		p.Lowest = min(p.Lowest, m.Error)
		if m.Fitness > p.Best.Fitness {
			p.Best, p.BestGeneration, p.BestMember = *m, p.Generation, i
		}
	}
	return nil
}

func (c *Cycle[G]) stream(generation, member int, purpose uint64) *rand.Rand {
	return random.New(c.Seed, uint64(generation), uint64(member), purpose)
}
