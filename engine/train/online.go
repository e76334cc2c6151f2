package train

import (
	"context"

	"github.com/netbreed/netbreed/engine/nn"
)

// online reports whether the run is the textbook's, which a [kernel.Chain] can
// carry out whole: descent on the squared error, one pattern at a time.
func (t *Trainer) online() bool {
	s := &t.settings
	for l := range t.shape.Layers() {
		if l.Functions[0].Activation == nn.Softmax {
			return false
		}
	}
	return s.BatchSize == 1 && s.Optimizer != Adam && s.Schedule != Cosine && t.loss == squared{} && s.Rule != Literal &&
		s.WeightDecay == 0 && s.Dropout == 0 && s.InputL1 == 0 && s.InputNoise == 0 &&
		s.Averaging == 0 && s.ScaleRate == 0 && t.data.Lookups == nil && t.data.Weights == nil
}

// prepareChain sets up an online run, if the network allows. With no decay and
// no pull each layer is one group of the optimiser, whose means keep its velocity.
func (t *Trainer) prepareChain() {
	if t.chain = t.pass.Chain(); t.chain == nil {
		return
	}
	for layer, g := range t.optimizer.groups {
		if g.Momentum > 0 || g.Live != nil {
			t.chain.Steer(&t.arena, layer, g.Mean, g.Live)
		}
	}
}

// stepOnline learns from the next rows one by one. It takes few enough of them
// that the garbage collector, which cannot interrupt assembly, is not held up.
func (t *Trainer) stepOnline(ctx context.Context) error {
	const mostWeights, mostRows = 1 << 20, 256
	rows := t.rows[t.at.Position:]
	rows = rows[:min(len(rows), mostRows, 1+mostWeights/len(t.pass.Parameters))]
	if err := t.yielder.before(ctx, len(rows)); err != nil {
		return err
	}
	s := &t.settings
	squares := t.kernels.Learn(t.chain, t.data.X, t.data.Y, rows, float32(s.LearningRate), float32(s.Momentum))
	t.at.Sum += float64(squares) / 2
	t.at.Position += int64(len(rows))
	t.at.Steps += int64(len(rows))
	return nil
}
