// Package explain shares a network's prediction out among its input columns,
// as Shapley values estimated by permutation sampling (Štrumbelj and Kononenko, 2014).
//
// A walk starts from a background row and swaps in the explained row's columns one
// at a time; each column is credited with the change that it makes. The changes of
// any walk add up to the whole difference. Each order is also walked in reverse
// (antithetic sampling), which is exact where columns interact at most in pairs.
package explain

import (
	"slices"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

const (
	// MaxBackground is the most background rows that an explanation uses.
	MaxBackground = 16
	// rowWork is about how many multiplications one row's explanation may take.
	rowWork = 1 << 20
	// batch is how many rows walk together.
	batch = 4 * kernel.Lanes
)

// BackgroundRows returns how many background rows n can afford, if it reads so many columns.
func BackgroundRows(n *nn.Network, columns int) int {
	return min(max(rowWork/(2*columns*n.Size()), 2), MaxBackground)
}

// A Value returns the number to explain for one of the rows, given the network's outputs. It may change them.
type Value func(row int, outputs []float32) float64

// An Explainer explains one network. It holds scratch space, so each goroutine needs its own.
type Explainer struct {
	kernels    *kernel.Set
	pass       *nn.Pass
	starts     []int     // of each column among the network's inputs, and then their end
	background []float32 // [row][input]
	orders     [][]int   // for each background row, the columns that the network reads
	rows       kernel.Matrix
	outputs    []float32
}

// New returns an explainer for n, whose inputs are columns of the given widths. Background is rows of such inputs.
func New(k *kernel.Set, n *nn.Network, widths []int, background []float32) *Explainer {
	e := &Explainer{
		kernels: k, pass: nn.NewPass(k), starts: []int{0}, background: background,
		rows: kernel.NewMatrix(n.Inputs(), batch), outputs: make([]float32, batch*n.Outputs()),
	}
	e.pass.Load(n, batch)
	var read []int
	for column, width := range widths {
		if e.starts = append(e.starts, e.starts[column]+width); reads(n, e.starts[column], width) {
			read = append(read, column)
		}
	}
	rng := random.New(0)
	for range len(background) / n.Inputs() {
		rng.Shuffle(len(read), func(i, j int) { read[i], read[j] = read[j], read[i] })
		e.orders = append(e.orders, slices.Clone(read))
	}
	return e
}

func reads(n *nn.Network, start, width int) bool {
	for _, l := range n.FirstLayers() {
		for node := range l.Nodes() {
			if slices.ContainsFunc(l.Row(node)[start:][:width], func(w float32) bool { return w != 0 }) {
				return true
			}
		}
	}
	return false
}

// Explain sets contributions, which is [row][column], for rows of inputs. Those
// of a row add up to its value, less the mean of that value over the background.
func (e *Explainer) Explain(inputs []float32, value Value, contributions []float64) {
	width, columns := e.rows.Rows, len(e.starts)-1
	clear(contributions)
	for first, rows := 0, len(inputs)/width; first < rows; first += batch {
		n := min(batch, rows-first)
		e.kernels.Transpose(e.rows, kernel.Matrix{Data: inputs[first*width:], Stride: width}, n, width)
		e.walk(n, func(row int, outputs []float32) float64 { return value(first+row, outputs) }, contributions[first*columns:])
	}
}

// walk goes from each background row to the n rows and back, both times in the
// same order. The way back meets the sets of columns that the reverse order would.
func (e *Explainer) walk(n int, value Value, contributions []float64) {
	input, columns, share := e.pass.Input(), len(e.starts)-1, 1/float64(2*len(e.orders))
	var values [batch]float64
	step := func(column int, weight float64) {
		e.pass.Forward(input, n)
		outputs := *e.pass.Mix(n)
		e.kernels.Transpose(kernel.Matrix{Data: e.outputs, Stride: outputs.Rows}, outputs, outputs.Rows, n)
		for row := range n {
			v := value(row, e.outputs[row*outputs.Rows:][:outputs.Rows])
			contributions[row*columns+column] += weight * (v - values[row])
			values[row] = v
		}
	}
	for b, order := range e.orders {
		reset := func(from, to int) {
			for i := from; i < to; i++ {
				cells, v := input.Row(i)[:n], e.background[b*input.Rows+i]
				for row := range cells {
					cells[row] = v
				}
			}
		}
		reset(0, input.Rows)
		step(0, 0)
		for _, column := range order {
			for i := e.starts[column]; i < e.starts[column+1]; i++ {
				copy(input.Row(i)[:n], e.rows.Row(i))
			}
			step(column, share)
		}
		for _, column := range order {
			reset(e.starts[column], e.starts[column+1])
			step(column, -share)
		}
	}
}
