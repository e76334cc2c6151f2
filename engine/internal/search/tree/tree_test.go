package tree_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/internal/search/tree"
	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/internal/indices"
)

var (
	boosting = tree.Settings{Trees: 100, LearningRate: 0.2, Depth: 4, LeafRows: 2, L2: 1, RowShare: 0.8, ColumnShare: 0.7, Thresholds: 4}
	forest   = tree.Settings{Trees: 30, Depth: 30, LeafRows: 1, RowShare: 0.8, ColumnShare: 1, Thresholds: 2}
)

func predict(t *testing.T, k *kernel.Set, train, query *problem.Sample, s tree.Settings) []float32 {
	e := tree.New(k, random.New(1), train, query, s)
	if err := e.Grow(t.Context(), s.Trees); err != nil {
		t.Fatal(err)
	}
	return e.Predictions()
}

func TestEnsemblesLearnEachKindOfTarget(t *testing.T) {
	for name, target := range map[string]func(cell int) any{
		"numbers": func(cell int) any { return 0.5 + float64(cell) },
		"two":     func(cell int) any { return cell == 2 },
		"four":    func(cell int) any { return fmt.Sprint("class", cell) },
	} {
		// The target follows from a threshold, a category and a gap.
		train, test := tabletest.Samples(tabletest.Table(1200, func(rng *rand.Rand) []any {
			x, level := rng.NormFloat64(), rng.IntN(6)
			switch {
			case rng.IntN(5) == 0:
				return []any{"", fmt.Sprint("k", level), rng.Float64(), target(3)}
			case x > 0.3:
				return []any{x, fmt.Sprint("k", level), rng.Float64(), target(1 + level%2)}
			}
			return []any{x, fmt.Sprint("k", level), rng.Float64(), target(0)}
		}))
		for _, k := range kernel.Available() {
			for _, s := range []tree.Settings{boosting, forest} {
				if err := metric.Brier.Error(test.Against(predict(t, k, train, test, s))); !(err < 0.04) {
					t.Errorf("%s on %s at rate %g: squared error %g", name, k.Name, s.LearningRate, err)
				}
			}
		}
	}
}

func TestALeafIsTheWeightedMeanOfItsRows(t *testing.T) {
	train, test := tabletest.Samples(tabletest.Numbers(100, 1, func(rng *rand.Rand, _ []float64) any { return rng.Float64() }))
	var sum, total float64
	for i, y := range train.Targets {
		train.Weights = append(train.Weights, float32(i%3))
		sum, total = sum+float64(i%3)*float64(y), total+float64(i%3)
	}
	if got := predict(t, kernel.Best(), train, test, tree.Settings{Trees: 2, LeafRows: 1, RowShare: 1})[0]; math.Abs(float64(got)-sum/total) > 1e-5 {
		t.Errorf("got %g, want %g", got, sum/total)
	}
}

func TestRelevanceFindsTheColumnsThatMatter(t *testing.T) {
	train, _ := tabletest.Samples(tabletest.Numbers(600, 90, func(_ *rand.Rand, x []float64) any { return x[71] + math.Abs(x[4]) }))
	if top := indices.Falling(tree.Relevance(kernel.Best(), random.New(1), train))[:2]; !slices.Equal(top, []int{71, 4}) {
		t.Errorf("got %v", top)
	}
}

func TestTournamentsFindTheThresholdOfARareClass(t *testing.T) {
	train, test := tabletest.Samples(tabletest.Numbers(4000, 2, func(_ *rand.Rand, x []float64) any { return x[0] > 2 }))
	loss := func(tournament int) float64 {
		s := boosting
		s.Trees, s.Depth, s.Thresholds, s.Tournament = 20, 1, 2, tournament
		return metric.LogLoss.Error(test.Against(predict(t, kernel.Best(), train, test, s)))
	}
	if drawn, chosen := loss(1), loss(8); chosen > 0.8*drawn {
		t.Errorf("a loss of %g with tournaments, and %g without", chosen, drawn)
	}
}
