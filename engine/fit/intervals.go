package fit

import (
	"math/bits"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// Work is counted in multiplications of a forward pass, never timed, so that a
// run takes the same steps on any machine.
const (
	stepWork    = 1 << 28 // in one step: some 15 ms with vector kernels
	denseWork   = 1 << 29 // that may go into measuring every epoch, where nothing else needs it
	updateWork  = 1 << 11 // the fixed cost of one update of the weights
	measureWork = 1 << 15 // the fixed cost of one measurement
)

const (
	// denseEpochs is how many of the first epochs each get a statistic, at most.
	denseEpochs = 1024
	// perDoubling is how many statistics each doubling of the epochs adds after those.
	perDoubling = 32
	// sparseStride keeps measuring, at a third of an epoch's cost, to a hundredth of a run.
	sparseStride = 32
)

// intervals say which epochs end a step, are measured, and are reported.
type intervals struct {
	step   int  // epochs in one step
	dense  int  // the first so many epochs are all reported
	always bool // every epoch is measured, reported or not
}

func newIntervals(n *nn.Network, p *problem.Problem, t Training) intervals {
	rows, size := len(p.Train), n.Size()
	updates := (rows + *t.BatchSize - 1) / *t.BatchSize
	epoch := rows*size + updates*(updateWork+4*size)
	measuring := len(scoredRows(p))*size + measureWork

	always := len(p.Validation) > 0 || *t.Patience > 0 || *t.TargetError > 0
	if always {
		return intervals{step: max(stepWork/(epoch+measuring/3), 1), dense: denseEpochs, always: true}
	}
	return intervals{step: max(stepWork/epoch, 1), dense: min(max(denseWork/measuring, 1), denseEpochs)}
}

// nextReported returns the first epoch after the given one that gets a statistic.
func (v intervals) nextReported(epoch int) int {
	if epoch < v.dense {
		return epoch + 1
	}
	stride := max(sparseStride, 1<<(bits.Len(uint(epoch))-1)/perDoubling)
	return (epoch/stride + 1) * stride
}

func (v intervals) reported(epoch int) bool { return v.nextReported(epoch-1) == epoch }

// nextMeasured returns the first epoch after the given one whose error is measured.
func (v intervals) nextMeasured(epoch int) int {
	if v.always {
		return epoch + 1
	}
	return v.nextReported(epoch)
}
