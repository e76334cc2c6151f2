// Package train fits a network's weights to patterns by backpropagation.
//
// A [Trainer]'s result depends only on the network, the patterns, the settings,
// the seed and the kernel set, however often it is stopped, stored and resumed.
//
// On one core it allocates nothing while it steps. Inside a compute.Machine's For,
// a large network also uses the slots that are idle, with the same result to the bit.
package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/internal/indices"
)

// The purposes of a trainer's random streams.
const (
	forOrder = iota
	forNoise
	forDropout
)

// Diverged is the error of a run whose weights or loss stopped being finite.
type Diverged struct {
	Epoch int // counted from 1
}

func (d *Diverged) Error() string {
	return fmt.Sprintf("training diverged in epoch %d; lower training.learning_rate", d.Epoch)
}

// A Trainer trains its own copy of a network. It is for one goroutine at a time.
type Trainer struct {
	*workspace
	at        progress
	settings  Settings
	data      dataset.Patterns
	seed      uint64
	shape     *nn.Network // the starting network, for all but its weights
	loss      Loss
	stage     *inputStage
	weights   kernel.Matrix // of the batch's rows, if they have any
	batch     Batch
	optimizer optimizer
	chain     *kernel.Chain // if the run is online
	order     []int32       // this epoch's positions in data
	rows      []int32       // the rows of data.X at those positions
	yielder   yielder
}

// progress is how far a run has come. Its fields are stored in checkpoints.
type progress struct {
	Epochs   int64   // finished
	Position int64   // rows done in the current epoch
	Steps    int64   // of the optimiser
	Sum      float64 // of the loss in the current epoch
	Mean     float64 // of the loss in the last finished one
	// Momentum and Beta2 to the power of Steps.
	MeanBias, SquareBias float64
}

// New returns a trainer for a copy of n. It keeps data, which must not change.
func New(k *kernel.Set, n *nn.Network, data dataset.Patterns, s Settings, seed uint64) (*Trainer, error) {
	if data.Len() == 0 {
		return nil, errors.New("there are no rows to train on")
	}
	if err := fits(n, data.Width(), data.Outputs); err != nil {
		return nil, err
	}
	s = s.Chosen()
	if err := cmp.Or(s.Validate(), s.suit(n)); err != nil {
		return nil, err
	}
	s.BatchSize = min(s.BatchSize, data.Len())
	t := &Trainer{workspace: borrow(k), settings: s, data: data, seed: seed, shape: n.Clone()}
	t.at.MeanBias, t.at.SquareBias = 1, 1
	t.loss = s.Loss.For(n.Experts[0][len(n.Experts[0])-1].Functions[0].Activation, s.Targets)

	columns := t.columns()
	t.stage = newInputStage(t.workspace, data, columns, s.ScaleRate > 0)
	t.stage.arrange(t.shape)
	t.pass.LoadToLearn(t.shape, columns)
	t.weights = t.arena.Matrix(1, columns)
	t.batch.Targets = t.arena.Matrix(data.Outputs, columns)
	for i := range n.Experts {
		t.batch.Outputs = append(t.batch.Outputs, t.pass.Output(i))
		t.batch.OutputGradients = append(t.batch.OutputGradients, t.pass.OutputGradient(i))
	}
	if n.Gate != nil {
		t.batch.Gates, t.batch.GateGradients = t.pass.Output(len(n.Experts)), t.pass.OutputGradient(len(n.Experts))
	}
	t.prepareOptimizer()
	if t.online() {
		t.prepareChain()
	}
	t.order = make([]int32, data.Len())
	t.rows = t.order
	if data.Rows != nil {
		t.rows = make([]int32, data.Len())
	}
	t.arrange()
	return t, nil
}

// columns returns the most rows in one pass.
func (t *Trainer) columns() int { return min(t.settings.BatchSize, nn.MaxColumns) }

func fits(n *nn.Network, inputs, outputs int) error {
	if n.Inputs() != inputs || n.Outputs() != outputs {
		return fmt.Errorf("the network has %d inputs and %d outputs, but the data has %d and %d",
			n.Inputs(), n.Outputs(), inputs, outputs)
	}
	return nil
}

// Run trains for so many more epochs. If ctx ends first, Run returns its error,
// and the next Run takes up the unfinished epoch as its first.
func (t *Trainer) Run(ctx context.Context, epochs int) error {
	end := t.at.Epochs + int64(epochs)
	return t.runWhile(ctx, func() bool { return t.at.Epochs < end })
}

// RunTo trains until a share of the schedule is done, which may be within an epoch.
func (t *Trainer) RunTo(ctx context.Context, share float64) error {
	end := int64(math.Ceil(share * float64(t.optimizer.steps)))
	if err := t.runWhile(ctx, func() bool { return t.at.Steps < end }); err != nil {
		return err
	}
	return t.checkFinite()
}

func (t *Trainer) runWhile(ctx context.Context, more func() bool) error {
	defer t.kernels.FlushDenormals().Restore()
	t.share(ctx, t.columns(), true)
	t.yielder = yielder{cost: len(t.pass.Parameters)}
	t.pass.UseBFloat16(t.settings.Precision == BFloat16)
	defer t.pass.UseBFloat16(false)
	step := (*Trainer).step
	if t.chain != nil {
		step = (*Trainer).stepOnline
	}
	for more() {
		if err := step(t, ctx); err != nil {
			return err
		}
		if int(t.at.Position) < len(t.order) {
			continue
		}
		if err := t.checkFinite(); err != nil {
			return err
		}
		t.at.Mean = t.at.Sum / float64(len(t.order))
		t.at.Epochs, t.at.Position, t.at.Sum = t.at.Epochs+1, 0, 0
		if t.settings.Shuffle {
			t.arrange()
		}
	}
	return nil
}

// arrange puts the rows in the current epoch's order.
func (t *Trainer) arrange() {
	order := t.order
	var source rand.PCG
	source.Seed(t.seed, random.Derive(t.seed, forOrder, uint64(t.at.Epochs)))
	for i := range order {
		// Fisher and Yates, inside out. Through rand.Shuffle it costs a small network a tenth of its time.
		j := uint64(i)
		if t.settings.Shuffle {
			j, _ = bits.Mul64(source.Uint64(), j+1)
		}
		order[i] = order[j]
		order[j] = int32(i)
	}
	if t.data.Rows != nil {
		for i, position := range order {
			t.rows[i] = t.data.Rows[position]
		}
	}
}

// checkFinite fails unless the loss and all parameters are finite: only then is each minus itself zero.
func (t *Trainer) checkFinite() error {
	n := len(t.pass.Parameters)
	parameters := kernel.Matrix{Data: t.pass.Parameters, Rows: 1, Stride: n}
	scratch := kernel.Matrix{Data: t.pass.Gradient, Rows: 1, Stride: n}
	if t.at.Sum-t.at.Sum != 0 || t.kernels.SquaredError(scratch, parameters, parameters, n) != 0 {
		return &Diverged{Epoch: t.Epoch() + 1}
	}
	return nil
}

// Epoch returns how many epochs are finished.
func (t *Trainer) Epoch() int { return int(t.at.Epochs) }

// Loss returns the mean loss of a row in the last finished epoch, each taken
// as the row was trained on. The squared loss is half the sum of squares.
func (t *Trainer) Loss() float64 { return t.at.Mean }

// RowsTrained returns how many rows have been learned from, over all epochs.
func (t *Trainer) RowsTrained() int64 { return t.at.Epochs*int64(len(t.order)) + t.at.Position }

// Network returns a copy of the network as it stands.
func (t *Trainer) Network() *nn.Network {
	defer t.useAverage()()
	n := t.shape.Clone()
	t.pass.Store(n)
	t.stage.restore(n)
	return n
}

// Inputs returns the encoding that goes with [Trainer.Network]: the data's initial one, with any levels as they have been learnt.
func (t *Trainer) Inputs(initial []dataset.Input) []dataset.Input {
	if t.data.Lookups == nil {
		return initial
	}
	defer t.useAverage()()
	return t.stage.learned()
}

// Predict returns the network's outputs for every row of data, which must be
// encoded as the training data is.
func (t *Trainer) Predict(ctx context.Context, data dataset.Patterns) ([]float32, error) {
	defer t.useAverage()()
	defer t.kernels.FlushDenormals().Restore()
	t.share(ctx, t.columns(), true)
	t.pass.Drop(0, 0)
	t.stage.prepare()
	width, columns := t.shape.Outputs(), t.columns()
	outputs, rows := make([]float32, data.Len()*width), data.Rows
	if rows == nil {
		rows = indices.UpTo(int32(data.Len()))
	}
	rest := outputs
	for batch := range slices.Chunk(rows, columns) {
		if err := t.yielder.before(ctx, len(batch)); err != nil {
			return nil, err
		}
		t.stage.forward(&data, batch, 0, 0)
		t.pass.Forward(t.pass.Input(), len(batch))
		t.kernels.Transpose(kernel.Matrix{Data: rest, Stride: width}, *t.pass.Mix(len(batch)), width, len(batch))
		rest = rest[len(batch)*width:]
	}
	return outputs, nil
}

// Release hands t's buffers on to later trainers. Afterwards only Epoch, Loss
// and RowsTrained may be called.
func (t *Trainer) Release() {
	if t.workspace != nil {
		t.giveBack()
		t.workspace = nil
	}
}
