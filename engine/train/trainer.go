// Package train fits a network's weights to patterns by backpropagation.
//
// A [Trainer] runs on one core and allocates nothing while it steps. Its result
// depends only on the network, the patterns, the settings, the seed and the
// kernel set, however often it is stopped, stored and resumed.
package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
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
	binary    bool        // the outputs are sigmoids, each a choice of its own
	batch     Batch
	optimizer optimizer
	chain     *kernel.Chain // if the run is online
	order     []int32       // this epoch's positions in data
	rows      []int32       // the rows of data.X at those positions
	pace      pacer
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
	if err := fits(n, data.Inputs, data.Outputs); err != nil {
		return nil, err
	}
	if err := s.validate(n); err != nil {
		return nil, err
	}
	s.BatchSize = min(s.BatchSize, data.Len())
	t := &Trainer{workspace: borrow(k), settings: s, data: data, seed: seed, shape: n.Clone()}
	t.at.MeanBias, t.at.SquareBias = 1, 1
	t.binary = n.Experts[0][len(n.Experts[0])-1].Functions[0].Activation == nn.Sigmoid

	columns := min(s.BatchSize, nn.MaxColumns)
	t.pass.LoadToLearn(n, columns)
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
	t.pace = pacer{cost: len(t.pass.Parameters)}
	step := (*Trainer).step
	if t.chain != nil {
		step = (*Trainer).stepOnline
	}
	for range epochs {
		for int(t.at.Position) < len(t.order) {
			if err := step(t, ctx); err != nil {
				return err
			}
		}
		if math.IsNaN(t.at.Sum-t.at.Sum) || !t.finite() {
			return &Diverged{Epoch: t.Epoch() + 1}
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

// finite reports whether all parameters are: only then is each minus itself zero.
func (t *Trainer) finite() bool {
	n := len(t.pass.Parameters)
	parameters := kernel.Matrix{Data: t.pass.Parameters, Rows: 1, Stride: n}
	scratch := kernel.Matrix{Data: t.pass.Gradient, Rows: 1, Stride: n}
	return t.kernels.SquaredError(scratch, parameters, parameters, n) == 0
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
	n := t.shape.Clone()
	t.pass.Store(n)
	return n
}

// Release hands t's buffers on to later trainers. Afterwards only Epoch, Loss
// and RowsTrained may be called.
func (t *Trainer) Release() {
	if t.workspace != nil {
		t.giveBack()
		t.workspace = nil
	}
}
