// Package tree predicts with ensembles of regression trees: gradient boosting
// (Friedman, 2001) and extremely randomised forests (Geurts, Ernst and Wehenkel, 2006).
//
// They only ever teach a network, so no tree is kept. The rows to be predicted go
// down each tree while it grows, and collect the values of its leaves.
package tree

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
)

// Settings are the hyperparameters of an ensemble.
type Settings struct {
	Trees        int
	LearningRate float64 // of boosting; 0 for a forest, which averages independent trees
	Depth        int
	LeafRows     int     // the fewest training rows of a leaf
	L2           float64 // the penalty on a leaf's value, in units of the loss's curvature
	RowShare     float64 // of the training rows, drawn for each tree
	ColumnShare  float64 // of the columns, drawn for each split
	Thresholds   int     // that are drawn at random and tried on each of those columns
	Tournament   int     // rows that compete by their gradients for each end of the range that a threshold is drawn from
	// Loss is what boosting descends for numbers, if it is absolute or Poisson; otherwise the squared error is.
	Loss train.Loss
}

// Visits estimates [Ensemble.Visits] once all trees have grown.
func (s Settings) Visits(rows, queries, columns, outputs int) int64 {
	learnt := s.RowShare * float64(rows)
	depth := max(min(float64(s.Depth), 1.2*math.Log2(learnt/float64(s.LeafRows))), 1)
	nodes := min(math.Exp2(depth), learnt/float64(s.LeafRows)) / 2
	searches := float64(s.vectors(columns) * ((s.Thresholds + 1) / kernel.SplitTries))
	return int64(float64(s.Trees) * (3*float64(rows) + float64(outputVisits(rows, queries, outputs)) + (depth+1)*float64(rows+queries) + searches*(depth*learnt+nodes*nodeVisits)))
}

// outputVisits is the work that several outputs add to a tree.
func outputVisits(rows, queries, outputs int) int64 {
	if outputs <= 2 {
		return 0
	}
	return int64(outputs) * int64(3*rows+queries/2)
}

// vectors returns how many vectors of columns a split searches: enough for half as many again as it draws.
func (s Settings) vectors(columns int) int {
	return min(int(math.Ceil(1.5*s.ColumnShare*float64(columns)/kernel.Lanes)), kernel.Pad(columns)/kernel.Lanes)
}

// An Ensemble is the scores of the trees grown so far. It is for one goroutine.
type Ensemble struct {
	grower
	train *problem.Sample
	width int // of a row of scores; one for two classes
	grown int
	base  []float32 // the scores before any tree

	// Each is [row][width], with the training rows before those to predict.
	scores                []float32
	gradients, curvatures []float32
	direction             []float32
}

// New returns an ensemble of no trees, which learns from train and predicts for
// query. Their columns must be numbers or categories, and the same in both.
func New(k *kernel.Set, rng *rand.Rand, train, query *problem.Sample, s Settings) *Ensemble {
	e := &Ensemble{train: train, width: train.Width}
	if train.Output == nn.Softmax && train.Width == 2 {
		e.width = 1
	}
	rows := train.Len() + query.Len()
	e.grower = newGrower(k, rng, binColumns(train, query), train.Len(), s, e.addLeaf)
	e.scores = make([]float32, rows*e.width)
	e.gradients, e.curvatures = make([]float32, kernel.Pad(train.Len()*e.width)), make([]float32, train.Len()*e.width)
	e.direction = make([]float32, e.width)

	e.base = train.Mean()[train.Width-e.width:]
	for j, mean := range e.base {
		const least = 1e-6
		if p := min(max(float64(mean), least), 1-least); e.boosts() && train.Output != nn.Linear {
			e.base[j] = float32(math.Log(p))
			if !e.softmax() {
				e.base[j] -= float32(math.Log1p(-p))
			}
		}
	}
	return e
}

func (e *Ensemble) boosts() bool  { return e.LearningRate > 0 }
func (e *Ensemble) softmax() bool { return e.train.Output == nn.Softmax && e.width > 1 }

// Grow adds trees until there are so many.
func (e *Ensemble) Grow(ctx context.Context, trees int) error {
	for e.grown < trees {
		if err := compute.Yield(ctx); err != nil {
			return err
		}
		e.addTree()
	}
	return nil
}

func (e *Ensemble) addTree() {
	if e.boosts() || e.grown == 0 {
		e.differentiate()
	}
	e.project()
	e.growTree()
	e.Visits += outputVisits(e.train.Len(), len(e.columns[0])-e.train.Len(), e.width)
	e.grown++
}

// Predictions returns the ensemble's outputs for the query, as a network would give them.
func (e *Ensemble) Predictions() []float32 {
	scores := e.scores[e.train.Len()*e.width:]
	outputs := make([]float32, kernel.Pad(len(scores)))
	e.outputs(outputs, scores)
	outputs = outputs[:len(scores)]
	if e.width == e.train.Width {
		return outputs
	}
	both := make([]float32, 0, 2*len(outputs))
	for _, p := range outputs {
		both = append(both, 1-p, p)
	}
	return both
}

// outputs turns scores into probabilities or numbers. Dst is whole vectors.
func (e *Ensemble) outputs(dst, scores []float32) {
	scale := float32(1)
	if !e.boosts() {
		scale /= float32(max(e.grown, 1))
	}
	for j, base := range e.base {
		for i := j; i < len(scores); i += e.width {
			dst[i] = base + scale*scores[i]
		}
	}
	if !e.boosts() || e.train.Output == nn.Linear || len(scores) == 0 {
		return
	}
	if !e.softmax() {
		e.kernels.Activate(kernel.Sigmoid, 1, dst, nil)
		return
	}
	const block = 256
	byClass := kernel.NewMatrix(e.width, block)
	for start, rows := 0, len(scores)/e.width; start < rows; start += block {
		n, byRow := min(block, rows-start), kernel.Matrix{Data: dst[start*e.width:], Stride: e.width}
		e.kernels.Transpose(byClass, byRow, n, e.width)
		e.kernels.Softmax(byClass, n)
		e.kernels.Transpose(byRow, byClass, e.width, n)
	}
}

// differentiate takes the loss's first and second derivatives at the training
// rows: of cross-entropy when boosting probabilities, of Loss when boosting numbers,
// and else of the squared error.
func (e *Ensemble) differentiate() {
	t := e.train
	e.outputs(e.gradients, e.scores[:t.Len()*e.width])
	if e.boosts() && t.Output == nn.Linear {
		switch loss := e.Loss.(type) {
		case train.AbsoluteLoss:
			e.differentiateAbsolute()
			return
		case train.PoissonLoss:
			e.differentiatePoisson(loss)
			return
		}
	}
	logistic := e.boosts() && t.Output != nn.Linear
	for j := range e.width {
		targets := t.Targets[t.Width-e.width+j:]
		for row := range t.Len() {
			i, weight := row*e.width+j, t.Weight(row)
			y := e.gradients[i]
			e.gradients[i], e.curvatures[i] = weight*(y-targets[row*t.Width]), weight
			if logistic {
				e.curvatures[i] *= y * (1 - y)
			}
		}
	}
}

// differentiateAbsolute takes the sign of each error, in units of the mean error
// so that steps shrink as the fit improves. It is smoothed near 0, or they would oscillate.
func (e *Ensemble) differentiateAbsolute() {
	const smoothed = 0.1 // of the mean error
	t := e.train
	for j := range e.width {
		mean := float32(metric.MAE.Error(t.Against(e.gradients).Column(j)))
		for row := range t.Len() {
			i, weight := row*e.width+j, t.Weight(row)
			e.gradients[i], e.curvatures[i] = weight*max(min((e.gradients[i]-t.Targets[i])/smoothed, mean), -mean), weight
		}
	}
}

func (e *Ensemble) differentiatePoisson(loss train.PoissonLoss) {
	for i, target := range e.train.Targets {
		_, gradient, curvature := loss[i%e.width].At(e.gradients[i], target)
		weight := e.train.Weight(i / e.width)
		e.gradients[i], e.curvatures[i] = weight*float32(gradient), weight*float32(curvature)
	}
}

// project gives each row one gradient to split on. With several outputs it is
// that along a random direction (Joly, Geurts and Wehenkel, 2014); leaves fit them all.
func (e *Ensemble) project() {
	if e.width == 1 {
		for row := range e.search.Stats {
			e.search.Stats[row] = kernel.Stat{Gradient: e.gradients[row], Curvature: e.curvatures[row]}
		}
		return
	}
	for j := range e.direction {
		e.direction[j] = float32(e.rng.NormFloat64())
	}
	for row := range e.search.Stats {
		var s kernel.Stat
		for j, d := range e.direction {
			s.Gradient += d * e.gradients[row*e.width+j]
			s.Curvature += e.curvatures[row*e.width+j]
		}
		e.search.Stats[row] = s
	}
}

// addLeaf takes a Newton step for the rows that a leaf learns from, and adds it to the scores of all that reach it.
func (e *Ensemble) addLeaf(learnt, others []int32, total kernel.Stat) {
	rate := 1.0
	if e.boosts() {
		rate = e.LearningRate
	}
	for j := range e.width {
		if e.width > 1 { // or else the split was on this very gradient
			total = kernel.Stat{}
			for _, row := range learnt {
				total.Gradient += e.gradients[int(row)*e.width+j]
				total.Curvature += e.curvatures[int(row)*e.width+j]
			}
		}
		step := -float32(rate) * total.Gradient / (total.Curvature + e.search.L2)
		scores := e.scores[j:]
		for _, row := range learnt {
			scores[int(row)*e.width] += step
		}
		for _, row := range others {
			scores[int(row)*e.width] += step
		}
	}
}
