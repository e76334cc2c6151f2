package evolve

import "math/rand/v2"

// Fitness rates a genome whose error is known and finite. Higher is fitter,
// and it must be positive.
type Fitness[G any] interface {
	Fitness(genome G, err float64) float64
}

// Crossover makes two children, and leaves the parents unchanged.
type Crossover[G any] interface {
	Cross(rng *rand.Rand, a, b G) (G, G)
}

// Mutation returns a changed copy of a genome.
type Mutation[G any] interface {
	Mutate(rng *rand.Rand, genome G) G
}

// FitnessFunc makes a function a [Fitness].
type FitnessFunc[G any] func(genome G, err float64) float64

// Fitness calls f.
func (f FitnessFunc[G]) Fitness(genome G, err float64) float64 { return f(genome, err) }

// CrossoverFunc makes a function a [Crossover].
type CrossoverFunc[G any] func(rng *rand.Rand, a, b G) (G, G)

// Cross calls f.
func (f CrossoverFunc[G]) Cross(rng *rand.Rand, a, b G) (G, G) { return f(rng, a, b) }

// MutationFunc makes a function a [Mutation].
type MutationFunc[G any] func(rng *rand.Rand, genome G) G

// Mutate calls f.
func (f MutationFunc[G]) Mutate(rng *rand.Rand, genome G) G { return f(rng, genome) }

// InverseError is the fitness of an error that is never negative:
//
//	F = 1 / (error + 1e-9)
//
// It is steep near zero, which proportionate selection needs.
type InverseError[G any] struct{}

// Fitness implements [Fitness].
func (InverseError[G]) Fitness(_ G, err float64) float64 { return 1 / (err + 1e-9) }
