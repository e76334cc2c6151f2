package genome

import (
	"errors"
	"fmt"

	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
)

// Stored is a [Genome] as checkpoints and tasks hold it. See package stored.
type Stored struct {
	Network, Pruned *nn.Network
	Recipe          job.Hyperparameters // by the name that earlier checkpoints have
	Seed            uint64
}

// Store returns g's stored form.
func (g Genome) Store() Stored { return Stored{g.Network, g.Pruned, g.Hyperparameters, g.Seed} }

// Genome returns the genome that s holds.
func (s Stored) Genome() Genome { return Genome{s.Network, s.Recipe, s.Pruned, s.Seed} }

// Validate reports whether s is whole. Networks check themselves as they are read.
func (s Stored) Validate() error {
	if s.Network == nil {
		return errors.New("a genome has no network")
	}
	return nil
}

// A StoredPopulation is a generation as checkpoints of every version hold it.
type StoredPopulation struct {
	Generation                 int
	Members                    []storedMember
	Best                       storedMember
	BestGeneration, BestMember int
	Lowest                     float64
}

type storedMember struct {
	Genome         Stored
	Parents        []int
	Error, Fitness float64
}

// StorePopulation returns p's stored form, or nil for nil.
func StorePopulation(p *evolve.Population[Genome]) *StoredPopulation {
	if p == nil {
		return nil
	}
	store := func(m evolve.Member[Genome]) storedMember {
		return storedMember{m.Genome.Store(), m.Parents, m.Error, m.Fitness}
	}
	s := &StoredPopulation{p.Generation, make([]storedMember, 0, len(p.Members)), store(p.Best), p.BestGeneration, p.BestMember, p.Lowest}
	for _, m := range p.Members {
		s.Members = append(s.Members, store(m))
	}
	return s
}

// Population returns the population that s holds, or nil for nil.
func (s *StoredPopulation) Population() *evolve.Population[Genome] {
	if s == nil {
		return nil
	}
	load := func(m storedMember) evolve.Member[Genome] {
		return evolve.Member[Genome]{Genome: m.Genome.Genome(), Parents: m.Parents, Error: m.Error, Fitness: m.Fitness}
	}
	p := &evolve.Population[Genome]{Generation: s.Generation, Best: load(s.Best), BestGeneration: s.BestGeneration, BestMember: s.BestMember, Lowest: s.Lowest}
	for _, m := range s.Members {
		p.Members = append(p.Members, load(m))
	}
	return p
}

// Validate reports whether s, which may be nil, is whole.
func (s *StoredPopulation) Validate() error {
	if s == nil {
		return nil
	}
	if s.BestMember < 0 || s.BestMember >= len(s.Members) || s.Generation < 0 {
		return errors.New("the population does not hold its fittest member")
	}
	for i, m := range s.Members {
		if err := m.Genome.Validate(); err != nil {
			return fmt.Errorf("member %d: %w", i, err)
		}
	}
	return nil
}

// lastGeneration is the part that the checkpoints of all runs that breed share.
type lastGeneration struct {
	Population *StoredPopulation
	Split      uint64
}

func (l *lastGeneration) Validate() error { return l.Population.Validate() }

// LastGeneration returns the genomes in a checkpoint of any version, fittest
// first, and what identifies the rows that their weights have seen.
func LastGeneration(checkpoint []byte) (genomes []Genome, split uint64, err error) {
	var last lastGeneration
	if err := stored.Peek(checkpoint, &last); err != nil || last.Population == nil {
		return nil, 0, err
	}
	p := last.Population.Population()
	for _, i := range p.Ranking() {
		genomes = append(genomes, p.Members[i].Genome)
	}
	return genomes, last.Split, nil
}
