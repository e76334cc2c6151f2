package breed

import (
	"context"
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// An answer is the network that a run on a table returns.
type answer struct {
	Point      point
	Recipe     job.Recipe
	Validation *model.Score // from before the refit
}

// A ladder is one network at falling sizes, each rung pruned from the one above.
type ladder struct {
	rungs   []*nn.Network
	squares []float64 // each rung's squared error on the fold's validation rows
	spent
}

// rungSizes returns the sizes below the leader's.
func (r *Run) rungSizes() (sizes []int) {
	const step, smallest = 2.5, 12
	n := r.Leader.Tried.Scored()
	floor := max(smallest, r.space.floor(len(n.Experts[0])-1, len(n.Experts), n.Outputs()))
	for size := float64(n.Parameters()) / step; int(size) >= floor; size /= step {
		sizes = append(sizes, int(size))
	}
	return sizes
}

// ladderWork returns the work that all ladders together may take.
func (r *Run) ladderWork() float64 {
	return min(ladderShare*r.effort.seconds, 2*r.refitCost()*float64(1+len(r.folds)))
}

// finish refits the leader on all rows, and prunes it rung by rung. The same is
// done on each fold, which tells each rung's error on rows that it has not seen.
func (r *Run) finish(ctx context.Context) error {
	leader, tops := r.Leader.Start, r.Leader.Networks
	v, sizes := r.views[leader.Recipe.Encoding](), r.rungSizes()
	rungWork := r.ladderWork() / float64((1+len(tops))*max(len(sizes), 1))
	recipe := r.stretch(leader.Recipe, r.refitEpochs(ctx))

	ladders := make([]ladder, 1+len(tops))
	climb := func(ctx context.Context, i int) error {
		if i > 0 {
			l := r.lesson(leader, v.subset(r.folds[i-1].Train), forLadder, uint64(i))
			return ladders[i].descend(ctx, l, tops[i-1], sizes, rungWork, i-1)
		}
		l := r.lesson(leader, r.allRows(v), forRefit)
		l.recipe = recipe
		refitted, err := l.develop(ctx, leader)
		if failed(err) {
			return nil
		} else if err != nil {
			return err
		}
		l.recipe = leader.Recipe
		return ladders[0].descend(ctx, l, refitted.Scored(), sizes, rungWork, -1)
	}
	if err := r.leaving(ctx, 0, func(ctx context.Context) error { return r.machine.For(ctx, len(ladders), climb) }); err != nil {
		return err
	}
	for _, l := range ladders {
		r.Spent.add(l.spent)
	}
	r.Stage = finished
	return r.choose(ladders[0].rungs, ladders[1:], recipe)
}

// refitEpochs returns the leader's epochs: more if it is still hungry, fewer if time is short.
func (r *Run) refitEpochs(ctx context.Context) int {
	epochs := r.Leader.Start.Recipe.Epochs
	if r.config.Training.Epochs != nil {
		return epochs
	}
	most := 1.0
	if r.Hungry {
		most = growth
	}
	return max(1, int(float64(epochs)*min(most, (r.workLeft(ctx)-r.ladderWork())/r.refitCost())))
}

func (r *Run) allRows(v *view) dataset.Patterns {
	if len(r.rows) == len(r.learnable) {
		return v.data()
	}
	return r.problem.Patterns(v.inputs, r.learnable)
}

// descend prunes n to each of sizes in turn, and judges the rungs on a fold unless that is -1.
func (d *ladder) descend(ctx context.Context, l *lesson, n *nn.Network, sizes []int, rungWork float64, fold int) (err error) {
	defer func() { d.spent = l.spent }()
	for rung := 0; ; rung++ {
		if fold >= 0 {
			squares, err := l.view.judge(ctx, fold, n)
			if err != nil {
				return err
			}
			d.squares = append(d.squares, squares)
		}
		if d.rungs = append(d.rungs, n); rung == len(sizes) {
			return nil
		}
		epoch := networkBulk(n, n.Inputs()).epoch(l.data.Len(), l.recipe.BatchSize)
		epochs := min(max(int(rungWork/epoch), 1), max(l.recipe.Epochs, *l.base.Training.Epochs))
		if n, err = l.shrink(ctx, n, sizes[rung], epochs); failed(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// choose puts the refitted rungs on the front, and makes the fittest of them the answer.
func (r *Run) choose(refitted []*nn.Network, folds []ladder, recipe job.Recipe) error {
	var best point
	var judged []*nn.Network
	fittest := math.Inf(-1)
	for rung, n := range refitted {
		squares, networks := r.Leader.Tried.Folds, r.Leader.Networks
		if rung > 0 {
			if squares, networks = rungOf(folds, rung); squares == nil {
				break
			}
		}
		p := point{n, recipe.Encoding, n.Parameters(), r.meanError(squares)}
		if !(p.Error < math.Inf(1)) || r.allowance(n, p.Encoding) < p.Parameters {
			continue
		}
		r.Front = r.Front.with(p)
		if fitness := r.cycle.Fitness.Fitness(Genome{Network: n, Recipe: recipe}, p.Error); fitness > fittest {
			best, judged, fittest = p, networks, fitness
		}
	}
	if judged == nil {
		return nil
	}
	validation, err := r.crossScore(recipe.Encoding, judged)
	r.Answer = &answer{best, recipe, validation}
	return err
}

// rungOf returns one rung of every fold's ladder, or nil if some did not get so far.
func rungOf(folds []ladder, rung int) (squares []float64, networks []*nn.Network) {
	for _, fold := range folds {
		if rung >= len(fold.rungs) {
			return nil, nil
		}
		squares, networks = append(squares, fold.squares[rung]), append(networks, fold.rungs[rung])
	}
	return squares, networks
}

// crossScore scores each of networks on its own fold's validation rows, as one.
func (r *Run) crossScore(encoding string, networks []*nn.Network) (*model.Score, error) {
	if r.folds[0].Validation == nil {
		return nil, nil // the table is too small to hold any rows out
	}
	v, tally := r.views[encoding](), model.NewTally(r.problem.Outputs, r.problem.OutputWidth())
	for i, n := range networks {
		var inputs, targets []float32
		data := v.subset(r.folds[i].Validation)
		for row := range data.Len() {
			inputs, targets = append(inputs, data.Input(row)...), append(targets, data.Target(row)...)
		}
		outputs := make([]float32, len(targets))
		nn.NewPredictor(r.machine.Kernels, n).Predict(inputs, outputs, nil)
		tally.Add(outputs, targets)
	}
	return tally.Score()
}
