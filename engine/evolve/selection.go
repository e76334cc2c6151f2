package evolve

import (
	"math/rand/v2"
	"sort"

	"github.com/netbreed/netbreed/internal/indices"
)

// Selection chooses survivors and parents, with replacement.
type Selection interface {
	// Picker returns a function that draws one index into fitness.
	Picker(fitness []float64) func(rng *rand.Rand) int
}

// Tournament picks the fittest of Size members drawn at random.
type Tournament struct{ Size int }

// Picker implements [Selection].
func (t Tournament) Picker(fitness []float64) func(*rand.Rand) int {
	return func(rng *rand.Rand) int {
		winner := rng.IntN(len(fitness))
		for range t.Size - 1 {
			if rival := rng.IntN(len(fitness)); fitness[rival] > fitness[winner] {
				winner = rival
			}
		}
		return winner
	}
}

// Roulette picks a member in proportion to its fitness, or evenly if all have none.
type Roulette struct{}

// Picker implements [Selection].
func (Roulette) Picker(fitness []float64) func(*rand.Rand) int {
	edges := make([]float64, len(fitness))
	var total float64
	for i, f := range fitness {
		total += f
		edges[i] = total
	}
	return func(rng *rand.Rand) int {
		if total == 0 {
			return rng.IntN(len(edges))
		}
		draw := rng.Float64() * total
		return sort.Search(len(edges)-1, func(i int) bool { return edges[i] > draw })
	}
}

// Rank picks a member in proportion to its rank: n for the fittest of n, 1 for
// the least fit. Equals share their ranks evenly.
type Rank struct{}

// Picker implements [Selection].
func (Rank) Picker(fitness []float64) func(*rand.Rand) int {
	order := indices.Falling(fitness)
	ranks := make([]float64, len(order))
	for first, end := 0, 0; first < len(order); first = end {
		for end < len(order) && fitness[order[end]] == fitness[order[first]] {
			end++
		}
		for _, i := range order[first:end] {
			ranks[i] = float64(len(order)) - float64(first+end-1)/2
		}
	}
	return Roulette{}.Picker(ranks)
}
