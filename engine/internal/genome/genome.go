// Package genome is what the genetic algorithm breeds: a network and the
// hyperparameters that train it, with their operators and the space that they stay in.
package genome

import (
	"math"

	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Genome is a network and the way to train it. Genomes share their networks,
// so an operator changes a [Genome.Clone].
type Genome struct {
	// Network is what children inherit. Under cross-validation that is its shape,
	// functions and connections, with a single input: weights would leak across folds.
	Network         *nn.Network
	Hyperparameters job.Hyperparameters

	// The rest is left by the genome's evaluation.
	Pruned *nn.Network // Network cut down to the caps on size; nil if nothing was cut
	Seed   uint64      // of its training; 0 until it is evaluated
}

// Clone returns a copy that is free to change, and has yet to be evaluated.
func (g Genome) Clone() Genome {
	return Genome{Network: g.Network.Clone(), Hyperparameters: g.Hyperparameters}
}

// Scored returns the network that the genome's error belongs to.
func (g Genome) Scored() *nn.Network {
	if g.Pruned != nil {
		return g.Pruned
	}
	return g.Network
}

// SizePenalty is the fitness of an error with a penalty on size. With n parameters,
//
//	F = 1 / (error · n^Price + Penalty · ln n + 1e-9)
//
// At a Price of 0.01, twice the parameters must lower the error by 0.7%. The
// Penalty still counts where errors are so near zero that their ratios are chance.
type SizePenalty struct{ Price, Penalty float64 }

// Fitness implements [evolve.Fitness].
func (p SizePenalty) Fitness(g Genome, err float64) float64 {
	return p.Of(g.Scored().Parameters(), err)
}

// Of returns the fitness of so many parameters.
func (p SizePenalty) Of(parameters int, err float64) float64 {
	n := float64(max(parameters, 1))
	return evolve.InverseError[Genome]{}.Fitness(Genome{}, err*math.Pow(n, p.Price)+p.Penalty*math.Log(n))
}
