package evolve

import (
	"math"

	"github.com/netbreed/netbreed/internal/indices"
)

// A Member is one evaluated genome.
type Member[G any] struct {
	Genome  G
	Parents []int   // indexes into the generation before
	Error   float64 // +Inf if its evaluation gave no finite figure
	Fitness float64 // 0 in that case, so that it ranks last
}

// A Population is one generation, and the record of the run up to it.
type Population[G any] struct {
	Generation int
	Members    []Member[G]

	Best           Member[G] // the fittest ever seen; its Fitness is 0 if all have failed
	BestGeneration int       // where Best first appeared
	BestMember     int
	Lowest         float64 // the lowest error ever seen
}

// Ranking returns the members' indexes, fittest first, ties by index.
func (p *Population[G]) Ranking() []int { return indices.Falling(p.fitness()) }

// MeanError returns the mean of the finite errors, or NaN if there are none.
func (p *Population[G]) MeanError() float64 {
	var sum, count float64
	for _, m := range p.Members {
		if !math.IsInf(m.Error, 0) {
			sum += m.Error
			count++
		}
	}
	return sum / count
}

// Stalled returns how many generations have passed since Best appeared.
func (p *Population[G]) Stalled() int { return p.Generation - p.BestGeneration }

func (p *Population[G]) fitness() []float64 {
	fitness := make([]float64, len(p.Members))
	for i, m := range p.Members {
		fitness[i] = m.Fitness
	}
	return fitness
}
