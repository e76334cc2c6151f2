package breed

import (
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

// A temperament is a recipe that suits some kind of table, and the shapes that
// it does well with. The first generation on a table is dealt these in turn, as
// far as the user's settings and ranges allow: a handful of settings that are
// far apart and each coherent find more than many drawn one by one.
type temperament struct {
	encoding                  dataset.Encoding
	activation                nn.Activation
	layers, nodes             Range
	rate, epochs, decay       float64 // times the default
	dropout, l1, noise, share float64
}

// isWide reports whether p has so many inputs that most may be idle, or near copies of each other.
func isWide(p *problem.Problem) bool { return p.InputWidth(dataset.Standard) >= 24 }

func temperaments(p *problem.Problem) []temperament {
	all := []temperament{
		// encoding, activation, layers, nodes, rate, epochs, decay, dropout, l1, noise, share

		// Clean signal with smooth boundaries, which rewards width.
		{dataset.Standard, nn.SiLU, Range{2, 2}, Range{112, 144}, 1, 1, 1, 0.05, 3e-5, 0.15, 1},
		// Thresholds on a few columns.
		{dataset.Cuts, nn.SiLU, Range{2, 2}, Range{48, 80}, 1, 1, 1, 0.05, 2e-4, 0, 1},
		// Much noise and few rows.
		{dataset.Robust, nn.SiLU, Range{1, 1}, Range{48, 80}, 0.5, 0.5, 10, 0.15, 8e-4, 0.3, 1},
		// Columns that each act in an irregular way.
		{dataset.Bins16, nn.SiLU, Range{2, 2}, Range{48, 80}, 1, 1, 1, 0.05, 3e-5, 0.15, 1},
		// Skewed columns, and near neighbours that agree.
		{dataset.Rank, nn.ReLU, Range{2, 2}, Range{80, 112}, 0.5, 1, 3, 0.15, 0, 0.05, 1},
		// No noise at all, so nothing to hold back.
		{dataset.Standard, nn.SiLU, Range{2, 3}, Range{48, 80}, 0.5, 1, 0.3, 0, 0, 0, 1},
		// All but linear.
		{dataset.Robust, nn.SiLU, Range{0, 0}, Range{4, 8}, 0.5, 0.5, 3, 0, 2e-4, 0.05, 1},
		// A bit of everything.
		{dataset.Bins4, nn.SiLU, Range{2, 2}, Range{80, 112}, 1, 1, 1, 0.05, 2e-4, 0.05, 1},
		// A few simple rules.
		{dataset.Cuts, nn.ReLU, Range{1, 2}, Range{24, 40}, 0.5, 0.5, 3, 0, 3e-3, 0.05, 1},
		// Noisy and additive.
		{dataset.Bins16, nn.Tanh, Range{1, 1}, Range{48, 80}, 0.5, 0.25, 10, 0.3, 8e-4, 0.15, 1},
	}
	if !isWide(p) {
		// Columns that matter through their differences.
		return append(all, temperament{whitened, nn.SiLU, Range{1, 2}, Range{24, 40}, 1, 1, 1, 0, 3e-5, 0, 1})
	}
	return append(all,
		// The same among many, as in a spectrum.
		temperament{whitened, nn.SiLU, Range{1, 2}, Range{32, 64}, 0.5, 1, 3, 0, 8e-4, 0.05, 1},
		// Few columns that matter among many.
		temperament{dataset.Robust, nn.SiLU, Range{2, 2}, Range{48, 80}, 1, 1, 1, 0.05, 3e-3, 0.05, 0.06})
}

// recipe returns t's recipe, given the default one and how much the rows need holding back.
func (t temperament) recipe(base job.Recipe, restraint float64) job.Recipe {
	return job.Recipe{
		Encoding: string(t.encoding), Activation: string(t.activation), InputShare: t.share,
		LearningRate: t.rate * base.LearningRate, Epochs: max(1, int(t.epochs*float64(base.Epochs))),
		WeightDecay: fit.Round(t.decay * base.WeightDecay), Dropout: fit.Round(t.dropout * restraint),
		InputL1: fit.Round(t.l1 * restraint), InputNoise: fit.Round(t.noise * restraint),
	}
}
