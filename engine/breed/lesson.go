package breed

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/prune"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

// A lesson is all that one network is taught from one set of rows.
type lesson struct {
	*Run
	view   *view
	data   dataset.Patterns
	recipe job.Recipe
	rng    *rand.Rand
	spent
}

// lesson returns the lesson of g's recipe on a fold's training rows.
func (r *Run) lesson(g Genome, fold int, purpose uint64) *lesson {
	v := r.view(g.Recipe.Encoding, fold)
	rng := random.New(g.Seed, purpose, uint64(fold))
	return &lesson{Run: r, view: v, data: v.subset(r.folds[fold].Train), recipe: g.Recipe, rng: rng}
}

// spent is an amount of training.
type spent struct {
	Rows int64
	Work float64 // in nominal seconds
}

func (s *spent) add(more spent) {
	s.Rows += more.Rows
	s.Work += more.Work
}

var errTooBig = errors.New("pruning cannot bring the network within evolution.max_parameters and evolution.max_bytes; raise them")

// failed reports whether err is the member's own failure, which the run outlives.
func failed(err error) bool {
	var diverged *train.Diverged
	return errors.As(err, &diverged) || errors.Is(err, errTooBig)
}

// fatal returns err, unless it is one that the run outlives.
func fatal(err error) error {
	if failed(err) {
		return nil
	}
	return err
}

// develop returns g trained, from its own weights if keep is set, and pruned as its recipe and the caps ask.
func (l *lesson) develop(ctx context.Context, g Genome, keep bool) (_ Genome, err error) {
	if !keep {
		g.Network = l.redraw(l.rng, l.view, g.Network)
	}
	g.Pruned = nil
	if l.recipe.InputShare < 1 {
		g.Network, g.Pruned, err = l.trainNarrowing(ctx, g.Network)
	} else {
		g.Network, err = l.train(ctx, g.Network, l.recipe)
	}
	if err != nil {
		return g, err
	}
	return l.meetCaps(ctx, g)
}

// trainNarrowing trains n on all inputs for half the epochs, and on the recipe's share of them for the rest.
func (l *lesson) trainNarrowing(ctx context.Context, n *nn.Network) (whole, narrowed *nn.Network, err error) {
	half := l.recipe
	half.Epochs = (half.Epochs + 1) / 2
	if whole, err = l.train(ctx, n, half); err != nil {
		return nil, nil, err
	}
	if l.config.Training.InputL1 == nil {
		half.InputL1 /= 10 // it has done its work
	}
	narrowed, err = l.train(ctx, l.pruner().Inputs(whole, half.InputShare), half)
	return whole, narrowed, err
}

// meetCaps prunes g until the caps allow it. Each round at most halves the
// network, which then mends for a third of the recipe's epochs.
func (l *lesson) meetCaps(ctx context.Context, g Genome) (_ Genome, err error) {
	for {
		allowed, size := l.allowance(g.Scored()), g.Scored().Parameters()
		if size <= allowed {
			return g, nil
		}
		cut := math.Pow(float64(allowed)/float64(size), 1/halvings(size, max(allowed, 1)))
		next := max(allowed, int(float64(size)*cut))
		if g.Pruned, err = l.shrink(ctx, g.Scored(), next, (l.recipe.Epochs+2)/3); err != nil {
			return g, err
		}
		if g.Pruned.Parameters() >= size {
			return g, errTooBig
		}
	}
}

func (l *lesson) pruner() prune.Pruner { return l.space.pruner(l.view.spread()) }

// inherits reports whether g trains on from its weights. Across several folds
// it cannot, since they have learnt from the rows that other folds are judged on.
func (r *Run) inherits(g Genome) bool {
	return len(r.folds) == 1 && g.Reads == g.Recipe.Encoding
}

// allowance returns how many parameters a network like n may have.
func (l *lesson) allowance(n *nn.Network) int {
	allowed, caps := math.MaxInt, l.config.Evolution
	if caps.MaxParameters != nil {
		allowed = *caps.MaxParameters * n.Parameters() / l.view.parameters(n)
	}
	if caps.MaxBytes != nil {
		if bytes := export.Bytes(l.model(n, l.view.sight)); bytes > *caps.MaxBytes {
			const aim = 0.9 // a little low, since bytes fall more slowly than parameters
			allowed = min(allowed, int(aim*float64(n.Parameters())*float64(*caps.MaxBytes)/float64(bytes)))
		}
	}
	return allowed
}

// shrink prunes n to so many parameters and lets it mend.
func (l *lesson) shrink(ctx context.Context, n *nn.Network, parameters, epochs int) (*nn.Network, error) {
	// A network with far fewer parameters than there are rows needs little holding back,
	// and has far to move.
	recipe := l.relax(l.recipe, min(1, math.Sqrt(float64(parameters)/float64(l.data.Len()))))
	recipe.Epochs = epochs
	if l.config.Training.LearningRate == nil {
		recipe.LearningRate = max(recipe.LearningRate, *l.base.Training.LearningRate)
	}
	return l.train(ctx, l.pruner().To(n, parameters), recipe)
}

// relax returns recipe with what holds it back, where that is bred, scaled by factor.
func (r *Run) relax(recipe job.Recipe, factor float64) job.Recipe {
	scale := func(value, fixed *float64) {
		if fixed == nil {
			*value = fit.Round(*value * factor)
		}
	}
	t := r.config.Training
	scale(&recipe.WeightDecay, t.WeightDecay)
	scale(&recipe.Dropout, t.Dropout)
	scale(&recipe.InputL1, t.InputL1)
	scale(&recipe.InputNoise, t.InputNoise)
	return recipe
}

// train returns n trained by recipe, and counts what that took.
func (l *lesson) train(ctx context.Context, n *nn.Network, recipe job.Recipe) (*nn.Network, error) {
	if recipe.Epochs == 0 {
		return n, nil
	}
	settings := l.base.Settings(l.problem, l.data.Len())
	if l.config.Modular != nil && l.config.Modular.GateRate == nil {
		settings.GateRate *= recipe.LearningRate / settings.LearningRate
	}
	settings.LearningRate, settings.Epochs = recipe.LearningRate, recipe.Epochs
	settings.WeightDecay, settings.Dropout = recipe.WeightDecay, recipe.Dropout
	settings.InputL1, settings.InputNoise = recipe.InputL1, recipe.InputNoise
	trainer, err := train.New(l.machine.Kernels, n, l.data, settings, l.rng.Uint64())
	if err != nil {
		return nil, err
	}
	defer trainer.Release()
	err = runPatiently(ctx, trainer, recipe.Epochs, *l.config.Training.Patience)
	perEpoch := networkBulk(n, n.Inputs()).epoch(l.data.Len(), settings.BatchSize)
	l.add(spent{Rows: trainer.RowsTrained(), Work: float64(trainer.Epoch()) * perEpoch})
	return trainer.Network(), err
}

// runPatiently trains until the epochs are done, or patience of them in a row have not lowered the loss.
func runPatiently(ctx context.Context, t *train.Trainer, epochs, patience int) error {
	if patience == 0 {
		return t.Run(ctx, epochs)
	}
	lowest, at := math.Inf(1), 0
	for t.Epoch() < min(epochs, at+patience) {
		if err := t.Run(ctx, 1); err != nil {
			return err
		}
		if t.Loss() < lowest {
			lowest, at = t.Loss(), t.Epoch()
		}
	}
	return nil
}
