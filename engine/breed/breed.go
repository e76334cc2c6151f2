// Package breed evolves networks: their shapes, their weights and, on a table,
// the hyperparameters that train them.
//
// On patterns, and wherever there are no gradients, a run is the textbook's genetic
// algorithm: members train for a while in each generation, and children inherit
// what was learnt. On a table, the population teaches the answer: see package search.
package breed

import (
	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/search"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/problem"
)

type (
	// A Genome is a network and the way to train it.
	Genome = genome.Genome
	// A Range is [min, max], both included.
	Range = genome.Range
)

// A Run breeds networks, here or on other workers, and keeps their front of size against error.
type Run interface {
	job.Distributed
	job.MultiObjective
}

// New returns a run of c on p. It resolves c, so c may leave anything open.
func New(m *compute.Machine, p *problem.Problem, c Config) (Run, error) {
	base, err := c.resolve(p)
	if err == nil && c.Start != nil {
		p, err = p.Adopt(c.Start)
	}
	if err != nil {
		return nil, err
	}
	if c.Start != nil && c.Modular != nil {
		c.Start = new(*c.Start)
		c.Start.Network = c.Start.Network.Clone()
		c.Modular.Restrict(c.Start.Network.Gate, c.Start.Inputs)
	}
	if !c.searches(p) {
		return newTextbook(m, p, c, base), nil
	}
	s := c.search(p, base)
	s.Ancestors, _, err = c.earlier()
	s.Operators = func() *cycle { return c.operators(m, s.Space) }
	return search.New(m, p, s), err
}

// search returns the search on a table that c asks for, as far as c is resolved.
func (c *Config) search(p *problem.Problem, base fit.Config) search.Config {
	e := c.Evolution
	s := search.Config{
		Seed: c.Seed, Seconds: c.Seconds, Memory: c.Memory, Remote: c.Remote, Start: c.Start, Fitness: c.Fitness,
		Base: base, Fixed: c.Training, Space: c.boundedSpace(p, base), Caps: c.caps(), BreedsActivation: c.breedsActivation(),
		Population: orZero(e.Population), Generations: orZero(e.Generations), Patience: orZero(e.Patience), TargetError: orZero(c.Training.TargetError),
	}
	if c.Modular != nil {
		s.GateRate = orZero(c.Modular.GateRate)
	}
	if orZero(e.Fitness) == "size" {
		s.SizePrice = orZero(e.SizePrice)
	}
	return s
}

// Bytes returns about how much memory a run of c takes on so many slots, besides p's own.
// On a table, it is within c.Memory if any run can be.
func (c Config) Bytes(p *problem.Problem, slots int) (int64, error) {
	base, err := c.resolve(p)
	if err != nil {
		return 0, err
	}
	if c.searches(p) {
		return c.search(p, base).Bytes(p, slots), nil
	}
	return c.textbookBytes(p, slots), nil
}

func orZero[T any](set *T) (value T) {
	if set != nil {
		value = *set
	}
	return value
}
