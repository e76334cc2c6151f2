package breed

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/tasks"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

// A trial is the training and scoring of one member.
type trial struct {
	Network *nn.Network
	Seed    uint64
	Trained bool // in an earlier run, so that it is scored as it is
}

// A result is what a trial found.
type result struct {
	Network *nn.Network // nil if the trial failed
	Pruned  *nn.Network // nil if nothing was cut from Network
	Error   float64
	Failure string // why the trial failed, if that is known
	Rows    int64
}

// Validate implements [stored.Value].
func (t *trial) Validate() error { return genome.Stored{Network: t.Network}.Validate() }

// Validate implements [stored.Value].
func (r *result) Validate() error {
	if r.Network != nil && !(r.Error >= 0) {
		return errors.New("a trial's result has no error")
	}
	return nil
}

func (r *textbook) runner() tasks.Runner[trial, result, *trial, *result] {
	return tasks.Runner[trial, result, *trial, *result]{Machine: r.machine, Remote: r.config.Remote, Version: version, Perform: r.runTrial}
}

// Do does a task of an equal run. See [job.Distributed].
func (r *textbook) Do(ctx context.Context, task []byte) ([]byte, error) {
	return r.runner().Do(ctx, task)
}

func (r *textbook) runTrial(ctx context.Context, t *trial) (res result, err error) {
	m, epochs := memberTrainer{textbook: r, seed: t.Seed}, *r.base.Training.Epochs
	if t.Trained {
		epochs = 0
	}
	g := Genome{}
	if g.Network, err = m.train(ctx, t.Network, epochs); err == nil {
		g.Pruned, err = m.meetCaps(ctx, g.Network, epochs)
	}
	if err == nil {
		res.Error, err = r.data().scorer.SquaredError(ctx, g.Scored())
	}
	if r.problem.Tabular() {
		res.Error /= float64(r.data().Len())
	}
	_, diverged := errors.AsType[*train.Diverged](err)
	switch res.Rows = m.rows; {
	case diverged, errors.Is(err, genome.ErrTooBig):
		res.Failure, err = err.Error(), nil
	case err == nil && res.Error < math.Inf(1):
		res.Network, res.Pruned = g.Network, g.Pruned
	}
	return res, err
}

// A memberTrainer does all of one trial's training.
type memberTrainer struct {
	*textbook
	seed uint64
	rng  *rand.Rand
	rows int64
}

// meetCaps prunes n until the caps allow it, and returns nil if they already do.
// Each round at most halves the network, which is then fine-tuned for a third of the epochs.
func (m *memberTrainer) meetCaps(ctx context.Context, n *nn.Network, epochs int) (pruned *nn.Network, err error) {
	for caps := m.config.caps(); caps != (genome.Caps{}); n = pruned {
		size, target := n.Parameters(), caps.Target(m.model(n))
		if size <= target {
			break
		}
		if pruned, err = m.train(ctx, m.space.Pruner().To(n, genome.Towards(size, target, 2)), (epochs+2)/3); err != nil {
			return nil, err
		}
		if pruned.Parameters() >= size {
			return nil, genome.ErrTooBig
		}
	}
	return pruned, nil
}

// train returns n trained for so many epochs, with early stopping on the loss if the spec has a patience.
func (m *memberTrainer) train(ctx context.Context, n *nn.Network, epochs int) (*nn.Network, error) {
	if epochs == 0 {
		return n, nil
	}
	if m.rng == nil {
		m.rng = random.New(m.seed, forTrial, 0)
	}
	data := m.data().Patterns
	settings := m.base.Settings(m.problem, data.Len())
	settings.Epochs = epochs
	t, err := train.New(m.machine.Kernels, n, data, settings, m.rng.Uint64())
	if err != nil {
		return nil, err
	}
	defer t.Release()
	patience := *m.base.Training.Patience
	if patience == 0 {
		err = t.Run(ctx, epochs)
	}
	for stopping := train.NewEarlyStopping(0); err == nil && t.Epoch() < epochs && !stopping.Stalled(t.Epoch(), patience); {
		err = t.Run(ctx, 1)
		stopping.Observe(t.Epoch(), t.Loss())
	}
	m.rows += t.RowsTrained()
	return t.Network(), err
}
