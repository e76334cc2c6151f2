package train

import (
	"context"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// A Scorer measures many networks on the same patterns, which it lays out for
// the kernels once. It is safe for concurrent use.
type Scorer struct {
	kernels         *kernel.Set
	inputs, outputs int
	rows, columns   int           // in all, and in a full block
	blocks          kernel.Matrix // block after block: its inputs' rows, then its targets'
}

// NewScorer returns a scorer with a copy of data.
func NewScorer(k *kernel.Set, data dataset.Patterns) *Scorer {
	s := &Scorer{kernels: k, inputs: data.Inputs, outputs: data.Outputs, rows: data.Len()}
	s.columns = min(max(s.rows, 1), nn.MaxColumns)
	s.blocks = kernel.NewMatrix((s.rows+s.columns-1)/s.columns*(s.inputs+s.outputs), s.columns)
	rows := make([]int32, s.columns)
	for from := 0; from < s.rows; from += s.columns {
		inputs, targets, n := s.block(from)
		for j := range n {
			rows[j] = int32(from + j)
			if data.Rows != nil {
				rows[j] = data.Rows[from+j]
			}
		}
		k.Gather(inputs, data.X, rows[:n])
		k.Gather(targets, data.Y, rows[:n])
	}
	return s
}

// block returns the n patterns from the given one on.
func (s *Scorer) block(from int) (inputs, targets kernel.Matrix, n int) {
	top := from / s.columns * (s.inputs + s.outputs)
	middle := top + s.inputs
	return s.blocks.Slice(top, middle), s.blocks.Slice(middle, middle+s.outputs), min(s.columns, s.rows-from)
}

// SquaredError returns the sum of n's squared errors over all patterns and
// outputs. It is NaN or infinite if an output is.
func (s *Scorer) SquaredError(ctx context.Context, n *nn.Network) (float64, error) {
	if err := fits(n, s.inputs, s.outputs); err != nil {
		return 0, err
	}
	w := borrow(s.kernels)
	defer w.giveBack()
	w.pass.Load(n, s.columns)
	pace := pacer{cost: len(w.pass.Parameters)}
	var sum float64
	for from := 0; from < s.rows; from += s.columns {
		inputs, targets, columns := s.block(from)
		if err := pace.before(ctx, columns); err != nil {
			return 0, err
		}
		w.pass.Forward(inputs, columns)
		outputs := w.pass.Mix(columns)
		sum += float64(s.kernels.SquaredError(outputs, outputs, targets, columns))
	}
	return sum, nil
}
