package tree

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/kernel"
)

// A grower grows one tree after another, depth first.
type grower struct {
	Settings
	// Gains is how far the splits on each column have lowered the loss.
	Gains []float64
	// Visits counts the steps of rows through splits, and through searches for them: the work done.
	Visits int64

	kernels *kernel.Set
	rng     *rand.Rand
	source  *rand.PCG // for the many draws of growing, without an interface's cost
	columns [][]uint8 // the bin of each row
	byRow   []uint8   // the same for the training rows, as [row][place]
	places  []int     // the column at each place
	leaf    func(learnt, others []int32, total kernel.Stat)

	search      kernel.Splits // its Stats are those of the training rows
	rows, spare []int32
}

// A split sends the rows whose bin in a column is above a threshold to the right.
type split struct {
	column    int
	threshold uint8
	score     float32
	right     kernel.Stat
}

// nodeVisits is the work of a search for a split besides that on its rows.
const nodeVisits = 40

func newGrower(k *kernel.Set, rng *rand.Rand, columns [][]uint8, training int, s Settings, leaf func(_, _ []int32, _ kernel.Stat)) grower {
	const leastL2 = 1e-6 // keeps the value of a leaf finite
	rows, stride := len(columns[0]), kernel.Pad(len(columns))
	g := grower{
		Settings: s, Gains: make([]float64, len(columns)), kernels: k, rng: rng, source: rand.NewPCG(rng.Uint64(), 0), leaf: leaf,
		columns: columns, byRow: make([]uint8, training*stride), places: rng.Perm(len(columns)),
		search: kernel.Splits{Stride: stride, Stats: make([]kernel.Stat, training), L2: float32(s.L2 + leastL2)},
		rows:   make([]int32, rows+1), spare: make([]int32, rows+1),
	}
	for len(g.places) < stride { // lanes that would be idle try columns once more
		g.places = append(g.places, g.places[len(g.places)-len(columns)])
	}
	for place, column := range g.places {
		for row, bin := range columns[column][:training] {
			g.byRow[row*stride+place] = bin
		}
	}
	return g
}

// growTree draws the rows to learn from, and grows a tree.
func (g *grower) growTree() {
	training, all := len(g.search.Stats), len(g.columns[0])
	learnt, others, bar := 0, 0, uint16(g.RowShare*math.MaxUint16)
	var draws uint64
	for row := range int32(training) {
		if draws >>= 16; row%4 == 0 {
			draws = g.source.Uint64()
		}
		g.rows[learnt], g.spare[others] = row, row
		drawn := toInt(uint16(draws) <= bar)
		learnt, others = learnt+drawn, others+1-drawn
	}
	copy(g.rows[learnt:], g.spare[:others])
	for row := training; row < all; row++ {
		g.rows[row] = int32(row)
	}
	var gradient, curvature float64
	for _, row := range g.rows[:learnt] {
		gradient += float64(g.search.Stats[row].Gradient)
		curvature += float64(g.search.Stats[row].Curvature)
	}
	g.Visits += 3 * int64(training)
	g.grow(g.rows[:learnt], g.rows[learnt:all], kernel.Stat{Gradient: float32(gradient), Curvature: float32(curvature)}, g.Depth)
}

func (g *grower) grow(learnt, others []int32, total kernel.Stat, depth int) {
	g.Visits += int64(len(learnt) + len(others))
	var s split
	if depth > 0 && len(learnt) >= 2*g.LeafRows {
		s = g.bestSplit(learnt, total)
	}
	const rounding = 1e-4 // of a score, which a gain must exceed
	unsplit := total.Score(g.search.L2)
	if s.score <= unsplit*(1+rounding) {
		g.leaf(learnt, others, total)
		return
	}
	g.Gains[s.column] += float64(s.score - unsplit)
	bins := g.columns[s.column]
	left, rest := g.partition(learnt, bins, s.threshold), g.partition(others, bins, s.threshold)
	g.grow(learnt[:left], others[:rest], kernel.Stat{Gradient: total.Gradient - s.right.Gradient, Curvature: total.Curvature - s.right.Curvature}, depth-1)
	g.grow(learnt[left:], others[rest:], s.right, depth-1)
}

// partition moves the rows that go left to the front, keeping their order, and counts them.
func (g *grower) partition(rows []int32, bins []uint8, threshold uint8) (left int) {
	spare := g.spare[:len(rows)]
	for i, row := range rows {
		rows[left], spare[i-left] = row, row // no branch, since it could not be predicted
		left += toInt(bins[row] <= threshold)
	}
	copy(rows[left:], spare)
	return left
}

func toInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// bestSplit returns the best of the splits that it draws. If none of the drawn
// columns can be split, it takes the best of the others that shared their vectors.
func (g *grower) bestSplit(rows []int32, total kernel.Stat) split {
	p := &g.search
	// Curvature stands in for a count of rows, which would cost the search half as much again.
	const rounding = 1e-4 // of the total, below which a side may be empty
	p.Rows, p.Total, p.Least = rows, total, total.Curvature*max((float32(g.LeafRows)-0.5)/float32(len(rows)), rounding)

	vectors, searched := len(g.places)/kernel.Lanes, g.vectors(len(g.columns))
	chance := g.ColumnShare * float64(len(g.columns)) / float64(searched*kernel.Lanes)

	var best [2]split // among the columns that were not drawn, and those that were
	first := g.below(vectors)
	for vector := first; vector < first+searched; vector++ {
		place := vector % vectors * kernel.Lanes
		p.Bins = g.byRow[place:]
		drawn := g.lanes(chance)
		for tried := 0; tried < g.Thresholds; tried += kernel.SplitTries {
			for i := range p.Tries {
				try := &p.Tries[i]
				try.A, try.B = g.drawRow(rows), g.drawRow(rows)
				try.Along = float32(g.source.Uint64()>>40) / (1 << 24)
			}
			g.kernels.Splits(p)
			g.Visits += int64(len(rows) + nodeVisits)
			for i := range min(kernel.SplitTries, g.Thresholds-tried) {
				try := &p.Tries[i]
				for lane := range try.Score {
					if b := &best[drawn>>lane&1]; try.Score[lane] > b.score {
						right := kernel.Stat{Gradient: try.Gradient[lane], Curvature: try.Curvature[lane]}
						*b = split{g.places[place+lane], uint8(try.Threshold[lane]), try.Score[lane], right}
					}
				}
			}
		}
	}
	return best[toInt(best[1].score > 0)]
}

// drawRow returns the row with the largest gradient among a few, so that thresholds fall where the errors are.
func (g *grower) drawRow(rows []int32) (drawn int) {
	largest := float32(-1)
	for range max(g.Tournament, 1) {
		row := int(rows[g.below(len(rows))])
		if x := g.search.Stats[row].Gradient; x*x > largest {
			drawn, largest = row, x*x
		}
	}
	return drawn
}

// below draws a number from 0 to n-1.
func (g *grower) below(n int) int {
	high, _ := bits.Mul64(g.source.Uint64(), uint64(n))
	return int(high)
}

// lanes draws a bit for each lane of a vector, which is set with the given chance.
func (g *grower) lanes(chance float64) (drawn uint32) {
	bar := int(256 * chance)
	for range kernel.Lanes / 8 {
		draws := g.source.Uint64()
		for range 8 {
			drawn, draws = drawn<<1|uint32(toInt(int(uint8(draws)) < bar)), draws>>8
		}
	}
	return drawn
}
