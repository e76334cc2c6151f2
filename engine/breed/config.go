package breed

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/search"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/check"
)

// A Config says what to breed. What it sets stays fixed; on a table, the rest is bred.
type Config struct {
	Network   fit.Shape
	Training  fit.Training
	Modular   *mixture.Options
	Evolution Options
	Seed      uint64
	// Seconds is the time to plan for, which a deadline on the context enforces.
	// With 0, the work follows from the data alone.
	Seconds float64
	// Memory, if set, is the bytes that a search on a table shrinks to fit, besides the problem's own.
	Memory int64

	Start      *model.Model // if set, the first generation descends from it
	Population []byte       // if set, the checkpoint of a run whose last generation goes on
	Remote     job.Remote

	// These, if set, take the place of the algorithms that Evolution names.
	Fitness   evolve.Fitness[Genome]
	Selection evolve.Selection
	Crossover evolve.Crossover[Genome]
	Mutation  evolve.Mutation[Genome]
	// Function, if set, is the function of every hidden node.
	Function *nn.Function
}

// Resolve checks c against p, and fills in the defaults of all that is not bred.
// Resolving again changes nothing.
func (c *Config) Resolve(p *problem.Problem) error {
	_, err := c.resolve(p)
	return err
}

// resolve also returns the plain training job that members start out as.
func (c *Config) resolve(p *problem.Problem) (base fit.Config, err error) {
	if err := cmp.Or(c.validate(), c.resolveRanges(p)); err != nil {
		return base, err
	}
	base = fit.Config{Network: c.Network, Training: c.Training, Start: c.Start}
	if c.Modular != nil {
		base.Modular = new(*c.Modular)
	}
	if c.searches(p) {
		search.Default(&base.Training, len(p.Train)+len(p.Validation))
	}
	if !p.Tabular() {
		// The default rate then suits the widest member, and the epochs are one generation's.
		const presentations = 4000
		check.Default(&base.Training.Epochs, min(max(presentations/len(p.Train), 2), 250))
		if c.Start == nil {
			check.Default(&base.Network.Hidden, slices.Repeat([]int{c.Evolution.Nodes.Max()}, c.Evolution.Layers.Max()))
		}
	}
	if err := base.Resolve(p); err != nil {
		return base, err
	}
	c.adoptDefaults(p, base)
	c.defaultEvolution(p, base)
	return base, c.checkSizes(p)
}

func (c *Config) validate() error {
	e := c.Evolution
	if c.Start != nil && c.Population != nil {
		return errors.New("network.from and evolution.from both give the first generation; give one of them")
	}
	if c.Modular != nil && c.Modular.Restarts != nil && *c.Modular.Restarts != 0 {
		return errors.New("modular.restarts is for modular jobs, since a population is many tries already; leave it out")
	}
	return cmp.Or(
		c.Network.Validate(),
		check.Range("evolution.population", e.Population, 1, MaxPopulation),
		check.Range("evolution.generations", e.Generations, 0, MaxGenerations),
		check.Range("evolution.patience", e.Patience, 0, MaxGenerations),
		validateRange("layers", e.Layers, 0, nn.MaxHidden),
		validateRange("nodes", e.Nodes, 1, nn.MaxNodes),
		validateRange("experts", e.Experts, 1, nn.MaxExperts),
		check.Range("evolution.max_parameters", e.MaxParameters, 1, math.MaxInt32),
		check.Range("evolution.max_bytes", e.MaxBytes, 1, math.MaxInt32),
		check.OneOf("evolution.fitness", e.Fitness, "error", "size"),
		check.Range("evolution.size_price", e.SizePrice, 0, 10),
		check.OneOf("evolution.selection", e.Selection, slices.Sorted(maps.Keys(selections(0)))...),
		check.Range("evolution.tournament_size", e.TournamentSize, 1, MaxPopulation),
		known("evolution.crossover", e.Crossover, genome.Crossovers()),
		known("evolution.mutation", e.Mutation, genome.Mutations()),
		check.Range("evolution.crossover_rate", e.CrossoverRate, 0, 1),
		check.Range("evolution.mutation_rate", e.MutationRate, 0, 1),
		check.Range("evolution.elite", e.Elite, 0, MaxPopulation),
	)
}

func known(field string, names Names, all []string) error {
	if names != nil && len(names) == 0 {
		return fmt.Errorf("%s is empty; name at least one, or set %[1]s_rate to 0", field)
	}
	for _, name := range names {
		if err := check.OneOf(field, &name, all...); err != nil {
			return err
		}
	}
	return nil
}
