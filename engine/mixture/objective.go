package mixture

import (
	"slices"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/train"
)

// Objective returns the objective of resolved options, for one trainer over so
// many rows. With classes, the experts end in softmax, the targets are one-hot
// and the trainer's loss must be [train.CrossEntropy]; otherwise [train.Squared].
func (o *Options) Objective(classes bool, rows int) train.Objective {
	switch {
	case *o.Trainer == WTA:
		return newWTA(o, classes, rows)
	case *o.Trainer == Blend && !classes:
		return new(blend)
	}
	return &competitive{scratch: scratch{classes: classes}}
}

// scratch is a batch, and what an objective computes from it on the way. A row holds
// one value for each pattern, so that every line of arithmetic is a kernel call.
type scratch struct {
	train.Batch
	k       *kernel.Set
	n       int // patterns in the batch
	classes bool

	fits    kernel.Matrix // per expert: |yᵢ − d|², or with classes the true class's probability
	credits kernel.Matrix // per expert
	miss    kernel.Matrix // per output: y − d
	total   kernel.Matrix // one row

	ones, spare kernel.Matrix // one row each
}

// load takes up b, and sets each expert's gradient to its own miss, yᵢ − d.
func (s *scratch) load(k *kernel.Set, b *train.Batch) {
	s.Batch, s.k, s.n = *b, k, len(b.Rows)
	if s.fits.Data == nil {
		s.fits, s.credits = s.matrix(len(b.Outputs)), s.matrix(len(b.Outputs))
		s.miss, s.total = s.matrix(b.Targets.Rows), s.matrix(1)
		s.ones, s.spare = s.matrix(1), s.matrix(1)
		copy(s.ones.Data, slices.Repeat([]float32{1}, s.ones.Stride))
	}
	for i, y := range b.Outputs {
		k.SquaredError(b.OutputGradients[i], y, b.Targets, s.n)
	}
}

// matrix returns rows that are laid out as the batch's are.
func (s *scratch) matrix(rows int) kernel.Matrix {
	stride := s.Targets.Stride
	return kernel.Matrix{Data: new(kernel.Arena).Floats(rows * stride), Rows: rows, Stride: stride}
}

// row returns the vectors of a row that are in use.
func (s *scratch) row(m *kernel.Matrix, i int) []float32 {
	return m.Data[i*m.Stride:][:kernel.Pad(s.n)]
}

// dot sets dst to each pattern's Σ aᵢbᵢ.
func (s *scratch) dot(dst []float32, a, b *kernel.Matrix) { s.k.ColumnDots(dst, *a, *b, s.n) }

// sumTotal returns the sum of total over the patterns.
func (s *scratch) sumTotal() float64 {
	s.k.RowDots(s.spare, s.total, s.ones, s.n, false)
	return float64(s.spare.Data[0])
}

// measureFits fills in fits.
func (s *scratch) measureFits() {
	for i := range s.Outputs {
		if s.classes {
			s.dot(s.row(&s.fits, i), &s.Outputs[i], &s.Targets)
		} else {
			s.dot(s.row(&s.fits, i), &s.OutputGradients[i], &s.OutputGradients[i])
		}
	}
}

// mixMisses sets miss to Σ gᵢ(yᵢ − d), and total to its squared length.
func (s *scratch) mixMisses() {
	for i, miss := range s.OutputGradients {
		s.k.Weigh(s.miss, miss, s.row(&s.Gates, i), s.n, i > 0)
	}
	s.dot(s.row(&s.total, 0), &s.miss, &s.miss)
}

// weigh sets an expert's gradient to miss, times that expert's row of weights.
func (s *scratch) weigh(expert int, weights, miss *kernel.Matrix) {
	s.k.Weigh(s.OutputGradients[expert], *miss, s.row(weights, expert), s.n, false)
}

// stateless is the checkpoint of an objective that remembers nothing.
type stateless struct{}

func (stateless) MarshalBinary() ([]byte, error) { return nil, nil }
func (stateless) UnmarshalBinary([]byte) error   { return nil }
