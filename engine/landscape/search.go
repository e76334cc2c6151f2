package landscape

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/job"
)

// A place is an x and a y.
type place = [2]float64

func pointAt(p place, err float64) Point { return Point{p[0], p[1], err} }

func (p Point) place() place { return place{p.X, p.Y} }

// A box is the ranges of the axes. On a curve, y ranges from 0 to 0.
type box struct{ low, high place }

func (b box) size(axis int) float64 { return b.high[axis] - b.low[axis] }

// move returns the place in b that is nearest to from + (dx, dy).
func (b box) move(from place, dx, dy float64) place {
	return place{min(max(from[0]+dx, b.low[0]), b.high[0]), min(max(from[1]+dy, b.low[1]), b.high[1])}
}

// An objective returns the error at each of some places, or NaN where it is undefined.
type objective func(ctx context.Context, places []place) ([]float64, error)

// searchSettings say how long a search is.
type searchSettings struct {
	members      int // for each axis
	generations  int
	finest       float64 // the smallest mutation, as a share of the range
	descentSteps int     // the most that a descent tries
	localMinima  int     // how many of the grid's local minima join the population
	polish       bool    // whether gradient descent first starts from each of those
}

var (
	// formulaSearch suits a formula, which is cheap, has sixteen digits and may be rugged.
	formulaSearch = searchSettings{members: 20, generations: 100, finest: 1e-8, descentSteps: 80, localMinima: 8, polish: true}
	// networkSearch suits a network on many rows. Its two hundred points reach the digits that float32 has.
	networkSearch = searchSettings{members: 6, generations: 16, finest: 1e-3, descentSteps: 24, localMinima: 2}
)

// A search looks for the lowest error, by breeding places or by gradient descent.
type search struct {
	box      box
	axes     int
	settings searchSettings
	evaluate objective
	seed     uint64
}

// next returns the generation after p, or the first if p is nil. The search
// starts from random places. A quarter of the way through, candidates join the population:
// low places found by other means, so that it never ends above any of them.
func (s *search) next(ctx context.Context, p *evolve.Population[place], candidates []place) (*evolve.Population[place], error) {
	cycle := evolve.Cycle[place]{
		Seed: s.seed, Size: s.axes * s.settings.members, Elite: 2, CrossoverRate: 0.5, MutationRate: 0.5,
		Create: func(rng *rand.Rand, _ int) place {
			return s.box.move(s.box.low, rng.Float64()*s.box.size(0), rng.Float64()*s.box.size(1))
		},
		Evaluate: func(ctx context.Context, generation int, members []evolve.Member[place], fresh []int) error {
			places := make([]place, len(fresh))
			for k, i := range fresh {
				places[k] = members[i].Genome
			}
			if generation == s.settings.generations/4 {
				copy(places, candidates)
			}
			errs, err := s.evaluate(ctx, places)
			for k := range errs {
				members[fresh[k]].Genome, members[fresh[k]].Error = places[k], errs[k]
			}
			return err
		},
		Fitness:   evolve.FitnessFunc[place](fitness),
		Selection: evolve.Tournament{Size: 3},
		Crossover: evolve.CrossoverFunc[place](s.cross),
		Mutation:  evolve.MutationFunc[place](s.mutate),
	}
	if p == nil {
		return cycle.Start(ctx)
	}
	return cycle.Next(ctx, p)
}

// cross puts two children on the line through their parents: one between them,
// to close in on a minimum, and one beyond, to travel along a valley.
func (s *search) cross(rng *rand.Rand, a, b place) (place, place) {
	if a == b {
		return s.mutate(rng, a), s.mutate(rng, b)
	}
	dx, dy := b[0]-a[0], b[1]-a[1]
	between, beyond := rng.Float64(), 2*rng.ExpFloat64()
	return s.box.move(a, between*dx, between*dy), s.box.move(b, beyond*dx, beyond*dy)
}

// mutate takes a step whose order of magnitude is random too, so that the same
// operator leaves a basin and polishes the last digit.
func (s *search) mutate(rng *rand.Rand, p place) place {
	scale := math.Pow(s.settings.finest, rng.Float64()) / 4
	return s.box.move(p, scale*s.box.size(0)*rng.NormFloat64(), scale*s.box.size(1)*rng.NormFloat64())
}

// fitness is 1/error, carried on below zero since a typed formula may be negative.
func fitness(_ place, err float64) float64 {
	const tiny = 1e-20
	if err < 0 {
		return (1 + math.Sqrt(math.Sqrt(-err))) / tiny
	}
	return 1 / (err + tiny)
}

func statOf(p *evolve.Population[place]) job.Stat {
	return job.Stat{Step: p.Generation, BestError: job.Defined(p.Best.Error), MeanError: job.Defined(p.MeanError())}
}
