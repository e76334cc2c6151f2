package fit

import (
	"math/bits"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// Work follows from sizes and is never timed, so that a run takes the same steps on any machine.
const (
	// stepSeconds is the nominal length of one step.
	stepSeconds = 0.015
	// denseWork is the multiplications that may go into measuring every epoch, where nothing else needs it.
	denseWork = 1 << 29
	// measureWork is the fixed cost of one measurement, in multiplications.
	measureWork = 1 << 15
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
	size, scored := cost.SizeOf(n, n.Inputs(), 0), len(scoredRows(p))
	epoch := size.Epoch(len(p.Train), *t.BatchSize)
	v := intervals{dense: min(max(denseWork/(scored*n.Size()+measureWork), 1), denseEpochs)}
	if len(p.Validation) > 0 || *t.Patience > 0 || *t.TargetError > 0 {
		epoch += size.Step(1) + size.Prediction(scored) // a measurement's fixed cost is about a step's
		v.dense, v.always = denseEpochs, true
	}
	v.step = max(int(stepSeconds/epoch), 1)
	return v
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
