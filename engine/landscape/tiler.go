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

// A tiler cuts the work on a surface into tiles, for a machine's slots. How it
// cuts the work, and the order in which it adds, depend on the surface alone.
type tiler struct {
	machine *compute.Machine
	surface surface
	surfaceSize
	xs, ys        []float64 // a curve has the one y, 0
	width, height int       // of a tile
	sums          [wavePieces][]float64
}

func newTiler(m *compute.Machine, s surface, xs, ys []float64) *tiler {
	tl := &tiler{machine: m, surface: s, surfaceSize: s.size(), xs: xs, ys: ys}
	if len(ys) == 0 {
		tl.ys = []float64{0}
	}
	for side := maxSide; side >= minSide; side /= 2 {
		tl.width, tl.height = even(len(xs), min(side, tl.widest)), even(len(tl.ys), side)
		if len(ys) == 0 {
			tl.width = even(len(xs), side*side/32)
		}
		cheap := float64(tl.width*tl.height)*tl.cellCost <= pieceCost*float64(tl.parts)
		if cheap && tl.tiles()*tl.parts >= fewestPieces {
			break
		}
	}
	return tl
}

func ceilDiv(n, size int) int { return (n + size - 1) / size }

// even returns the size of the fewest equal pieces of n that are no larger than most.
func even(n, most int) int { return ceilDiv(n, ceilDiv(n, most)) }

func (tl *tiler) across() int { return ceilDiv(len(tl.xs), tl.width) }

// tiles returns how many tiles cover the grid. They are numbered row by row.
func (tl *tiler) tiles() int { return tl.across() * ceilDiv(len(tl.ys), tl.height) }

// tile returns the indexes of a tile's first x and y, and its values.
func (tl *tiler) tile(t int) (i, j int, xs, ys []float64) {
	i, j = t%tl.across()*tl.width, t/tl.across()*tl.height
	return i, j, tl.xs[i:min(i+tl.width, len(tl.xs))], tl.ys[j:min(j+tl.height, len(tl.ys))]
}

// covered returns how many cells the first n tiles have, and the index after the last of them.
func (tl *tiler) covered(n int) (cells, end int) {
	if n == 0 {
		return 0, 0
	}
	i, j, xs, ys := tl.tile(n - 1)
	return j*len(tl.xs) + len(ys)*(i+len(xs)), (j+len(ys)-1)*len(tl.xs) + i + len(xs)
}

// wave fills in the cells of some tiles, starting at first, and returns how
// many. It changes nothing unless it succeeds.
func (tl *tiler) wave(ctx context.Context, first int, cells []float64) (int, error) {
	tiles := min(wavePieces/tl.parts, tl.tiles()-first)
	done := make([]atomic.Int64, tiles) // whoever does a tile's last part adds them up
	err := tl.machine.For(ctx, tiles*tl.parts, func(ctx context.Context, piece int) error {
		if tl.sums[piece] == nil {
			tl.sums[piece] = make([]float64, tl.width*tl.height)
		}
		t := piece / tl.parts
		_, _, xs, ys := tl.tile(first + t)
		err := tl.surface.grid(ctx, piece%tl.parts, xs, ys, tl.sums[piece][:len(xs)*len(ys)])
		if done[t].Add(1) == int64(tl.parts) {
			total(tl.sums[t*tl.parts:][:tl.parts])
		}
		return err
	})
	if err != nil {
		return 0, err
	}
	for t := range tiles {
		i, j, xs, ys := tl.tile(first + t)
		sums := tl.sums[t*tl.parts]
		for row := range ys {
			copy(cells[(j+row)*len(tl.xs)+i:], sums[row*len(xs):][:len(xs)])
		}
	}
	return tiles, nil
}

// evaluate is an [objective].
func (tl *tiler) evaluate(ctx context.Context, places []place) ([]float64, error) {
	sums := make([][]float64, tl.parts)
	for part := range sums {
		sums[part] = make([]float64, len(places))
	}
	group := len(places)
	if tl.pointCost > cheapPoint {
		group = ceilDiv(len(places), ceilDiv(fewestPieces, tl.parts))
	}
	err := tl.machine.For(ctx, ceilDiv(len(places), group)*tl.parts, func(ctx context.Context, piece int) error {
		part, from := piece%tl.parts, piece/tl.parts*group
		to := min(from+group, len(places))
		return tl.surface.points(ctx, part, places[from:to], sums[part][from:to])
	})
	if err != nil {
		return nil, err
	}
	return total(sums), nil
}

// localMinima returns the places of the n lowest cells that have no lower neighbour, lowest first.
func (tl *tiler) localMinima(cells []float64, n int) []place {
	var lowest []int
	width := len(tl.xs)
	for k, e := range cells {
		if math.IsNaN(e) || len(lowest) == n && e >= cells[lowest[n-1]] {
			continue
		}
		i, j := k%width, k/width
		lowerBeside := i > 0 && cells[k-1] < e || i < width-1 && cells[k+1] < e
		lowerAcross := j > 0 && cells[k-width] < e || j < len(tl.ys)-1 && cells[k+width] < e
		if lowerBeside || lowerAcross {
			continue
		}
		rank := sort.Search(len(lowest), func(r int) bool { return cells[lowest[r]] > e })
		lowest = slices.Insert(lowest, rank, k)[:min(len(lowest)+1, n)]
	}
	places := make([]place, len(lowest))
	for r, k := range lowest {
		places[r] = place{tl.xs[k%width], tl.ys[k/width]}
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
