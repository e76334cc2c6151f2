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
	"github.com/netbreed/netbreed/internal/indices"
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
	// ChildMutation, if set, takes Mutation's place for the children of Crossover.
	// If those share nothing with their parents, it may save a copy and change them in place.
	ChildMutation Mutation[G]

	// Parallel, if set, shares out the crossing and mutating, which must then be
	// safe for concurrent use. It calls work for every i below n, in any order.
	Parallel func(ctx context.Context, n int, work func(ctx context.Context, i int) error) error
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

	members, survivors := make([]Member[G], c.Size), c.Size-2*pairs
	for i, fittest := range p.Ranking()[:elite] {
		members[i].Parents = []int{fittest}
	}
	for i := elite; i < survivors; i++ {
		members[i].Parents = []int{pick(rng)}
	}
	for i := survivors; i < c.Size; i += 2 {
		a, b := pick(rng), pick(rng)
		members[i].Parents, members[i+1].Parents = []int{a, b}, []int{b, a}
	}
	changed := make([]bool, c.Size)
	mutants := min(int(math.Round(c.MutationRate*float64(c.Size))), c.Size-elite)
	for _, i := range rng.Perm(c.Size - elite)[:mutants] {
		changed[elite+i] = true
	}

	childMutation := c.Mutation
	if c.ChildMutation != nil {
		childMutation = c.ChildMutation
	}
	mutate := func(mutation Mutation[G], i int) {
		if changed[i] {
			members[i].Genome = mutation.Mutate(c.stream(generation, i, mutating), members[i].Genome)
		}
	}
	err := c.each(ctx, survivors+pairs, func(i int) {
		if i < survivors {
			parents := members[i].Parents
			members[i] = p.Members[parents[0]]
			members[i].Parents = parents
			mutate(c.Mutation, i)
			return
		}
		i = survivors + 2*(i-survivors)
		a, b := &p.Members[members[i].Parents[0]], &p.Members[members[i].Parents[1]]
		members[i].Genome, members[i+1].Genome = c.Crossover.Cross(c.stream(generation, i, crossing), a.Genome, b.Genome)
		mutate(childMutation, i)
		mutate(childMutation, i+1)
		changed[i], changed[i+1] = true, true
	})
	if err != nil {
		return nil, err
	}
	next := *p
	next.Generation, next.Members = generation, members
	return &next, c.evaluate(ctx, &next, changed)
}

// each calls work for every i below n.
func (c *Cycle[G]) each(ctx context.Context, n int, work func(i int)) error {
	if c.Parallel == nil {
		for i := range n {
			work(i)
		}
		return nil
	}
	return c.Parallel(ctx, n, func(_ context.Context, i int) error {
		work(i)
		return nil
	})
}

func (c *Cycle[G]) evaluate(ctx context.Context, p *Population[G], changed []bool) error {
	fresh := indices.Where(changed)
	if err := c.Evaluate(ctx, p.Generation, p.Members, fresh); err != nil {
		return err
	}
	for _, i := range fresh {
		m := &p.Members[i]
		m.Fitness = 0
		if math.IsNaN(m.Error) || math.IsInf(m.Error, 0) {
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
