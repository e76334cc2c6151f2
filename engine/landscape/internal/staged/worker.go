package staged

import (
	"context"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// yieldCost is how much work, in estimated nanoseconds, goes between yields.
const yieldCost = 100e3

// A worker runs a surface's program on one chunk at a time.
type worker struct {
	*Surface
	frames  [frames]kernel.Matrix
	own     [frames]kernel.Matrix // a frame may instead be a cached one, or one of many for x
	rows    int                   // of the chunk
	factors [3]float32            // 1, x and y
	chosen  [3]float32
	blended kernel.Matrix
	misses  kernel.Matrix
	product kernel.Product
	arena   kernel.Arena // for one call of Grid
	spent   float64
}

func newWorker(s *Surface) *worker {
	w := &worker{Surface: s, factors: [3]float32{fixed: 1}}
	for i, units := range s.units {
		w.own[i] = s.matrix(new(kernel.Arena), units)
	}
	w.frames = w.own
	w.blended = kernel.NewMatrix(1, s.largestTable)
	w.misses = s.matrix(new(kernel.Arena), s.targets.units)
	return w
}

// matrix returns room for the values of so many units on a chunk.
func (s *Surface) matrix(arena *kernel.Arena, units int) kernel.Matrix {
	return kernel.Matrix{Data: arena.Floats(max(units, 1) * s.columns), Rows: units, Stride: s.columns}
}

// A chunk is the fixed stage's results on some rows.
type chunk struct {
	frame kernel.Matrix
	error float64
}

// open makes chunk i the current one, and returns the fixed stage's error on it.
func (w *worker) open(i int) float64 {
	from := i * w.columns
	w.rows = min(w.columns, w.Surface.rows-from)
	w.frames[fixed] = w.own[fixed]
	if i < len(w.cache) {
		if c := w.cache[i].Load(); c != nil {
			w.frames[fixed] = c.frame
			return c.error
		}
		w.frames[fixed] = w.matrix(new(kernel.Arena), w.units[fixed])
	}
	data := w.load(from, from+w.rows)
	w.gather(w.inputs, data.X, data.Rows)
	w.gather(w.targets, data.Y, data.Rows)
	sum := w.run(fixed)
	if i < len(w.cache) {
		w.cache[i].Store(&chunk{w.frames[fixed], sum})
	}
	return sum
}

func (w *worker) gather(dst block, values []float32, rows []int32) {
	if rows != nil {
		w.kernels.Gather(w.view(dst), values, rows)
	} else {
		w.kernels.Transpose(w.view(dst), kernel.Matrix{Data: values, Stride: dst.units}, w.rows, dst.units)
	}
}

func (w *worker) view(b block) kernel.Matrix {
	return w.frames[b.frame].Slice(b.first, b.first+b.units)
}

// at moves along an axis to v, and runs that axis's stage.
func (w *worker) at(axis stage, v float64) float64 {
	w.factors[axis] = float32(v)
	return w.run(axis)
}

// run runs a stage, and returns the squared error of the outputs that belong to it.
func (w *worker) run(s stage) (sum float64) {
	w.spent += w.costs[s]
	for i := range w.ops[s] {
		switch o := &w.ops[s][i]; o.kind {
		case weigh:
			w.weigh(o)
		case scale:
			w.scale(o)
		case multiply:
			if dst, a, b := w.view(o.dst).Data, w.view(o.src).Data, w.view(o.other).Data; o.merge == kernel.Add {
				w.kernels.MultiplyAdd(dst, a, b)
			} else {
				w.kernels.Multiply(dst, a, b)
			}
		case finish:
			w.finish(w.view(o.dst), o.function)
		case score:
			sum += w.distance(w.misses.Slice(0, o.src.units), w.view(o.src), w.view(o.other))
		}
	}
	return sum
}

// distance sets difference to a − b, and returns its squared length.
func (w *worker) distance(difference, a, b kernel.Matrix) float64 {
	return float64(w.kernels.SquaredError(difference, a, b, w.rows))
}

func (w *worker) weigh(o *op) {
	table := o.table.Data
	if o.table.Rows > 1 {
		w.product = kernel.Product{C: w.blended, B: o.table, Columns: o.table.Stride, A: w.factors[:], InnerStep: 1}
		w.kernels.Product(&w.product)
		table = w.blended.Data
	}
	w.product = kernel.Product{
		C: w.view(o.dst), B: w.view(o.src), Columns: w.rows,
		A: table, RowStep: o.src.units, InnerStep: 1,
		Merge: o.merge, Function: o.function.Kernel(),
	}
	if o.merge == kernel.Replace {
		w.product.Bias = table[o.dst.units*o.src.units:]
	}
	w.kernels.Product(&w.product)
}

// scale sees each block as one long row, which makes the sum a product.
func (w *worker) scale(o *op) {
	for i, factor := range o.factors {
		w.chosen[i] = w.factors[factor]
	}
	dst := w.view(o.dst).Data
	w.product = kernel.Product{
		C:       kernel.Matrix{Data: dst, Rows: 1, Stride: len(dst)},
		B:       kernel.Matrix{Data: w.view(o.src).Data, Rows: len(o.factors), Stride: len(dst)},
		Columns: len(dst) - w.columns + w.rows,
		A:       w.chosen[:], InnerStep: 1,
		Merge: o.merge, Function: o.function.Kernel(),
	}
	w.kernels.Product(&w.product)
}

func (w *worker) finish(values kernel.Matrix, f nn.Function) {
	if f.Custom == nil {
		w.kernels.Softmax(values, w.rows)
		return
	}
	for i := range values.Rows {
		row := values.Row(i)[:w.rows]
		for j, net := range row {
			row[j] = f.Custom.At(net)
		}
	}
}

// yield lets other work have a turn, if this has run for long enough.
func (w *worker) yield(ctx context.Context) error {
	if w.spent < yieldCost {
		return nil
	}
	w.spent = 0
	return compute.Yield(ctx)
}
