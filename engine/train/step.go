package train

import (
	"context"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// step learns from the next batch of rows.
func (t *Trainer) step(ctx context.Context) error {
	start := int(t.at.Position)
	end := min(start+t.settings.BatchSize, len(t.order))
	var loss float64
	t.stage.prepare()
	for from := start; from < end; from += nn.MaxColumns {
		to := min(from+nn.MaxColumns, end)
		if err := t.yielder.before(ctx, to-from); err != nil {
			return err
		}
		t.forward(from, to)
		loss += t.outputGradients()
		t.weigh(from, to)
		t.pass.Backward(to-from, nn.Propagation{
			Logits:     t.loss.AtLogits(),
			Literal:    t.settings.Rule == Literal,
			Accumulate: from > start,
		})
		t.stage.backward(to - from)
	}
	t.stage.finish()
	t.update(end - start)
	t.at.Position, t.at.Sum = int64(end), t.at.Sum+loss
	return nil
}

// forward runs the rows between two places in the epoch's order through the network.
func (t *Trainer) forward(from, to int) {
	input := t.pass.Input()
	t.batch.Rows = t.order[from:to]
	t.kernels.Gather(t.batch.Targets, t.data.Y, t.rows[from:to])
	var seed uint64
	if t.settings.InputNoise > 0 {
		seed = random.Derive(t.seed, forNoise, uint64(t.at.Epochs), uint64(from))
	}
	t.stage.forward(&t.data, t.rows[from:to], float32(t.settings.InputNoise), uint32(seed))
	if t.settings.Dropout > 0 {
		t.pass.Drop(float32(t.settings.Dropout), random.Derive(t.seed, forDropout, uint64(t.at.Epochs), uint64(from)))
	}
	t.pass.Forward(input, to-from)
}

// outputGradients fills in the batch's gradients and returns its summed loss.
func (t *Trainer) outputGradients() float64 {
	b := &t.batch
	if t.settings.Objective != nil {
		return t.settings.Objective.Gradients(t.kernels, b)
	}
	return t.loss.Gradient(t.kernels, b.OutputGradients[0], b.Outputs[0], b.Targets, len(b.Rows))
}

// weigh multiplies the gradients of each of the batch's rows by its weight.
func (t *Trainer) weigh(from, to int) {
	if t.data.Weights == nil {
		return
	}
	t.kernels.Gather(t.weights, t.data.Weights, t.rows[from:to])
	for _, gradients := range t.batch.OutputGradients {
		t.kernels.Weigh(gradients, gradients, t.weights.Data, to-from, false)
	}
	if gradients := t.batch.GateGradients; gradients.Data != nil {
		t.kernels.Weigh(gradients, gradients, t.weights.Data, to-from, false)
	}
}
