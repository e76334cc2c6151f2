package munge_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/netbreed/netbreed/engine/internal/search/munge"
	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

func TestSyntheticRowsAreNewButLikeTheRealOnes(t *testing.T) {
	const count = 5000
	given, _ := tabletest.Samples(tabletest.Table(500, func(rng *rand.Rand) []any {
		x := rng.NormFloat64()
		return []any{x, x + 0.1*rng.NormFloat64(), rng.IntN(4), fmt.Sprint("k", rng.IntN(5)), x}
	}))
	s := munge.Extend(kernel.Best(), random.New(1), given, count, nil)
	cellsOf := func(s *problem.Sample, row int32) (cells [4]float32) {
		for j := range cells {
			cells[j] = s.Table.Columns[j].Values[row]
		}
		return cells
	}
	found, repeats, near := map[[4]float32]bool{}, 0, -given.Len()
	for _, row := range given.Rows {
		found[cellsOf(given, row)] = false
	}
	for _, row := range s.Rows {
		cells := cellsOf(s, row)
		if cells[2] != float32(int(cells[2])) || cells[3] != float32(int(cells[3])) {
			t.Fatalf("row %d has a value that never occurs: %v", row, cells)
		}
		if before, given := found[cells]; before {
			repeats++
		} else if given {
			found[cells] = true
		}
		if math.Abs(float64(cells[0]-cells[1])) < 0.5 {
			near++
		}
	}
	for cells, ok := range found {
		if !ok {
			t.Fatalf("the real row %v is missing", cells)
		}
	}
	// Of cells drawn independently, a quarter would be that close.
	if s.Len() != given.Len()+count || repeats > count/2 || near < count*3/4 {
		t.Errorf("of %d rows, %d repeat real ones and %d keep the two columns close", s.Len(), repeats, near)
	}
}
