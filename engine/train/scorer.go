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
	columns         int // in a full block
	blocks          []block
}

// A block is n patterns, as [unit][batch].
type block struct {
	inputs, targets kernel.Matrix
	n               int
}

// NewScorer returns a scorer with a copy of data.
func NewScorer(k *kernel.Set, data dataset.Patterns) *Scorer {
	s := &Scorer{kernels: k, inputs: data.Inputs, outputs: data.Outputs, columns: min(max(data.Len(), 1), nn.MaxColumns)}
	s.blocks = make([]block, (data.Len()+s.columns-1)/s.columns)
	units := data.Inputs + data.Outputs
	all, rows := kernel.NewMatrix(len(s.blocks)*units, s.columns), make([]int32, s.columns)
	for i := range s.blocks {
		b, from := &s.blocks[i], i*s.columns
		b.inputs, b.targets = all.Slice(i*units, i*units+data.Inputs), all.Slice(i*units+data.Inputs, (i+1)*units)
		b.n = min(s.columns, data.Len()-from)
		for j := range b.n {
			rows[j] = int32(from + j)
			if data.Rows != nil {
				rows[j] = data.Rows[from+j]
			}
		}
		k.Gather(b.inputs, data.X, rows[:b.n])
		k.Gather(b.targets, data.Y, rows[:b.n])
	}
	return s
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
	w.share(ctx, s.columns, false)
	yielding := yielder{cost: len(w.pass.Parameters)}
	var sum float64
	for i := range s.blocks {
		b := &s.blocks[i]
		if err := yielding.before(ctx, b.n); err != nil {
			return 0, err
		}
		w.pass.Forward(&b.inputs, b.n)
		outputs := w.pass.Mix(b.n)
		sum += float64(s.kernels.SquaredError(*outputs, *outputs, b.targets, b.n))
	}
	return sum, nil
}
