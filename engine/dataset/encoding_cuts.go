package dataset

import (
	"math"
	"slices"
)

// The bounds of the tree that finds cuts.
const (
	CutRows    = 12_000 // rows that it needs at the most
	cutCells   = 2_000_000
	mostCuts   = 96
	columnCuts = 16
	leafRows   = 4
)

// AddCuts gives each number among inputs a step at every value where a
// regression tree splits it. Smooth functions find thresholds slowly, and a
// tree finds them at once (Gorishniy, Rubachev and Babenko, 2022). Targets has
// the encoded targets of rows, one after another.
func AddCuts(inputs []Input, t *Table, rows []int32, targets []float32) {
	findCuts(inputs, t, rows, targets, func(in *Input, low, high float32) {
		known := slices.ContainsFunc(in.Features, func(f Feature) bool { return f.Kind == Ramp && f.Center > low && f.Center < high })
		if !known && in.Width() <= columnCuts {
			in.Features = append(in.Features, scaled(Ramp, (float64(low)+float64(high))/2, (float64(high)-float64(low))/(2*rampLimit)))
		}
	})
}

// AddKnots is like [AddCuts] for inputs with learned curves. Those get a knot on each
// side of the cut, between which they can rise more steeply than between quantiles.
func AddKnots(inputs []Input, t *Table, rows []int32, targets []float32) {
	added := map[*Input]int{}
	findCuts(inputs, t, rows, targets, func(in *Input, low, high float32) {
		for _, x := range []float32{low, high} {
			if added[in] < columnCuts && in.addKnot(x) {
				added[in]++
			}
		}
	})
}

// addKnot gives in's learned curves a knot at x, without changing them, and reports whether that is new.
func (in *Input) addKnot(x float32) bool {
	old := in.Knots()
	at, found := slices.BinarySearch(old, x)
	if found || at == 0 || at == len(old) {
		return false
	}
	knots, along := slices.Insert(slices.Clone(old), at, x), (x-old[at-1])/(old[at]-old[at-1])
	for i := range in.Features {
		if f := &in.Features[i]; f.Learned {
			f.Knots, f.Levels = knots, slices.Insert(f.Levels, at, f.Levels[at-1]+along*(f.Levels[at]-f.Levels[at-1]))
		}
	}
	return true
}

// findCuts grows a regression tree, and calls cut with the values on either side of each split, the best first.
func findCuts(inputs []Input, t *Table, rows []int32, targets []float32, cut func(in *Input, low, high float32)) {
	tr := tree{targets: targets, width: len(targets) / len(rows), left: make([]bool, len(rows))}
	var root leaf
	for i := range inputs {
		column, err := t.Column(inputs[i].Name)
		if err != nil || inputs[i].Type != Number || len(root.sorted)*len(rows) > cutCells {
			continue
		}
		cells := make([]entry, len(rows))
		for at, row := range rows {
			cells[at] = entry{within(column.Values[row], KnotLimit), int32(at)}
			if isGap(cells[at].value) {
				cells[at].value = inputs[i].Fill
			}
		}
		slices.SortFunc(cells, func(a, b entry) int {
			if a.value != b.value {
				return int(math.Copysign(1, float64(a.value-b.value)))
			}
			return int(a.row - b.row)
		})
		tr.inputs = append(tr.inputs, &inputs[i])
		root.sorted = append(root.sorted, cells)
	}
	if len(root.sorted) > 0 {
		tr.grow(root, cut)
	}
}

type entry struct {
	value float32
	row   int32
}

// A leaf is some rows, in order of each column, and the best place to split them.
type leaf struct {
	sorted     [][]entry
	column, at int
	gain       float64 // 0 if no split is better than chance
}

type tree struct {
	inputs  []*Input
	targets []float32
	width   int
	left    []bool // by row, during a split
}

// grow splits the leaf with the most to gain, again and again.
func (t *tree) grow(root leaf, cut func(in *Input, low, high float32)) {
	ends := make([][2]float32, len(t.inputs))
	for i, cells := range root.sorted {
		ends[i] = [2]float32{cells[0].value, cells[len(cells)-1].value}
	}
	leaves := []leaf{t.bestSplit(root)}
	for range mostCuts {
		best := 0
		for i := range leaves {
			if leaves[i].gain > leaves[best].gain {
				best = i
			}
		}
		l := leaves[best]
		if l.gain == 0 {
			return
		}
		gap := [2]float32{l.sorted[l.column][l.at-1].value, l.sorted[l.column][l.at].value}
		if gap != ends[l.column] {
			cut(t.inputs[l.column], gap[0], gap[1])
		}
		below, above := t.split(l)
		leaves[best] = t.bestSplit(below)
		leaves = append(leaves, t.bestSplit(above))
	}
}

// bestSplit finds the split that most lowers l's squared error.
func (t *tree) bestSplit(l leaf) leaf {
	rows := float64(len(l.sorted[0]))
	mean, sums := make([]float64, t.width), make([]float64, t.width)
	var variance float64
	for _, c := range l.sorted[0] {
		for j, y := range t.target(c) {
			mean[j] += float64(y) / rows
			variance += float64(y) * float64(y) / rows
		}
	}
	for _, m := range mean {
		variance -= m * m
	}
	// The best of n splits of pure noise gains about 2·ln(n) variances.
	const least = 1e-9
	bar := least + 2*max(variance, least)*math.Log(rows*float64(len(l.sorted)))
	for column, cells := range l.sorted {
		clear(sums)
		for at := 1; at <= len(cells)-leafRows; at++ {
			for j, y := range t.target(cells[at-1]) {
				sums[j] += float64(y) - mean[j]
			}
			if at < leafRows || cells[at-1].value == cells[at].value {
				continue
			}
			var squares float64
			for _, sum := range sums {
				squares += sum * sum
			}
			if gain := squares * rows / (float64(at) * (rows - float64(at))); gain > max(bar, l.gain) {
				l.column, l.at, l.gain = column, at, gain
			}
		}
	}
	return l
}

func (t *tree) target(c entry) []float32 { return t.targets[int(c.row)*t.width:][:t.width] }

// split divides l's cells in place, keeping each side in order.
func (t *tree) split(l leaf) (below, above leaf) {
	for at, c := range l.sorted[l.column] {
		t.left[c.row] = at < l.at
	}
	var moved []entry
	for _, cells := range l.sorted {
		kept := cells[:0]
		moved = moved[:0]
		for _, c := range cells {
			if t.left[c.row] {
				kept = append(kept, c)
			} else {
				moved = append(moved, c)
			}
		}
		copy(cells[l.at:], moved)
		below.sorted = append(below.sorted, kept)
		above.sorted = append(above.sorted, cells[l.at:])
	}
	return below, above
}
