package search

import (
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
)

// A Config is a resolved spec, as the search needs it.
type Config struct {
	Seed    uint64
	Seconds float64 // the time to plan for, which a deadline on the context enforces; 0 to go by the table
	Memory  int64   // the bytes to stay within, besides the problem's own; 0 for no limit
	Remote  job.Remote

	Base  fit.Config   // a plain training job with every default, those of the bred hyperparameters too
	Fixed fit.Training // the hyperparameters that are not bred
	// GateRate is a modular network's if the spec sets it. Otherwise it is 0, and follows the learning rate.
	GateRate float64
	Space    *genome.Space
	Caps     genome.Caps
	// BreedsActivation says that a member's hyperparameters choose the function of its hidden nodes.
	BreedsActivation bool

	Population            int
	Generations, Patience int
	TargetError           float64
	SizePrice             float64
	// Fitness, if set, rates members in place of their weight in the blend, and students in place of SizePrice.
	Fitness evolve.Fitness[genome.Genome]
	// Operators returns a cycle that has all but its Create, Evaluate and Fitness.
	Operators func() *evolve.Cycle[genome.Genome]

	Start     *model.Model    // a network to go on from
	Ancestors []genome.Genome // a generation to go on from
}
