package breed

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

// The purposes of a run's random streams, apart from those of the cycle.
const (
	forTrial uint64 = 0xb0 + iota
	forAncestors
)

// A textbook run is the genetic algorithm of Mitchell, Machine Learning (1997).
// Breeding is itself the learning, so members are scored on the training rows.
type textbook struct {
	machine *compute.Machine
	problem *problem.Problem
	config  Config
	base    fit.Config // the plain training job that a member's training is
	space   *genome.Space
	cycle   *cycle
	data    func() *encoded

	ancestors []Genome // what the first generation descends from
	failure   string   // why the first member to fail did

	population *evolve.Population[Genome]
	split      uint64 // identifies the rows that the population's weights have seen
	front      job.Front
	state
}

// encoded is the training rows as networks read them.
type encoded struct {
	dataset.Patterns
	inputs []dataset.Input // nil for patterns
	scorer *train.Scorer
}

func newTextbook(m *compute.Machine, p *problem.Problem, c Config, base fit.Config) *textbook {
	r := &textbook{machine: m, problem: p, config: c, base: base, space: c.boundedSpace(p, base)}
	r.data = sync.OnceValue(func() *encoded {
		d := &encoded{inputs: base.Inputs(p, p.Train)}
		d.Patterns = p.Patterns(d.inputs, p.Train)
		d.scorer = train.NewScorer(m.Kernels, d.Patterns)
		return d
	})
	r.cycle = c.operators(m, r.space)
	r.cycle.Create, r.cycle.Evaluate, r.cycle.Fitness = r.create, r.evaluate, c.Fitness
	if c.Fitness == nil {
		r.cycle.Fitness = evolve.InverseError[Genome]{}
		if *c.Evolution.Fitness == "size" {
			r.cycle.Fitness = genome.SizePenalty{Price: *c.Evolution.SizePrice}
		}
	}
	return r
}

// textbookBytes returns about how much memory a textbook run of a resolved config takes.
func (c *Config) textbookBytes(p *problem.Problem, slots int) int64 {
	const (
		perMember = 6  // copies of a network: two generations with their masks, and a checkpoint
		perSlot   = 16 // a trainer, and pruning
	)
	inputs := p.InputWidth(orZero(c.Training.Encoding))
	values, size := 2*len(p.Train)*(inputs+p.OutputWidth()), c.space().Largest(inputs, p.OutputWidth())
	return 4 * (int64(values) + int64(size)*int64(perMember**c.Evolution.Population+perSlot*slots))
}

// Step breeds one generation.
func (r *textbook) Step(ctx context.Context) (report job.Report, err error) {
	if r.StoppedBy == "" {
		if err := r.machine.For(ctx, 1, func(ctx context.Context, _ int) error { return r.breed(ctx) }); err != nil {
			return report, err
		}
		r.describe(&report)
	}
	p := r.population
	report.Progress = job.Progress{Stage: "breeding", Step: p.Generation, Steps: *r.config.Evolution.Generations, BestError: job.Defined(p.Lowest)}
	report.RowsTrained, report.Done = r.RowsTrained, r.StoppedBy != ""
	return report, nil
}

func (r *textbook) breed(ctx context.Context) (err error) {
	var next *evolve.Population[Genome]
	if r.population != nil {
		next, err = r.cycle.Next(ctx, r.population)
	} else if err = r.inherit(); err == nil {
		next, err = r.cycle.Start(ctx, r.ancestors...)
	}
	if err != nil {
		return err
	}
	if next.Best.Fitness == 0 {
		return errors.New("every member failed: " + cmp.Or(r.failure, "their outputs overflow; scale the data to about unit size"))
	}
	r.population = next
	switch e := r.config.Evolution; {
	case next.Best.Error <= *r.config.Training.TargetError:
		r.StoppedBy = job.TargetError
	case next.Generation >= *e.Generations:
		r.StoppedBy = job.Generations
	case *e.Patience > 0 && next.Stalled() >= *e.Patience:
		r.StoppedBy = job.Stall
	}
	return nil
}

// create returns a member of the first generation: a mutant of an ancestor, or else a random network.
func (r *textbook) create(rng *rand.Rand, _ int) Genome {
	if len(r.ancestors) > 0 {
		return r.cycle.Mutation.Mutate(rng, r.ancestors[rng.IntN(len(r.ancestors))])
	}
	shapes := make([][]int, r.space.Experts.Draw(rng))
	for i := range shapes {
		shapes[i] = r.space.DrawHidden(rng)
	}
	return Genome{Network: r.build(rng, shapes)}
}

// build returns a random network with an expert of each shape.
func (r *textbook) build(rng *rand.Rand, shapes [][]int) *nn.Network {
	n, shape, data := &nn.Network{}, r.base.Network, r.data()
	for _, hidden := range shapes {
		shape.Hidden = &hidden
		expert := shape.Build(rng, r.problem, data.Inputs)
		for layer := range hidden {
			expert[layer].SetFunctions(r.space.Functions[0])
		}
		n.Experts = append(n.Experts, expert)
	}
	if r.config.Modular != nil {
		n.Gate = r.base.Modular.Gate(rng, len(shapes), data.inputs, data.Patterns)
	}
	return n
}

// evaluate trains and scores the fresh members of a generation. If it is
// interrupted, the front still gets those that were done.
func (r *textbook) evaluate(ctx context.Context, generation int, members []evolve.Member[Genome], fresh []int) error {
	trials, work, rows := make([]trial, len(fresh)), make([]float64, len(fresh)), r.data().Len()
	for i, member := range fresh {
		g := &members[member].Genome
		if trials[i].Trained = g.Seed != 0; !trials[i].Trained {
			g.Seed = random.Derive(r.config.Seed, forTrial, uint64(generation), uint64(member)) | 1 // never 0
		}
		trials[i].Network, trials[i].Seed = g.Network, g.Seed
		if t := r.base.Training; *t.Epochs > 0 { // or a large population's networks would be read from memory for nothing
			work[i] = float64(*t.Epochs) * cost.SizeOf(g.Network, g.Network.Inputs(), 0).Epoch(rows, *t.BatchSize)
		}
	}
	results, err := r.runner().Run(ctx, trials, work, nil)
	for i, result := range results {
		m := &members[fresh[i]]
		r.RowsTrained, r.failure, m.Error = r.RowsTrained+result.Rows, cmp.Or(r.failure, result.Failure), math.NaN()
		if result.Network != nil {
			m.Genome.Network, m.Genome.Pruned, m.Error = result.Network, result.Pruned, result.Error
			if n := m.Genome.Scored(); !r.front.Dominates(job.Entry{Parameters: n.Parameters(), Error: m.Error}) {
				r.front = r.front.Holding(r.entry(n, m.Error))
			}
		}
	}
	return err
}
