package breed

import (
	"context"

	"github.com/netbreed/netbreed/engine/nn"
)

// A ladder is one network at falling sizes, each rung pruned from the one above.
type ladder struct {
	lesson  *lesson
	folds   []int // whose validation rows the rungs are judged on
	rungs   []*nn.Network
	squares [][]float64 // each rung's squared error on each of those folds
}

// shallowSize is the parameters for each output, and for 8 more, below which
// one hidden layer does better than several thin ones.
const shallowSize = 24

// rungSizes returns the sizes below the leader's.
func (r *Run) rungSizes() (sizes []int) {
	const step, smallest = 2.5, 12
	n := r.Leader.Tried.Scored()
	layers := max(r.space.layers.Min(), min(len(n.Experts[0])-1, 1)) // the last hidden layer stays
	floor := max(smallest, r.space.floor(layers, len(n.Experts), n.Outputs()))
	for size := float64(n.Parameters()) / step; int(size) >= floor; size /= step {
		sizes = append(sizes, int(size))
	}
	return sizes
}

// ladderWork returns the work that all ladders together may take.
func (r *Run) ladderWork() float64 {
	usual := r.Leader.Start
	usual.Recipe.Epochs = max(usual.Recipe.Epochs, *r.base.Training.Epochs)
	return min(ladderShare*r.effort.seconds, 4*r.cost(usual, len(r.learnable))*float64(1+len(r.folds)))
}

// descend prunes n to each of sizes in turn, with about so much work in all.
func (d *ladder) descend(ctx context.Context, n *nn.Network, sizes []int, work float64) (err error) {
	l := d.lesson
	work += l.Work
	for rung := 0; ; rung++ {
		squares := make([]float64, len(d.folds))
		for i, fold := range d.folds {
			if squares[i], err = l.view.judge(ctx, fold, n); err != nil {
				return err
			}
		}
		d.squares = append(d.squares, squares)
		d.rungs = append(d.rungs, n)
		if rung == len(sizes) {
			return nil
		}
		// The upper rungs cost the most for an epoch, so they get twice an even share.
		share := (work - l.Work) * 2 / float64(len(sizes)-rung+1)
		epochs := int(share / networkBulk(n, n.Inputs()).epoch(l.data.Len(), l.recipe.BatchSize))
		if sizes[rung] < shallowSize*(n.Outputs()+8) {
			n = l.space.shallower(n)
		}
		if n, err = l.shrink(ctx, n, sizes[rung], l.rungEpochs(epochs)); err != nil {
			return fatal(err)
		}
	}
}

// rungEpochs returns how long a pruned network mends, if so many epochs are affordable.
func (l *lesson) rungEpochs(affordable int) int {
	most := l.recipe.Epochs
	if l.config.Training.Epochs == nil {
		most = max(most, 2**l.base.Training.Epochs)
	}
	return min(max(affordable, 1), most)
}

// rungOf returns one rung of each ladder, or nil if some did not get so far.
func rungOf(ladders []ladder, rung int) (squares []float64, networks []*nn.Network) {
	for _, l := range ladders {
		if rung >= len(l.rungs) {
			return nil, nil
		}
		squares = append(squares, l.squares[rung]...)
		networks = append(networks, l.rungs[rung])
	}
	return squares, networks
}
