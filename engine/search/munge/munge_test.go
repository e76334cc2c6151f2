package munge_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/search/munge"
)

func TestSyntheticRowsAreNewButLikeTheRealOnes(t *testing.T) {
	const count = 5000
	given, _ := tabletest.Samples(tabletest.Table(500, func(rng *rand.Rand) []any {
		x := rng.NormFloat64()
		return []any{x, x + 0.1*rng.NormFloat64(), rng.IntN(4), fmt.Sprint("k", rng.IntN(5)), x}
	}))
	s := munge.Extend(kernel.Best(), random.New(1), given, count, nil)
	seen, repeats, near := map[[4]float32]bool{}, 0, 0
	for i, row := range s.Rows {
		var cells [4]float32
		for j := range cells {
			if cells[j] = s.Table.Columns[j].Values[row]; i < given.Len() && cells[j] != given.Table.Columns[j].Values[given.Rows[i]] {
				t.Fatalf("row %d is not the real one", i)
			}
		}
		if cells[2] != float32(int(cells[2])) || cells[3] != float32(int(cells[3])) {
			t.Fatalf("row %d has a value that never occurs: %v", i, cells)
		}
		if i < given.Len() {
			seen[cells] = true
			continue
		}
		if seen[cells] {
			repeats++
		}
		if math.Abs(float64(cells[0]-cells[1])) < 0.5 {
			near++
		}
	}
	// Of cells drawn independently, a quarter would be that close.
	if s.Len() != given.Len()+count || repeats > count/2 || near < count*3/4 {
		t.Errorf("of %d rows, %d repeat real ones and %d keep the two columns close", s.Len(), repeats, near)
	}
}
