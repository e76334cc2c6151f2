package landscape

import (
	"context"
	"math"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/netbreed/netbreed/engine/compute"
)

const (
	// maxSide and minSide bound a tile. Work that depends on one axis is done
	// once a tile, so tiles are as large as sharing them out allows.
	maxSide, minSide = 128, 16
	// fewestPieces is how many pieces work is cut into, at least, for the slots to share.
	fewestPieces = 16
	// wavePieces is how many pieces of the grid are under way at once.
	wavePieces = 64
	// pieceCost is the cost above which a tile is made smaller.
	pieceCost = 50e6
	// cheapPoint is the cost up to which lone points are not worth sharing out.
	cheapPoint = 2000
)

// A survey shares the work on a surface out among a machine's slots. How it
// cuts the work, and the order in which it adds, depend on the surface alone.
type survey struct {
	machine *compute.Machine
	surface surface
	surfaceSize
	xs, ys        []float64 // a curve has the one y, 0
	width, height int       // of a tile
	sums          [wavePieces][]float64
}

func newSurvey(m *compute.Machine, s surface, xs, ys []float64) *survey {
	v := &survey{machine: m, surface: s, surfaceSize: s.size(), xs: xs, ys: ys}
	if len(ys) == 0 {
		v.ys = []float64{0}
	}
	for side := maxSide; side >= minSide; side /= 2 {
		v.width, v.height = even(len(xs), min(side, v.widest)), even(len(v.ys), side)
		if len(ys) == 0 {
			v.width = even(len(xs), side*side/32)
		}
		cheap := float64(v.width*v.height)*v.cellCost <= pieceCost*float64(v.parts)
		if cheap && v.tiles()*v.parts >= fewestPieces {
			break
		}
	}
	return v
}

func ceilDiv(n, size int) int { return (n + size - 1) / size }

// even returns the size of the fewest equal pieces of n that are no larger than most.
func even(n, most int) int { return ceilDiv(n, ceilDiv(n, most)) }

func (v *survey) across() int { return ceilDiv(len(v.xs), v.width) }

// tiles returns how many tiles cover the grid. They are numbered row by row.
func (v *survey) tiles() int { return v.across() * ceilDiv(len(v.ys), v.height) }

// tile returns the indexes of a tile's first x and y, and its values.
func (v *survey) tile(t int) (i, j int, xs, ys []float64) {
	i, j = t%v.across()*v.width, t/v.across()*v.height
	return i, j, v.xs[i:min(i+v.width, len(v.xs))], v.ys[j:min(j+v.height, len(v.ys))]
}

// covered returns how many cells the first n tiles have, and the index after the last of them.
func (v *survey) covered(n int) (cells, end int) {
	if n == 0 {
		return 0, 0
	}
	i, j, xs, ys := v.tile(n - 1)
	return j*len(v.xs) + len(ys)*(i+len(xs)), (j+len(ys)-1)*len(v.xs) + i + len(xs)
}

// wave fills in the cells of some tiles, starting at first, and returns how
// many. It changes nothing unless it succeeds.
func (v *survey) wave(ctx context.Context, first int, cells []float64) (int, error) {
	tiles := min(wavePieces/v.parts, v.tiles()-first)
	done := make([]atomic.Int64, tiles) // whoever does a tile's last part adds them up
	err := v.machine.For(ctx, tiles*v.parts, func(ctx context.Context, piece int) error {
		if v.sums[piece] == nil {
			v.sums[piece] = make([]float64, v.width*v.height)
		}
		t := piece / v.parts
		_, _, xs, ys := v.tile(first + t)
		err := v.surface.grid(ctx, piece%v.parts, xs, ys, v.sums[piece][:len(xs)*len(ys)])
		if done[t].Add(1) == int64(v.parts) {
			total(v.sums[t*v.parts:][:v.parts])
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	for t := range tiles {
		i, j, xs, ys := v.tile(first + t)
		sums := v.sums[t*v.parts]
		for row := range ys {
			copy(cells[(j+row)*len(v.xs)+i:], sums[row*len(xs):][:len(xs)])
		}
	}
	return tiles, nil
}

// probe is the survey's [probe].
func (v *survey) probe(ctx context.Context, places []place) ([]float64, error) {
	sums := make([][]float64, v.parts)
	for part := range sums {
		sums[part] = make([]float64, len(places))
	}
	group := len(places)
	if v.pointCost > cheapPoint {
		group = ceilDiv(len(places), ceilDiv(fewestPieces, v.parts))
	}
	err := v.machine.For(ctx, ceilDiv(len(places), group)*v.parts, func(ctx context.Context, piece int) error {
		part, from := piece%v.parts, piece/v.parts*group
		to := min(from+group, len(places))
		return v.surface.points(ctx, part, places[from:to], sums[part][from:to])
	})
	if err != nil {
		return nil, err
	}
	return total(sums), nil
}

// dips returns the places of the n lowest cells that have no lower neighbour, lowest first.
func (v *survey) dips(cells []float64, n int) []place {
	var lowest []int
	width := len(v.xs)
	for k, e := range cells {
		if math.IsNaN(e) || len(lowest) == n && e >= cells[lowest[n-1]] {
			continue
		}
		i, j := k%width, k/width
		lowerBeside := i > 0 && cells[k-1] < e || i < width-1 && cells[k+1] < e
		lowerAcross := j > 0 && cells[k-width] < e || j < len(v.ys)-1 && cells[k+width] < e
		if lowerBeside || lowerAcross {
			continue
		}
		rank := sort.Search(len(lowest), func(r int) bool { return cells[lowest[r]] > e })
		lowest = slices.Insert(lowest, rank, k)[:min(len(lowest)+1, n)]
	}
	places := make([]place, len(lowest))
	for r, k := range lowest {
		places[r] = place{v.xs[k%width], v.ys[k/width]}
	}
	return places
}

// total adds all parts to the first and returns it, with NaN for what is not finite.
func total(parts [][]float64) []float64 {
	sums := parts[0]
	for _, part := range parts[1:] {
		for i, v := range part {
			sums[i] += v
		}
	}
	for i, v := range sums {
		if math.IsInf(v, 0) {
			sums[i] = math.NaN()
		}
	}
	return sums
}
