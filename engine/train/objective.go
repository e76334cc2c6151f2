package train

import (
	"encoding"

	"github.com/netbreed/netbreed/engine/kernel"
)

// An Objective says what the experts and the gate of a modular network learn.
// Its state, if it has any, goes into the trainer's checkpoints.
type Objective interface {
	// Gradients fills in b's gradients, and returns the loss summed over b's rows.
	Gradients(k *kernel.Set, b *Batch) float64

	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// A Batch is the result of one forward pass. Its matrices are [unit][batch],
// with a column in use for each of Rows. A step over more than nn.MaxColumns
// rows is made of several batches.
type Batch struct {
	Rows    []int32 // positions in the training patterns
	Targets kernel.Matrix
	Outputs []kernel.Matrix // of each expert
	Gates   kernel.Matrix   // a row for each expert

	// Each column gets the gradient of its own row's loss; the trainer averages them.
	// An expert's is at its outputs under the Squared loss, and at its logits
	// under CrossEntropy. The gate's is at its logits.
	OutputGradients []kernel.Matrix
	GateGradients   kernel.Matrix
}
