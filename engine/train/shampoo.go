package train

import (
	"math"

	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
)

// The sizes that Shampoo works on. Its cost grows with their squares.
const (
	// ShampooBlock is the most inputs of a layer that are decorrelated from each other.
	ShampooBlock = 144
	// Layers with fewer nodes give too few samples of their inputs' covariance.
	leastShampooNodes, mostShampooNodes = 4, 256
)

// A shampoo whitens the gradient G of a block of a layer's weights before the optimizer reads it:
//
//	G ← L^−½ G R^−½,  where L ∝ E[G R⁻¹ Gᵀ] and R ∝ E[Gᵀ L⁻¹ G]
//
// That is Shampoo (Gupta, Koren and Singer, 2018), with the factors of Lin et al. (2025).
type shampoo struct {
	gradient, half, turned kernel.Matrix // G, G R^−½, and scratch for its transpose
	live                   []float32
	left, right            factor
}

// damping is the share of a covariance's mean eigenvalue that is added to each.
const damping = 0.003

// A factor is a covariance, up to its scale, and the inverse of its square root.
type factor struct{ covariance, root, y, t, spare kernel.Matrix }

func newFactor(a *kernel.Arena, n int) factor {
	f := factor{a.Matrix(n, n), a.Matrix(n, n), a.Matrix(n, n), a.Matrix(n, n), a.Matrix(n, n)}
	addDiagonal(f.root, 1)
	return f
}

// prepareShampoo adds the blocks of the layer in a span.
func (t *Trainer) prepareShampoo(span nn.Span) {
	nodes, a := span.Nodes, &t.arena
	if !t.settings.Shampoo || nodes < leastShampooNodes || nodes > mostShampooNodes {
		return
	}
	stride := kernel.Stride(nodes)
	layer := kernel.Matrix{Data: t.pass.Gradient[span.Start:span.End], Rows: (span.End - span.Start) / stride, Stride: stride}
	blocks := (layer.Rows + ShampooBlock - 1) / ShampooBlock
	for block := range blocks {
		first := block * layer.Rows / blocks
		g := layer.Slice(first, (block+1)*layer.Rows/blocks)
		s := shampoo{gradient: g, half: a.Matrix(g.Rows, nodes), turned: a.Matrix(nodes, g.Rows), left: newFactor(a, g.Rows), right: newFactor(a, nodes)}
		if span.Live != nil {
			s.live = span.Live[first*stride:][:len(g.Data)]
		}
		t.optimizer.shampoos = append(t.optimizer.shampoos, s)
	}
}

func (s *shampoo) whiten(k *kernel.Set, step int64) {
	// The factors change slowly, once the first steps have found them.
	const sampling, inverting, first = 8, 128, 8
	g, nodes := s.gradient, s.right.root.Rows
	if s.live != nil { // or absent connections would steer the others
		k.Multiply(g.Data, g.Data, s.live)
	}
	multiply(k, s.half, g, s.right.root, nodes)
	if step%sampling == 0 || step < 2*first {
		k.Transpose(s.turned, s.half, g.Rows, nodes)
		s.left.observe(k, s.turned)
		multiply(k, s.half, s.left.root, g, nodes)
		s.right.observe(k, s.half)
		multiply(k, g, s.half, s.right.root, nodes)
	} else {
		multiply(k, g, s.left.root, s.half, nodes)
	}
	if step%inverting == first || step == 4*first || step == 9*first {
		s.left.invert(k)
		s.right.invert(k)
	}
}

// observe adds the outer product of each row of samples to the covariance.
func (f *factor) observe(k *kernel.Set, samples kernel.Matrix) {
	k.Product(&kernel.Product{C: f.covariance, B: samples, Columns: f.covariance.Rows, A: samples.Data, RowStep: 1, InnerStep: samples.Stride, Merge: kernel.Add})
}

// invert brings the root up to date by the coupled Newton–Schulz iteration, scaled as
// by Chen and Chow (2014), and lets the covariance forget. Its mean eigenvalue counts as 1.
func (f *factor) invert(k *kernel.Set) {
	const (
		kept     = 0.3
		mostGain = 1.68 // short of √3, at which the largest eigenvalue would fall to 0
		enough   = 0.9  // for the least singular value of Z·Y, which tends to 1
	)
	n := f.root.Rows
	var mean, squares float64
	for i := range n {
		row := f.covariance.Row(i)[:n]
		mean += float64(row[i]) / float64(n)
		for _, x := range row {
			squares += float64(x) * float64(x)
		}
	}
	if !(mean > 1e-30) || math.IsInf(squares, 1) {
		return
	}
	// Y tends to the root of the covariance over its largest eigenvalue, and Z to the inverse of Y.
	largest := math.Sqrt(squares) + damping*mean
	y, z, spare := f.y, f.root, f.spare
	copy(y.Data, f.covariance.Data)
	scale(k, y, 1/largest)
	addDiagonal(y, damping*mean/largest)
	clear(z.Data)
	addDiagonal(z, 1)
	for least := math.Sqrt(damping * mean / largest); least < enough; {
		gain := min(math.Sqrt(3/(1+least+least*least)), mostGain)
		multiply(k, f.t, z, y, n)
		scale(k, f.t, -gain*gain*gain/2)
		addDiagonal(f.t, 3*gain/2)
		multiply(k, spare, y, f.t, n)
		multiply(k, y, f.t, z, n)
		y, z, spare = spare, y, z
		least = gain * min(least*(3-gain*gain*least*least), 3-gain*gain) / 2
	}
	copy(f.root.Data, z.Data)
	scale(k, f.root, math.Sqrt(mean/largest))
	scale(k, f.covariance, kept)
}

// multiply sets c to a·b, which has so many columns.
func multiply(k *kernel.Set, c, a, b kernel.Matrix, columns int) {
	k.Product(&kernel.Product{C: c, B: b, Columns: columns, A: a.Data, RowStep: a.Stride, InnerStep: 1})
}

func scale(k *kernel.Set, m kernel.Matrix, by float64) {
	k.Activate(kernel.Linear, float32(by), m.Data, nil)
}

func addDiagonal(m kernel.Matrix, x float64) {
	for i := range m.Rows {
		m.Row(i)[i] += float32(x)
	}
}
