package breed

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/random"
)

// A candidate is a trial together with its result.
type candidate struct {
	Trial  Trial
	Result Result
}

// evaluate tries the fresh members of a generation, and keeps their trials in r.tried.
func (r *Run) evaluate(ctx context.Context, generation int, members []evolve.Member[Genome], fresh []int) error {
	trials, bars := make([]Trial, len(fresh)), r.bars()
	for i, member := range fresh {
		g := members[member].Genome
		grown := g.Seed != 0 // only a genome that an earlier run tried has one yet
		if !grown {
			g.Seed = random.Derive(r.config.Seed, forTrial, uint64(generation), uint64(member)) | 1
		}
		trials[i] = Trial{Genome: g, Grown: grown, Bars: bars}
	}
	results, err := r.round(ctx, trials)
	r.tried = make([]candidate, len(members))
	for i, result := range results {
		m := &members[fresh[i]]
		if m.Error = r.errorOf(result.Genome); !math.IsNaN(m.Error) {
			m.Genome, r.tried[fresh[i]] = result.Genome, candidate{trials[i], result}
		}
	}
	return err
}

// round carries out trials, here or elsewhere. Even after an error, it returns
// the results that it has and puts them on the front.
func (r *Run) round(ctx context.Context, trials []Trial) (results []Result, err error) {
	work := make([]float64, len(trials))
	for i, t := range trials {
		work[i] = r.cost(t.Genome, r.count(r.folds[0].Train)) * float64(len(r.folds))
	}
	if r.config.Remote != nil {
		err = compute.Idle(ctx, func() (err error) {
			results, err = r.config.Remote(ctx, trials, work)
			return err
		})
	}
	if results == nil && err == nil {
		// The longest go first, so that the slots run out of work together.
		order := upTo(len(trials))
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(work[b], work[a]) })
		if _, timed := ctx.Deadline(); timed && len(r.Front) == 0 && len(order) > 0 {
			order = slices.Concat(order[len(order)-1:], order[:len(order)-1]) // but have something to show soon
		}
		results = make([]Result, len(trials))
		err = r.machine.For(ctx, len(trials), func(ctx context.Context, i int) error {
			result, err := r.Try(ctx, trials[order[i]])
			if err == nil {
				results[order[i]] = result
			}
			return err
		})
	}
	for _, result := range results {
		r.note(result)
	}
	return results, err
}

// note counts a result's work, and offers its network to the front.
func (r *Run) note(result Result) {
	r.Spent.add(result.Spent)
	r.Clocked += result.Seconds
	r.failure = cmp.Or(r.failure, result.Failure)
	g := result.Genome
	if e := r.errorOf(g); len(g.Folds) == len(r.folds) && e < math.Inf(1) {
		r.Front = r.Front.with(point{g.Scored(), g.Recipe.Encoding, g.Scored().Parameters(), e})
	}
}

// allFailed is the error of a run in which no member has an error to show.
func (r *Run) allFailed() error {
	return errors.New("every member failed: " + cmp.Or(r.failure, "their outputs overflow; scale the data to about unit size"))
}
