// Package cost estimates work in nominal seconds: about what it takes on one
// core with AVX-512. They follow from sizes alone, so a plan made in them repeats exactly.
package cost

import (
	"cmp"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/train"
)

// Nominal seconds, fitted to timings of each kind of work.
const (
	perWeightAndRow   = 4.2e-11
	perNodeAndRow     = 1.2e-9
	perInputAndRow    = 1.5e-9
	perWeightAndStep  = 3e-10
	perShampooProduct = 2e-11
	perStep           = 1e-6
	perLoneRow        = 5e-8
	perEncodedCell    = 2e-8
	perVisit          = 3e-9
)

// Spent is an amount of learning.
type Spent struct {
	Rows int64   // passed forward and backward through networks
	Work float64 // in nominal seconds
}

// Add adds more to s.
func (s *Spent) Add(more Spent) {
	s.Rows += more.Rows
	s.Work += more.Work
}

// Speed returns roughly how many nominal seconds a kernel set does in one.
func Speed(k *kernel.Set) float64 {
	return cmp.Or(map[string]float64{"avx2": 0.6, "neon": 0.3, "go": 0.05}[k.Name], 1)
}

// A Size is what the cost of a network depends on.
type Size struct {
	Inputs    int
	Nodes     int
	Widest    int  // of the hidden layers
	Weights   int  // live or not, with the padding that the kernels compute too
	Levels    int  // of learned curves and embeddings
	Shampoo   bool // whether it preconditions each step
	whitening int  // the multiplications that it takes for that
}

// Of returns the size of m.
func Of(m *model.Model) Size {
	return SizeOf(m.Network, m.Network.Inputs(), dataset.Parameters(m.Inputs))
}

// SizeOf returns the size of n, if it were to read so many inputs with so many learned levels.
func SizeOf(n *nn.Network, inputs, levels int) Size {
	s := Size{Inputs: inputs, Levels: levels}
	for _, expert := range n.Experts {
		s.add(expert.Hidden(), expert.Outputs())
	}
	return s
}

// OfShape returns the size of so many experts of one shape, or with 1 that of a plain network.
func OfShape(inputs int, hidden []int, outputs, experts int) Size {
	s := Size{Inputs: inputs}
	for range experts {
		s.add(hidden, outputs)
	}
	return s
}

func (s *Size) add(hidden []int, outputs int) {
	below := s.Inputs
	for at, nodes := range append(slices.Clip(hidden), outputs) {
		if at < len(hidden) {
			s.Widest = max(s.Widest, nodes)
		}
		s.Weights += (below + 1) * max(nodes, kernel.Lanes/2)
		s.whitening += below * nodes * (min(below, train.ShampooBlock) + nodes)
		s.Nodes, below = s.Nodes+nodes, nodes
	}
}

func (s Size) row() float64 {
	return float64(s.Weights)*perWeightAndRow + float64(s.Nodes)*perNodeAndRow + float64(s.Inputs)*perInputAndRow
}

// Step returns the cost of one step of training on a batch of so many rows.
func (s Size) Step(batch int) float64 {
	step := float64(kernel.Pad(batch))*s.row() + float64(s.Weights+s.Levels)*perWeightAndStep + perStep
	if s.Shampoo {
		step += float64(s.whitening) * perShampooProduct
	}
	return step
}

// Epoch returns the cost of training once on each of so many rows. It takes a
// batch of one row to go the kernels' quick path for those.
func (s Size) Epoch(rows, batch int) float64 {
	if batch = min(batch, rows); batch <= 1 {
		return float64(rows) * (float64(s.Weights)*perWeightAndStep + perLoneRow)
	}
	return float64(rows) / float64(batch) * s.Step(batch)
}

// Prediction returns the cost of so many rows' outputs.
func (s Size) Prediction(rows int) float64 { return float64(rows) * s.row() / 3 }

// Encoding returns the cost of making a table's cells ready for a learner.
func Encoding(rows, columns int) float64 { return float64(rows) * float64(columns) * perEncodedCell }

// Visits returns the cost of reading so many cells while trees grow on a table of so
// many rows and columns. Nodes read scattered rows, which is slower once they outgrow the cache.
func Visits(cells int64, rows, columns int) float64 {
	const cached, slowest = 1 << 20, 3
	bytes := float64(rows) * float64(kernel.Pad(columns))
	return float64(cells) * perVisit * min(math.Sqrt(max(bytes/cached, 1)), slowest)
}
