package breed

import (
	"context"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// A runner is a genome on its way through the folds.
type runner struct {
	Start    Genome        // before any training
	Tried    Genome        // as the first fold trained it; empty if any fold failed
	Networks []*nn.Network // the one that each fold judged
	grown    bool          // it comes trained from an earlier run
	error    float64
}

// running reports whether ru has been through a fold, and has failed none.
func (ru *runner) running() bool { return ru.Networks != nil }

// take records the result of ru's next fold.
func (ru *runner) take(result Result) {
	if result.Trained == nil {
		ru.Tried, ru.Networks = Genome{}, nil
		return
	}
	g := ru.Start
	g.Network, g.Pruned, g.Reads = result.Trained, result.Pruned, g.Recipe.Encoding
	if !ru.running() {
		ru.Tried = g
	}
	ru.Tried.Folds = append(ru.Tried.Folds, result.Squares)
	ru.Networks = append(ru.Networks, g.Scored())
}

// completed reports whether ru has been through every fold.
func (r *Run) completed(ru *runner) bool { return len(ru.Networks) == len(r.folds) }

// overtakes reports whether ru is fitter so far than rival, which may be empty.
func (r *Run) overtakes(ru *runner, rival Genome) bool {
	return ru.running() && r.beats(ru.Tried, r.meanError(ru.Tried.Folds), rival)
}

// evaluate races the fresh members of a generation, and keeps them in r.runners.
func (r *Run) evaluate(ctx context.Context, generation int, members []evolve.Member[Genome], fresh []int) error {
	r.runners = make([]runner, len(members))
	field := make([]*runner, len(fresh))
	for i, member := range fresh {
		ru := &r.runners[member]
		ru.Start = members[member].Genome
		ru.grown = ru.Start.Seed != 0
		if !ru.grown {
			ru.Start.Seed = random.Derive(r.config.Seed, forTrial, uint64(generation), uint64(member)) | 1 // never 0
		}
		field[i] = ru
	}
	err := r.race(ctx, field)
	for i, ru := range field {
		member := &members[fresh[i]]
		member.Error = ru.error
		if ru.running() {
			member.Genome = ru.Tried
		}
	}
	return err
}

// race takes the field through the folds in heats, after each of which the
// slower half drops out, and gives each runner its error.
func (r *Run) race(ctx context.Context, field []*runner) error {
	going, done := field, 0
	for _, folds := range r.heats() {
		going = r.thin(going, done)
		if len(going) == 0 {
			break
		}
		if err := r.heat(ctx, going, folds); err != nil {
			r.salvage(field)
			return err
		}
		done = folds
	}
	best := r.Leader.Tried
	for _, ru := range going {
		if r.overtakes(ru, best) {
			best = ru.Tried
		}
	}
	err := r.heat(ctx, r.reprieved(field, best), len(r.folds))
	for _, ru := range field {
		ru.error = r.estimate(ru.Tried, best.Folds)
		if r.completed(ru) {
			r.Front = r.Front.with(r.point(ru.Tried))
		}
	}
	return err
}

// reprieved returns the runners that dropped out, but for their size may be fitter than best.
func (r *Run) reprieved(field []*runner, best Genome) (reprieved []*runner) {
	for _, ru := range field {
		droppedOut := ru.running() && !r.completed(ru)
		if droppedOut && r.beats(ru.Tried, r.estimate(ru.Tried, best.Folds), best) {
			reprieved = append(reprieved, ru)
		}
	}
	return reprieved
}

// heat takes each runner on until it has done so many folds, or failed.
func (r *Run) heat(ctx context.Context, field []*runner, folds int) error {
	var trials []Trial
	var owners []*runner
	for _, ru := range field {
		for fold := len(ru.Networks); fold < folds; fold++ {
			trials = append(trials, Trial{Genome: ru.Start, Fold: fold, Grown: ru.grown})
			owners = append(owners, ru)
		}
	}
	results, err := r.round(ctx, trials)
	for i, result := range results {
		// In an interrupted round, a trial with no network has not failed.
		untried := result.Skipped || err != nil && result.Trained == nil
		if ru := owners[i]; !untried && len(ru.Networks) == trials[i].Fold {
			ru.take(result)
		}
	}
	return err
}

// heats returns the number of folds done after each heat.
func (r *Run) heats() []int {
	const telling = 150 // validation rows, on fewer of which it is too early to judge
	folds := len(r.folds)
	first := min(1+telling/(1+r.count(r.folds[0].Validation)), folds)
	return slices.Compact([]int{first, min(2*first, folds), folds})
}

// thin returns the runners that go on after so many folds: the better half, and
// any that are all but level with the front runner. The leader counts among them.
// So do the first linear members, which cost little and anchor the front.
func (r *Run) thin(field []*runner, folds int) []*runner {
	const level = 1.02 // times the lowest error
	if folds == 0 {
		return field
	}
	field = slices.DeleteFunc(slices.Clone(field), func(ru *runner) bool { return !ru.running() })
	var errors []float64
	for _, ru := range field {
		errors = append(errors, r.meanError(ru.Tried.Folds))
	}
	if leader := r.Leader.Tried.Folds; len(leader) >= folds {
		errors = append(errors, r.meanError(leader[:folds]))
	}
	if len(errors) == 0 {
		return nil
	}
	slices.Sort(errors)
	bar := max(errors[(len(errors)-1)/2], level*errors[0])
	return slices.DeleteFunc(field, func(ru *runner) bool {
		anchor := r.Population == nil && widest(ru.Start.Network) == 0
		return !anchor && r.meanError(ru.Tried.Folds) > bar
	})
}

// salvage finds a leader in an interrupted race, for a run that has none yet.
func (r *Run) salvage(field []*runner) {
	if r.Population != nil {
		return
	}
	for _, ru := range field {
		if r.overtakes(ru, r.Leader.Tried) {
			r.Leader = *ru
		}
	}
}

// estimate returns a tried genome's error. One that dropped out gets the fittest's,
// scaled by how the two compared on the folds that it ran, but no lower.
func (r *Run) estimate(g Genome, best []float64) float64 {
	const tiny = 1e-12
	switch done := len(g.Folds); {
	case done == 0:
		return math.NaN()
	case done < len(best):
		return r.meanError(best) * max(1, (r.meanError(g.Folds)+tiny)/(r.meanError(best[:done])+tiny))
	}
	return r.meanError(g.Folds)
}
