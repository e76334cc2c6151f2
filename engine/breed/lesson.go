package breed

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/nn"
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
	return &lesson{Run: r, view: v, data: v.subset(r.folds[fold].Train), recipe: g.Recipe, rng: random.New(g.Seed, purpose, uint64(fold))}
}

// spent is an amount of training.
type spent struct {
	Rows int64
	Work float64 // in nominal seconds
}

func (s *spent) add(more spent) { s.Rows, s.Work = s.Rows+more.Rows, s.Work+more.Work }

var errTooBig = errors.New("pruning cannot bring the network within evolution.max_parameters and evolution.max_bytes; raise them")

// failed reports whether err is the member's own failure, which the run outlives.
func failed(err error) bool {
	var diverged *train.Diverged
	return errors.As(err, &diverged) || errors.Is(err, errTooBig)
}

// develop returns g trained, from its own weights if keep is set, and pruned as its recipe and the caps ask.
func (l *lesson) develop(ctx context.Context, g Genome, keep bool) (_ Genome, err error) {
	if !keep {
		g.Network = l.redraw(g.Network)
	}
	g.Pruned = nil
	recipe, narrows := l.recipe, l.recipe.InputShare < 1
	if narrows {
		recipe.Epochs = (recipe.Epochs + 1) / 2
	}
	if g.Network, err = l.train(ctx, g.Network, recipe); err != nil {
		return g, err
	}
	if narrows {
		if l.config.Training.InputL1 == nil {
			recipe.InputL1 /= 10 // it has done its work
		}
		if g.Pruned, err = l.train(ctx, l.space.pruner(l.view.spread()).Inputs(g.Network, recipe.InputShare), recipe); err != nil {
			return g, err
		}
	}
	for {
		allowed, size := l.allowance(g.Scored()), g.Scored().Parameters()
		if allowed >= size {
			return g, nil
		}
		// Rounds that at most halve the network let it mend in between.
		rounds := math.Ceil(math.Log2(float64(size) / float64(max(allowed, 1))))
		next := max(allowed, int(float64(size)*math.Pow(float64(allowed)/float64(size), 1/rounds)))
		if g.Pruned, err = l.shrink(ctx, g.Scored(), next, (l.recipe.Epochs+2)/3); err != nil {
			return g, err
		}
		if g.Pruned.Parameters() >= size {
			return g, errTooBig
		}
	}
}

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
			// Bytes fall more slowly than parameters, so aim a little low.
			allowed = min(allowed, int(0.9*float64(n.Parameters())*float64(*caps.MaxBytes)/float64(bytes)))
		}
	}
	return allowed
}

// shrink prunes n to so many parameters and lets it mend.
func (l *lesson) shrink(ctx context.Context, n *nn.Network, parameters, epochs int) (*nn.Network, error) {
	// A network with far fewer parameters than there are rows needs little holding back,
	// and has far to move.
	recipe := l.relax(l.recipe, min(1, math.Sqrt(float64(parameters)/float64(l.data.Len()))))
	if recipe.Epochs = epochs; l.config.Training.LearningRate == nil {
		recipe.LearningRate = max(recipe.LearningRate, *l.base.Training.LearningRate)
	}
	return l.train(ctx, l.space.pruner(l.view.spread()).To(n, parameters), recipe)
}

// redraw returns a network of n's shape and functions with random weights.
func (l *lesson) redraw(n *nn.Network) *nn.Network {
	shapes := make([][]int, len(n.Experts))
	for i, expert := range n.Experts {
		shapes[i] = expert.Hidden()
	}
	fresh := l.build(l.rng, l.view, shapes)
	for i, expert := range n.Experts {
		for at, old := range expert {
			layer := &fresh.Experts[i][at]
			layer.Functions, layer.Active = old.Functions, old.Active
			for node := 0; old.Mask != nil && old.Inputs == layer.Inputs && node < old.Nodes(); node++ {
				layer.SetConnectivity(node, old.Mask[node*old.Inputs:][:old.Inputs])
			}
		}
	}
	return fresh
}

func (l *lesson) train(ctx context.Context, n *nn.Network, recipe job.Recipe) (*nn.Network, error) {
	if recipe.Epochs == 0 {
		return n, nil
	}
	settings := l.base.Settings(l.problem, l.data.Len())
	if l.config.Modular != nil && l.config.Modular.GateRate == nil {
		settings.GateRate *= recipe.LearningRate / settings.LearningRate
	}
	settings.LearningRate, settings.WeightDecay, settings.Dropout = recipe.LearningRate, recipe.WeightDecay, recipe.Dropout
	settings.InputL1, settings.InputNoise, settings.Epochs = recipe.InputL1, recipe.InputNoise, recipe.Epochs
	trainer, err := train.New(l.machine.Kernels, n, l.data, settings, l.rng.Uint64())
	if err != nil {
		return nil, err
	}
	defer trainer.Release()
	err = runPatiently(ctx, trainer, recipe.Epochs, *l.config.Training.Patience)
	l.add(spent{trainer.RowsTrained(), float64(trainer.Epoch()) * networkBulk(n, n.Inputs()).epoch(l.data.Len(), settings.BatchSize)})
	return trainer.Network(), err
}

// runPatiently trains until the epochs are done, or patience of them in a row have not lowered the loss.
func runPatiently(ctx context.Context, t *train.Trainer, epochs, patience int) error {
	if patience == 0 {
		return t.Run(ctx, epochs)
	}
	for lowest, at := math.Inf(1), 0; t.Epoch() < min(epochs, at+patience); {
		if err := t.Run(ctx, 1); err != nil {
			return err
		}
		if t.Loss() < lowest {
			lowest, at = t.Loss(), t.Epoch()
		}
	}
	return nil
}
