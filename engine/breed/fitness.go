package breed

import (
	"math"

	"github.com/netbreed/netbreed/engine/evolve"
)

// PricedSize is the fitness of an error with a price on size:
//
//	F = 1 / ((error + 1e-9) · parameters^Price)
//
// At a Price of 0.01, twice the parameters must lower the error by 0.7%.
type PricedSize struct{ Price float64 }

// Fitness implements [evolve.Fitness].
func (p PricedSize) Fitness(g Genome, err float64) float64 {
	return evolve.InverseError[Genome]{}.Fitness(g, err) / math.Pow(float64(max(g.Scored().Parameters(), 1)), p.Price)
}
