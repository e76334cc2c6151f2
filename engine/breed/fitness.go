package breed

import (
	"math"

	"github.com/netbreed/netbreed/engine/evolve"
)

// PricedSize is the fitness of an error with a price on size. With n parameters,
//
//	F = 1 / (error · n^Price + Toll · ln n + 1e-9)
//
// At a Price of 0.01, twice the parameters must lower the error by 0.7%. The
// Toll still counts where errors are so near zero that their ratios are chance.
type PricedSize struct{ Price, Toll float64 }

// Fitness implements [evolve.Fitness].
func (p PricedSize) Fitness(g Genome, err float64) float64 {
	n := float64(max(g.Scored().Parameters(), 1))
	return evolve.InverseError[Genome]{}.Fitness(g, err*math.Pow(n, p.Price)+p.Toll*math.Log(n))
}

// namedFitness returns the fitness that evolution.fitness names. On classes, the
// size fitness makes a thousand times the parameters cost one wrong validation row.
func (r *Run) namedFitness() evolve.Fitness[Genome] {
	const wrongRow = 2 // its squared error
	if *r.config.Evolution.Fitness != "size" {
		return evolve.InverseError[Genome]{}
	}
	p := PricedSize{Price: *r.config.Evolution.SizePrice}
	if r.problem.Classes() > 0 && p.Price > 0 {
		folds := make([]float64, len(r.folds))
		folds[0] = wrongRow
		p.Toll = r.meanError(folds) / math.Log(1000)
	}
	return p
}

// fitness returns the fitness of a genome on the folds that it has been tried on.
func (r *Run) fitness(g Genome) float64 { return r.cycle.Fitness.Fitness(g, r.meanError(g.Folds)) }

// beats reports whether g, at the given error, is fitter than rival, which may be empty.
func (r *Run) beats(g Genome, err float64, rival Genome) bool {
	return rival.Network == nil || r.cycle.Fitness.Fitness(g, err) > r.fitness(rival)
}
