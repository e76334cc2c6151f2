package evolve_test

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/random"
)

func history(t *testing.T, c *evolve.Cycle[float64], generations int) []*evolve.Population[float64] {
	t.Helper()
	p, err := c.Start(t.Context())
	all := []*evolve.Population[float64]{p}
	for err == nil && p.Generation < generations {
		p, err = c.Next(t.Context(), p)
		all = append(all, p)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestEliteSurviveAndSizeHolds(t *testing.T) {
	c := squareRoot()
	c.Size, c.Elite, c.CrossoverRate, c.MutationRate = 7, 2, 1, 1
	all := history(t, c, 50)
	for g, p := range all[1:] {
		if len(p.Members) != 7 {
			t.Fatalf("generation %d has %d members", p.Generation, len(p.Members))
		}
		for place, i := range all[g].Ranking()[:2] {
			if p.Members[place].Genome != all[g].Members[i].Genome {
				t.Fatalf("generation %d lost elite %d", p.Generation, place)
			}
		}
		if p.Best.Error > all[g].Best.Error {
			t.Fatalf("generation %d is worse than the one before", p.Generation)
		}
	}
}

func TestOnlyChildrenGetTheChildMutation(t *testing.T) {
	const marked = 7
	c := squareRoot()
	c.CrossoverRate, c.MutationRate = 0.5, 1
	c.ChildMutation = evolve.MutationFunc[float64](func(*rand.Rand, float64) float64 { return marked })
	for i, m := range history(t, c, 1)[1].Members {
		if child := len(m.Parents) == 2; child != (m.Genome == marked) {
			t.Errorf("member %d, of parents %v, is %g", i, m.Parents, m.Genome)
		}
	}
}

func TestAPopulationAloneDecidesTheNext(t *testing.T) {
	all := history(t, squareRoot(), 6)
	again, err := squareRoot().Next(t.Context(), all[3])
	if err != nil || !reflect.DeepEqual(again, all[4]) {
		t.Errorf("got %v, %v; want %v", again, err, all[4])
	}
}

func TestTheOrderOfBreedingDoesNotMatter(t *testing.T) {
	backwards := squareRoot()
	backwards.Parallel = func(ctx context.Context, n int, work func(context.Context, int) error) (err error) {
		for i := n - 1; i >= 0 && err == nil; i-- {
			err = work(ctx, i)
		}
		return err
	}
	if got, want := history(t, backwards, 6), history(t, squareRoot(), 6); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got[6], want[6])
	}
}

func TestNaNRanksLast(t *testing.T) {
	c := squareRoot()
	evaluate := c.Evaluate
	c.Evaluate = func(ctx context.Context, g int, members []evolve.Member[float64], fresh []int) error {
		defer func() { members[0].Error = math.NaN() }()
		return evaluate(ctx, g, members, fresh)
	}
	p := history(t, c, 0)[0]
	if last := p.Ranking()[c.Size-1]; last != 0 || p.BestMember == 0 || math.IsNaN(p.MeanError()+p.Lowest) {
		t.Errorf("last is %d, best %d, mean %g, lowest %g", last, p.BestMember, p.MeanError(), p.Lowest)
	}
}

func TestSelectionShares(t *testing.T) {
	inverse := func(errs ...float64) []float64 {
		for i, e := range errs {
			errs[i] = evolve.InverseError[int]{}.Fitness(0, e)
		}
		return errs
	}
	even := []float64{1. / 3, 1. / 3, 1. / 3}
	for name, c := range map[string]struct {
		selection     evolve.Selection
		fitness, want []float64
	}{
		"roulette":          {evolve.Roulette{}, inverse(0.1, 1, 10), []float64{10 / 11.1, 1 / 11.1, 0.1 / 11.1}},
		"roulette, ties":    {evolve.Roulette{}, inverse(2, 2, 2), even},
		"roulette, perfect": {evolve.Roulette{}, inverse(1, 0, 1), []float64{0, 1, 0}},
		"roulette, no fit":  {evolve.Roulette{}, []float64{0, 0, 0}, even},
		"rank":              {evolve.Rank{}, []float64{1, 900, 2}, []float64{1. / 6, 3. / 6, 2. / 6}},
		"rank, ties":        {evolve.Rank{}, []float64{5, 1, 5}, []float64{2.5 / 6, 1. / 6, 2.5 / 6}},
		"tournament":        {evolve.Tournament{Size: 2}, []float64{1, 2, 3}, []float64{1. / 9, 3. / 9, 5. / 9}},
		"tournament, ties":  {evolve.Tournament{Size: 3}, []float64{1, 1, 1}, even},
	} {
		const draws = 20000
		rng, pick, shares := random.New(1), c.selection.Picker(c.fitness), make([]float64, 3)
		for range draws {
			shares[pick(rng)] += 1. / draws
		}
		for i := range shares {
			if !(math.Abs(shares[i]-c.want[i]) < 0.012) {
				t.Errorf("%s: shares %.3f, want %.3f", name, shares, c.want)
				break
			}
		}
	}
}
