package teacher

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
)

// Network learns a neural network.
type Network struct {
	// Initial returns the network to start from, and its encoding.
	Initial func(rng *rand.Rand, rows *problem.Sample) *model.Model
	// Settings returns those for one trainer over so many rows.
	Settings func(rows int) train.Settings
}

// Start implements [Learner].
func (n Network) Start(_ context.Context, k *kernel.Set, rng *rand.Rand, rows, query *problem.Sample) (Fit, error) {
	initial, settings := n.Initial(rng, rows), n.Settings(rows.Len())
	data, err := rows.Patterns(initial.Inputs)
	if err != nil {
		return nil, err
	}
	f := &networkFit{inputs: initial.Inputs, query: query, batch: min(settings.BatchSize, rows.Len()), size: cost.Of(initial)}
	f.size.Shampoo = settings.Shampoo
	f.work = cost.Encoding(rows.Len()+query.Len(), len(initial.Inputs))
	f.trainer, err = train.New(k, initial.Network, data, settings, rng.Uint64())
	return f, err
}

// A networkFit is a network in training.
type networkFit struct {
	trainer *train.Trainer
	inputs  []dataset.Input
	query   *problem.Sample
	chunk   dataset.Patterns // of the query, as last encoded
	batch   int
	size    cost.Size
	work    float64 // besides the steps of training
}

// Advance implements [Fit].
func (f *networkFit) Advance(ctx context.Context, share float64) ([]float32, error) {
	if err := f.trainer.RunTo(ctx, share); err != nil {
		return nil, err
	}
	f.work += f.size.Prediction(f.query.Len())
	// A transfer set is predicted once, and is too large to encode whole. Validation rows are encoded once.
	const chunkRows = 1 << 15
	predictions := make([]float32, 0, f.query.Len()*f.query.Width)
	for rows := range slices.Chunk(f.query.Rows, chunkRows) {
		var err error
		if f.chunk.Len() != f.query.Len() {
			if f.chunk, err = dataset.Index(f.inputs, f.query.Table, rows); err != nil {
				return nil, err
			}
		}
		some, err := f.trainer.Predict(ctx, f.chunk)
		if err != nil {
			return nil, err
		}
		predictions = append(predictions, some...)
	}
	return predictions, nil
}

// Model implements [Fit].
func (f *networkFit) Model() (*model.Model, int) {
	m := &model.Model{Network: f.trainer.Network(), Inputs: f.trainer.Inputs(f.inputs)}
	return m, m.Parameters()
}

// Close implements [Fit].
func (f *networkFit) Close() cost.Spent {
	f.trainer.Release()
	rows := f.trainer.RowsTrained()
	return cost.Spent{Rows: rows, Work: f.work + float64(rows)/float64(f.batch)*f.size.Step(f.batch)}
}
