package breed

import (
	"fmt"

	"github.com/netbreed/netbreed/internal/check"
)

// The limits of a run.
const (
	MaxPopulation  = 10_000
	MaxGenerations = 1_000_000
)

// Options are the evolution section of a spec.
type Options struct {
	// Members in each generation. By default 8 on a table, 20 on patterns, and 100 without gradients.
	Population *int `json:"population" extensions:"x-nullable"`
	// Generations after the first. On a table, by default as many as its size or budget.seconds allows.
	Generations *int `json:"generations" extensions:"x-nullable"`
	// Stop after this many generations with no better member. Default 0: never.
	Patience *int `json:"patience" extensions:"x-nullable"`
	// The fewest and the most hidden layers.
	Layers Range `json:"layers" swaggertype:"array,integer" extensions:"x-nullable"`
	// The fewest and the most nodes in a hidden layer.
	Nodes Range `json:"nodes" swaggertype:"array,integer" extensions:"x-nullable"`
	// The fewest and the most experts. If given, modular networks are bred.
	Experts Range `json:"experts" swaggertype:"array,integer" extensions:"x-nullable"`
	// A hard cap on the parameters of every network that the job gives, met by pruning.
	MaxParameters *int `json:"max_parameters" extensions:"x-nullable"`
	// A hard cap on the data in their float C exports, met by pruning.
	MaxBytes *int `json:"max_bytes" extensions:"x-nullable"`
	// error, or size for the error with a price on size. By default size on a table, error otherwise.
	Fitness *string `json:"fitness" enums:"error,size" extensions:"x-nullable"`
	// For the size fitness: error times parameters to this power is minimised. Default 0.0007 on a table, and 0.002 otherwise.
	SizePrice *float64 `json:"size_price" extensions:"x-nullable"`
	// tournament (the default), roulette or rank.
	Selection *string `json:"selection" enums:"tournament,roulette,rank" extensions:"x-nullable"`
	// How many members meet in a tournament. Default 3.
	TournamentSize *int `json:"tournament_size" extensions:"x-nullable"`
	// One or several of layer, node and expert. Each pair of parents draws one.
	Crossover Names `json:"crossover" swaggertype:"array,string" extensions:"x-nullable"`
	// One or several of weights, recipe, add_expert, remove_expert and the names of the edits. Each mutant draws one.
	Mutation Names `json:"mutation" swaggertype:"array,string" extensions:"x-nullable"`
	// The share of each generation that is children.
	CrossoverRate *float64 `json:"crossover_rate" extensions:"x-nullable"`
	// The share of each generation that is mutated.
	MutationRate *float64 `json:"mutation_rate" extensions:"x-nullable"`
	// How many of the fittest survive unchanged.
	Elite *int `json:"elite" extensions:"x-nullable"`
	// The id of an evolve job whose last population goes on.
	From *string `json:"from,omitempty"`
}

func validateRange(field string, r Range, least, most int) error {
	if r != nil && (len(r) != 2 || r.Min() < least || r.Max() > most || r.Min() > r.Max()) {
		return fmt.Errorf("evolution.%s must be [min, max] with %d ≤ min ≤ max ≤ %d; got %v", field, least, most, []int(r))
	}
	return nil
}

// Names are operators' names. In JSON, a single one needs no list around it.
type Names = check.Names
