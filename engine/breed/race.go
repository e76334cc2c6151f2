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
	grown    bool
	error    float64
}

func (ru *runner) take(result Result) {
	switch {
	case result.Trained == nil:
		ru.Tried, ru.Networks = Genome{}, nil
		return
	case ru.Networks == nil:
		ru.Tried = ru.Start
		ru.Tried.Network, ru.Tried.Pruned, ru.Tried.Reads = result.Trained, result.Pruned, ru.Start.Recipe.Encoding
	}
	ru.Tried.Folds = append(ru.Tried.Folds, result.Squares)
	ru.Networks = append(ru.Networks, Genome{Network: result.Trained, Pruned: result.Pruned}.Scored())
}

// evaluate races the fresh members of a generation, and keeps them in r.runners.
func (r *Run) evaluate(ctx context.Context, generation int, members []evolve.Member[Genome], fresh []int) error {
	r.runners = make([]runner, len(members))
	field := make([]*runner, len(fresh))
	for i, member := range fresh {
		ru := runner{Start: members[member].Genome}
		if ru.grown = ru.Start.Seed != 0; !ru.grown { // only a genome from an earlier run has a seed yet
			ru.Start.Seed = random.Derive(r.config.Seed, forTrial, uint64(generation), uint64(member)) | 1
		}
		r.runners[member], field[i] = ru, &r.runners[member]
	}
	err := r.race(ctx, field)
	for _, member := range fresh {
		ru := r.runners[member]
		if members[member].Error = ru.error; ru.Networks != nil {
			members[member].Genome = ru.Tried
		}
	}
	return err
}

// race takes the field through the folds in heats, after each of which the
// slower half drops out, and gives each runner its error.
func (r *Run) race(ctx context.Context, field []*runner) error {
	going, done := field, 0
	for _, folds := range r.heats() {
		if going, done = r.thin(going, done), folds; len(going) == 0 {
			break
		}
		if err := r.heat(ctx, going, folds); err != nil {
			r.salvage(field)
			return err
		}
	}
	best := r.Leader.Tried
	for _, ru := range going {
		if ru.Networks != nil && (best.Network == nil || r.fitness(ru.Tried) > r.fitness(best)) {
			best = ru.Tried
		}
	}
	// One that dropped out may be the fittest all the same, for its size. It has to show it.
	var reprieved []*runner
	for _, ru := range field {
		ru.error = r.estimate(ru.Tried, best.Folds)
		if ru.Networks != nil && len(ru.Networks) < len(r.folds) && (best.Network == nil || r.cycle.Fitness.Fitness(ru.Tried, ru.error) > r.fitness(best)) {
			reprieved = append(reprieved, ru)
		}
	}
	err := r.heat(ctx, reprieved, len(r.folds))
	for _, ru := range reprieved {
		ru.error = r.estimate(ru.Tried, best.Folds)
	}
	for _, ru := range field {
		if len(ru.Networks) == len(r.folds) {
			r.Front = r.Front.with(r.point(ru.Tried))
		}
	}
	return err
}

// heat takes each runner on until it has done so many folds, or failed.
func (r *Run) heat(ctx context.Context, field []*runner, folds int) error {
	var trials []Trial
	var owners []*runner
	for _, ru := range field {
		for fold := len(ru.Networks); fold < folds; fold++ {
			trials, owners = append(trials, Trial{Genome: ru.Start, Fold: fold, Grown: ru.grown}), append(owners, ru)
		}
	}
	results, err := r.round(ctx, trials)
	for i, result := range results {
		// In an interrupted round, a trial with no network has not failed.
		if ru := owners[i]; len(ru.Networks) == trials[i].Fold && !result.Skipped && (err == nil || result.Trained != nil) {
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
	const level = 1.02
	if folds == 0 {
		return field
	}
	field = slices.DeleteFunc(slices.Clone(field), func(ru *runner) bool { return ru.Networks == nil })
	errors := []float64{}
	for _, ru := range field {
		errors = append(errors, r.meanError(ru.Tried.Folds))
	}
	if leader := r.Leader.Tried.Folds; len(leader) >= folds {
		errors = append(errors, r.meanError(leader[:folds]))
	}
	if slices.Sort(errors); len(errors) == 0 {
		return nil
	}
	bar := max(errors[(len(errors)-1)/2], level*errors[0])
	return slices.DeleteFunc(field, func(ru *runner) bool {
		return r.meanError(ru.Tried.Folds) > bar && (r.Population != nil || widest(ru.Start.Network) > 0)
	})
}

// salvage finds a leader in an interrupted race, for a run that has none yet.
func (r *Run) salvage(field []*runner) {
	for _, ru := range field {
		if leader := r.Leader.Tried; r.Population == nil && ru.Networks != nil && (leader.Network == nil || r.fitness(ru.Tried) > r.fitness(leader)) {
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

func (r *Run) point(g Genome) point {
	v := r.view(g.Recipe.Encoding, 0)
	return point{g.Scored(), v.sight, v.parameters(g.Scored()), r.meanError(g.Folds)}
}
