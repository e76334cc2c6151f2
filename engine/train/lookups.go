package train

import (
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
)

// lookupTables holds the features of an encoding that are looked up.
//
// A curve is learned as the differences between neighbouring knots, outwards
// from its middle one. A row then teaches all the knots between it and the
// middle, which keeps a curve of many knots smooth. All curves lie side by side
// in one matrix, middle to middle, so that a running sum over rows gives their levels.
type lookupTables struct {
	inputs   []dataset.Input
	order    []int // the features, in the order that the network reads them while it trains
	learning int   // how many of the last of them are learned
	tables   []lookupTable
	groups   []lookupGroup

	differences, levels, slopes kernel.Matrix // [knot][curve]; slopes is the gradient
	curves, middle              int
}

// A lookupTable is the features of one kind of one input.
type lookupTable struct {
	kind             dataset.FeatureKind
	input, column    int
	features         []int // places in the input
	rows             int   // a category has one more, of zeros, for unknown ones
	start            int   // a curve's first column among the curves; an embedding's first parameter
	values, gradient kernel.Matrix
}

// A lookupGroup is what one lookup reads: up to [kernel.Group] features of a table.
type lookupGroup struct {
	column, feature int
	table, gradient kernel.Matrix
}

func wholeGroups(n int) int { return (n + kernel.Group - 1) / kernel.Group * kernel.Group }

// plan lays out the tables of inputs, and returns how many parameters they take.
func (l *lookupTables) plan(inputs []dataset.Input) (size int) {
	l.inputs = inputs
	var oneHot, learned []lookupTable
	firsts := make([]int, len(inputs)+1) // each input's first feature
	column := 0
	for i := range inputs {
		in := &inputs[i]
		firsts[i+1] = firsts[i] + in.Width()
		places := map[dataset.FeatureKind][]int{}
		for place, f := range in.Features {
			if in.LooksUp(f) {
				places[f.Kind] = append(places[f.Kind], place)
			} else {
				l.order = append(l.order, firsts[i]+place)
			}
		}
		table := func(kind dataset.FeatureKind, rows, start int) lookupTable {
			return lookupTable{kind: kind, input: i, column: column, features: places[kind], rows: rows, start: start}
		}
		if places[dataset.Equals] != nil {
			oneHot = append(oneHot, table(dataset.Equals, len(in.Categories)+1, 0))
		}
		if width := len(places[dataset.Embedding]); width > 0 {
			learned = append(learned, table(dataset.Embedding, len(in.Categories)+1, size))
			size += (len(in.Categories) + 2) * wholeGroups(width)
		}
		if width := len(places[dataset.Curve]); width > 0 {
			learned = append(learned, table(dataset.Curve, len(in.Knots()), l.curves))
			l.curves, l.middle = l.curves+wholeGroups(width), max(l.middle, len(in.Knots())/2)
		}
		column += min(len(places), 1)
	}
	l.tables = slices.Concat(oneHot, learned)
	for _, t := range l.tables {
		for _, place := range t.features {
			l.order = append(l.order, firsts[t.input]+place)
		}
		if t.kind != dataset.Equals {
			l.learning += len(t.features)
		}
	}
	if l.curves > 0 {
		l.differences = kernel.Matrix{Rows: 2*l.middle + 2, Stride: kernel.Stride(l.curves)}
	}
	return l.differences.Rows*l.differences.Stride + size
}

// load fills the planned tables from the inputs. The learned ones go in parameters.
func (l *lookupTables) load(arena *kernel.Arena, parameters, gradient []float32) {
	curves := l.differences.Rows * l.differences.Stride
	l.levels, l.slopes = l.differences, l.differences
	l.differences.Data, l.slopes.Data, l.levels.Data = parameters[:curves], gradient[:curves], arena.Floats(curves)
	feature := 0
	for i := range l.tables {
		t := &l.tables[i]
		t.values = kernel.Matrix{Rows: t.rows + 1, Stride: wholeGroups(len(t.features))} // a lookup reads one row past the last
		t.gradient = t.values
		switch t.kind {
		case dataset.Equals:
			t.values.Data = arena.Floats(t.values.Rows * t.values.Stride)
			t.gradient = t.values // never written
		case dataset.Embedding:
			t.values.Data, t.gradient.Data = parameters[curves+t.start:], gradient[curves+t.start:]
		default:
			t.values, t.gradient = from(l.levels, l.middle-t.rows/2, t.start), from(l.slopes, l.middle-t.rows/2, t.start)
			t.values.Rows, t.gradient.Rows = t.rows+1, t.rows+1
		}
		for j, place := range t.features {
			l.loadFeature(t, j, &l.inputs[t.input].Features[place])
			if j%kernel.Group == 0 {
				l.groups = append(l.groups, lookupGroup{t.column, feature + j, from(t.values, 0, j), from(t.gradient, 0, j)})
			}
		}
		feature += len(t.features)
	}
}

func (l *lookupTables) loadFeature(t *lookupTable, j int, f *dataset.Feature) {
	if f.Kind == dataset.Equals {
		t.values.Data[f.Index*t.values.Stride+j] = 1
	}
	for row, level := range f.Levels {
		if f.Kind == dataset.Embedding {
			t.values.Data[row*t.values.Stride+j] = level
			continue
		}
		if middle := t.rows / 2; row > middle {
			level -= f.Levels[row-1]
		} else if row < middle {
			level -= f.Levels[row+1]
		}
		l.differences.Row(l.middle - t.rows/2 + row)[t.start+j] = level
	}
}

// sumCurves brings the curves' levels up to date with their differences.
func (l *lookupTables) sumCurves(k *kernel.Set) {
	if l.curves > 0 {
		k.RunningSum(l.levels.Slice(0, l.middle+1), l.differences.Slice(0, l.middle+1), l.curves, true)
		k.RunningSum(l.levels.Slice(l.middle, l.levels.Rows), l.differences.Slice(l.middle, l.levels.Rows), l.curves, false)
	}
}

// finishGradient turns the gradient at the curves' levels into that at their
// differences, and keeps the rows of unknown categories at zero.
func (l *lookupTables) finishGradient(k *kernel.Set) {
	if l.curves > 0 {
		below, above := l.slopes.Slice(0, l.middle+1), l.slopes.Slice(l.middle, l.slopes.Rows)
		k.RunningSum(below, below, l.curves, false)
		k.RunningSum(above, above, l.curves, true)
	}
	for i := range l.tables {
		if t := &l.tables[i]; t.kind == dataset.Embedding {
			clear(t.gradient.Row(t.rows - 1))
		}
	}
}

// learned returns the inputs with their learned features as they stand.
func (s *inputStage) learned() []dataset.Input {
	s.sumCurves(s.kernels)
	inputs := slices.Clone(s.inputs)
	for _, t := range s.tables {
		if t.kind == dataset.Equals {
			continue
		}
		in := &inputs[t.input]
		in.Features = slices.Clone(in.Features)
		for j, place := range t.features {
			levels := make([]float32, len(in.Features[place].Levels))
			for row := range levels {
				levels[row] = min(max(t.values.Data[row*t.values.Stride+j], -dataset.ScaledLimit), dataset.ScaledLimit)
			}
			in.Features[place].Levels = levels
		}
	}
	return inputs
}
