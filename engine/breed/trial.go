package breed

import (
	"context"
	"math"
	"time"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// A Trial is the training and judging of one genome. It holds all that its
// result depends on, besides the run's config and problem.
type Trial struct {
	Genome Genome
	// Grown says that inherited weights are to be judged as they are.
	Grown bool
	// Bars holds, for each fold but the last, the squared error up to that fold
	// past which the genome is hopeless.
	Bars []float64
}

// A Result is what a trial found.
type Result struct {
	Genome   Genome        // as the first fold trained it; its Folds are empty if it failed
	Networks []*nn.Network // those judged on the other folds
	Failure  string        // why it failed
	Spent    spent
	Seconds  float64 // by the clock
}

// A Remote is offered each round of trials, with an estimate of each one's
// seconds on one core. It returns their results in order, getting each from
// [Run.Try] of any run made from the same config; or nil, to leave the round local.
type Remote func(ctx context.Context, trials []Trial, work []float64) ([]Result, error)

// Try carries out a trial. It is safe for concurrent use.
func (r *Run) Try(ctx context.Context, t Trial) (Result, error) {
	started := time.Now()
	result := Result{Genome: t.Genome}
	g, v := &result.Genome, r.views[t.Genome.Recipe.Encoding]()
	epochs := g.Recipe.Epochs
	if t.Grown && r.inherits(*g) {
		epochs = 0
	}
	g.Folds = nil
	var squares float64
	for i, fold := range r.folds {
		l := r.lesson(t.Genome, v.subset(fold.Train), uint64(i))
		dense, pruned, err := l.develop(ctx, t.Genome, epochs)
		result.Spent.add(l.spent)
		if failed(err) {
			result.Failure, result.Networks, g.Folds = err.Error(), nil, nil
			break
		} else if err != nil {
			return result, err
		}
		judged := Genome{Network: dense, Pruned: pruned}.Scored()
		if i == 0 {
			g.Network, g.Pruned, g.Reads = dense, pruned, g.Recipe.Encoding
		} else {
			result.Networks = append(result.Networks, judged)
		}
		more, err := v.judge(ctx, i, judged)
		if err != nil {
			return result, err
		}
		g.Folds, squares = append(g.Folds, more), squares+more
		if i < len(t.Bars) && !(squares <= t.Bars[i]) {
			break
		}
	}
	result.Seconds = time.Since(started).Seconds()
	return result, nil
}

func (r *Run) lesson(g Genome, data dataset.Patterns, address ...uint64) *lesson {
	return &lesson{Run: r, view: r.views[g.Recipe.Encoding](), data: data, recipe: g.Recipe, rng: random.New(g.Seed, address...)}
}

// networks returns the network that each fold judged.
func (r Result) networks() []*nn.Network {
	return append([]*nn.Network{r.Genome.Scored()}, r.Networks...)
}

// errorOf returns a tried genome's error. One that dropped out of the race gets
// the leader's, scaled by how far behind it was.
func (r *Run) errorOf(g Genome) float64 {
	switch done, leader := len(g.Folds), r.Leader.Result.Genome.Folds; {
	case done == 0:
		return math.NaN()
	case done < len(leader):
		return r.meanError(leader) * (r.meanError(g.Folds) + tiny) / (r.meanError(leader[:done]) + tiny)
	}
	return r.meanError(g.Folds)
}

const tiny = 1e-12

// bars returns what the next trials must keep up with: the worst, at each fold,
// of the fitter members that got through all of them.
func (r *Run) bars() []float64 {
	const finalists, slack = 3, 1.03
	if r.Population == nil || len(r.folds) == 1 {
		return nil
	}
	var bars []float64
	seen := 0
	for _, i := range r.Population.Ranking() {
		folds := r.Population.Members[i].Genome.Folds
		if len(folds) < len(r.folds) || seen == finalists {
			continue
		}
		if seen++; bars == nil {
			bars = make([]float64, len(folds)-1)
		}
		var squares float64
		for fold := range bars {
			squares += folds[fold]
			bars[fold] = max(bars[fold], slack*squares)
		}
	}
	return bars
}
