package teacher_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/netbreed/netbreed/engine/internal/search/teacher"
	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// A spy is a learner that keeps what it is given.
type spy struct{ train, query *problem.Sample }

func (s *spy) Start(_ context.Context, _ *kernel.Set, _ *rand.Rand, train, query *problem.Sample) (teacher.Fit, error) {
	s.train, s.query = train, query
	return nil, nil
}

// strongest returns the highest correlation of any added column with the target.
func strongest(s *problem.Sample) (highest float64) {
	for _, column := range s.Table.Columns {
		var sx, sy, sxx, syy, sxy float64
		for i, row := range s.Rows {
			x, y := float64(column.Values[row]), float64(s.Targets[i])
			sx, sy, sxx, syy, sxy = sx+x, sy+y, sxx+x*x, syy+y*y, sxy+x*y
		}
		if n := float64(s.Len()); teacher.IsStatistic(&column) {
			highest = max(highest, (n*sxy-sx*sy)/math.Sqrt((n*sxx-sx*sx)*(n*syy-sy*sy)+1e-9))
		}
	}
	return highest
}

func TestTargetStatisticsFindAPairsEffectAndLeakNoTarget(t *testing.T) {
	for name, c := range map[string]struct {
		levels    int
		effect    float64
		low, high float64
	}{"an effect": {12, 1, 0.85, 1}, "noise on rare levels": {500, 0, -1, 0.15}} {
		train, test := tabletest.Samples(tabletest.Table(3000, func(rng *rand.Rand) []any {
			a, b := rng.IntN(c.levels), rng.IntN(c.levels)
			return []any{fmt.Sprint("a", a), fmt.Sprint("b", b), c.effect*float64((a+b)%2) + 0.1*rng.NormFloat64()}
		}))
		var given spy
		tabletest.Must(teacher.TargetStatistics{Learner: &given}.Start(t.Context(), kernel.Best(), random.New(1), train, test))
		for _, s := range []*problem.Sample{given.train, given.query} {
			if r := strongest(s); !(r >= c.low && r <= c.high) {
				t.Errorf("%s: a correlation of %g on %d rows", name, r, s.Len())
			}
		}
	}
}

func TestScreeningKeepsTheColumnsThatMatter(t *testing.T) {
	train, test := tabletest.Samples(tabletest.Numbers(600, 100, func(_ *rand.Rand, x []float64) any { return x[9] - math.Abs(x[60]) }))
	var given spy
	tabletest.Must(teacher.Screening{Learner: &given, Share: 0.02}.Start(t.Context(), kernel.Best(), random.New(1), train, test))
	if kept := given.query.Table.Columns; len(kept) != 2 || kept[0].Name != "x9" || kept[1].Name != "x60" {
		t.Errorf("kept %d columns, from %s", len(kept), kept[0].Name)
	}
}
