package breed

import (
	"math"

	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// An answer is the network that a run on a table returns.
type answer struct {
	Point     point
	Recipe    job.Recipe
	Witnesses []*nn.Network // what each fold made in the same way, for a validation score
}

// choose puts the refitted rungs on the front, and makes the fittest of them the answer.
func (r *Run) choose(refitted ladder, judged []ladder) {
	const leeway = 1.1 // times the folds' error
	l, bar := refitted.lesson, math.Inf(-1)
	for rung, n := range refitted.rungs {
		squares, witnesses := r.Leader.Tried.Folds, r.Leader.Networks
		if rung > 0 || r.holdsOut {
			squares, witnesses = rungOf(judged, rung)
		}
		if squares == nil {
			break
		}
		p := point{Network: n, Sight: l.view.sight, Parameters: l.view.parameters(n), Error: r.meanError(squares)}

		// The folds speak for a network only if it does as well on the same rows, which it has seen.
		own := r.meanError(refitted.squares[rung])
		trusted := own <= leeway*p.Error
		if !trusted {
			p.Error = own
		}
		if rung == 0 && (!trusted || r.holdsOut) {
			bar = r.fitness(r.Leader.Tried) // the leader stands unless a rung is fitter
		}
		if job.Defined(p.Error) == nil || l.allowance(n) < n.Parameters() {
			continue
		}
		r.Front = r.Front.with(p)
		fitness := r.pointFitness(p, l.recipe)
		if trusted && fitness > bar {
			r.Answer = &answer{Point: p, Recipe: l.recipe, Witnesses: witnesses}
			bar = fitness
		}
	}
}

func (r *Run) pointFitness(p point, recipe job.Recipe) float64 {
	return r.cycle.Fitness.Fitness(Genome{Network: p.Network, Recipe: recipe}, p.Error)
}

// crossScore scores each of a's witnesses on its own fold's validation rows, as one.
func (r *Run) crossScore(a *answer) (*model.Score, error) {
	if r.folds[0].Validation == nil {
		return nil, nil // the table is too small to hold any rows out
	}
	tally := model.NewTally(r.problem.Outputs, r.problem.OutputWidth())
	for i, n := range a.Witnesses {
		var inputs, targets []float32
		data := r.view(a.Recipe.Encoding, i).subset(r.folds[i].Validation)
		for row := range data.Len() {
			inputs = append(inputs, data.Input(row)...)
			targets = append(targets, data.Target(row)...)
		}
		outputs := make([]float32, len(targets))
		nn.NewPredictor(r.machine.Kernels, n).Predict(inputs, outputs, nil)
		tally.Add(outputs, targets)
	}
	return tally.Score()
}
