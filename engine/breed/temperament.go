package breed

import (
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
)

// A temperament is a recipe that suits some kind of table, and the shapes that
// it does well with. The first generation on a table is dealt these in turn, as
// far as the user's settings and ranges allow: a handful of settings that are
// far apart and each coherent find more than many drawn one by one.
type temperament struct {
	encoding      dataset.Encoding
	activation    nn.Activation
	layers, nodes Range
	// Of the default learning rate and epochs.
	rate, epochs              float64
	decay, dropout, l1, noise float64
}

func temperaments() []temperament {
	return []temperament{
		// Clean signal with smooth boundaries, which rewards width.
		{dataset.Standard, nn.SiLU, Range{2, 2}, Range{112, 144}, 1, 1, 0.05, 0.05, 3e-5, 0.15},
		// Thresholds on a few columns.
		{dataset.Cuts, nn.SiLU, Range{2, 2}, Range{48, 80}, 1, 1, 0.05, 0.05, 2e-4, 0},
		// Much noise and few rows.
		{dataset.Robust, nn.SiLU, Range{1, 1}, Range{48, 80}, 0.5, 0.5, 0.5, 0.15, 8e-4, 0.3},
		// Columns that each act in an irregular way.
		{dataset.Bins16, nn.SiLU, Range{2, 2}, Range{48, 80}, 1, 1, 0.05, 0.05, 3e-5, 0.15},
		// Skewed columns, and near neighbours that agree.
		{dataset.Rank, nn.ReLU, Range{2, 2}, Range{80, 112}, 0.5, 1, 0.15, 0.15, 0, 0.05},
		// No noise at all, so nothing to hold back.
		{dataset.Standard, nn.SiLU, Range{2, 3}, Range{48, 80}, 0.5, 1, 0.015, 0, 0, 0},
		// All but linear.
		{dataset.Robust, nn.SiLU, Range{0, 0}, Range{4, 8}, 0.5, 0.5, 0.15, 0, 2e-4, 0.05},
		// A bit of everything.
		{dataset.Bins4, nn.SiLU, Range{2, 2}, Range{80, 112}, 1, 1, 0.05, 0.05, 2e-4, 0.05},
		// Few columns that matter among many.
		{dataset.Cuts, nn.ReLU, Range{1, 2}, Range{24, 40}, 0.5, 0.5, 0.15, 0, 3e-3, 0.05},
		// Noisy and additive.
		{dataset.Bins16, nn.Tanh, Range{1, 1}, Range{48, 80}, 0.5, 0.25, 0.5, 0.3, 8e-4, 0.15},
	}
}

// recipe returns t's recipe, given the default one.
func (t temperament) recipe(base job.Recipe) job.Recipe {
	return job.Recipe{
		Encoding: string(t.encoding), Activation: string(t.activation),
		LearningRate: t.rate * base.LearningRate, Epochs: max(1, int(t.epochs*float64(base.Epochs))),
		WeightDecay: fit.Round(t.decay * base.WeightDecay / usualDecay), Dropout: t.dropout, InputL1: t.l1, InputNoise: t.noise,
	}
}

// usualDecay is Adam's default weight decay. Another optimizer's scales all the others.
const usualDecay = 0.05
