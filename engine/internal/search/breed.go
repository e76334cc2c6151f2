package search

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/evolve"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/internal/indices"
)

// breed makes the next generation, and ends the breeding if there is reason to.
func (r *Run) breed(ctx context.Context, report *job.Report) (err error) {
	elapsed, before := compute.Stopwatch(ctx), r.Interim
	var next *evolve.Population[genome.Genome]
	if r.population == nil {
		next, err = r.cycle.Start(ctx, r.initialGenomes(r.cycle.Size)...)
	} else {
		next, err = r.cycle.Next(ctx, r.population)
	}
	if err != nil {
		return err
	}
	r.population, r.Clock.Generation = next, elapsed().Seconds()
	r.describe(report, r.Interim != before)
	if r.StoppedBy = r.reasonToStop(ctx); r.StoppedBy != "" {
		r.advanceStage()
		for i := range r.Pool {
			r.Pool[i].Predictions = nil
		}
	}
	return nil
}

func (r *Run) reasonToStop(ctx context.Context) job.Reason {
	const laterShare = 0.6 // the next generation needs at least this share of the last one's time
	p, c := r.population, &r.config
	switch {
	case p.Lowest <= c.TargetError:
		return job.TargetError
	case p.Generation >= c.Generations:
		return job.Generations
	case c.Patience > 0 && p.Generation-r.Improved >= c.Patience:
		return job.Stall
	case r.breedingLeft(ctx) < laterShare*r.Clock.Generation:
		return job.Budget
	}
	return ""
}

// evaluate cross-validates the fresh members of a generation and any new trees, and blends the pool again.
func (r *Run) evaluate(ctx context.Context, generation int, members []evolve.Member[genome.Genome], fresh []int) error {
	var candidates []candidate
	for _, i := range fresh {
		g := &members[i].Genome
		g.Seed = random.Derive(r.config.Seed, forMembers, uint64(generation), uint64(i))
		if r.warm(*g) {
			g.Network = r.config.asTemplate(r.config.Start.Network) // whatever a mutation has done to the shape
		}
		r.limitCost(g)
		candidates = append(candidates, candidate{Genome: new(g.Store()), Seed: g.Seed})
	}
	// Each ensemble of trees goes in after a network, so that a run which is cut short has both kinds.
	trees := r.Trees
	for at := 1; trees < len(treePresets)+generation/2; at, trees = at+3, trees+1 {
		candidates = slices.Insert(candidates, min(at, len(candidates)), candidate{Trees: trees, Seed: random.Derive(r.config.Seed, forTrees, uint64(trees))})
	}
	failure, err := r.crossValidate(ctx, candidates)
	if err != nil {
		return err
	}
	if generation == 0 && failure != "" && !r.Clock.Cut && !slices.ContainsFunc(r.Pool, func(p pooled) bool { return p.Candidate.Genome != nil }) {
		return errors.New("every member failed: " + failure)
	}
	if err := r.blend(ctx, generation); err != nil {
		return err
	}
	r.Trees = trees
	for i := range members {
		m := &members[i]
		if p := r.pooled(m.Genome.Seed); p == nil {
			m.Error = math.Inf(1)
		} else if m.Error = p.Error; r.config.Fitness == nil {
			m.Fitness = p.Fitness // a survivor's changes with the blend
		}
	}
	r.evict(members)
	return nil
}

// crossValidate adds to the pool those candidates that get through every fold
// in time. It returns why the first one to fail did.
func (r *Run) crossValidate(ctx context.Context, candidates []candidate) (failure string, err error) {
	folds := len(r.rows().folds)
	var round []task
	var work []float64
	for _, c := range candidates {
		for fold := range folds {
			round = append(round, task{Trial: &trial{c, fold}})
			work = append(work, stoppedShare*r.fitCost(c, r.plan.foldRows(), 0, 1))
		}
	}
	const grace = 0.1 // of the budget, which the later stages can spare
	results, err := r.runWithin(ctx, r.breedingLeft(ctx)+grace*r.config.Seconds, round, work, indices.UpTo(len(round)))
	for i, c := range candidates {
		own := results[i*folds:][:folds]
		for _, result := range own {
			failure = cmp.Or(failure, result.Failure)
		}
		if err == nil && !slices.ContainsFunc(own, func(r result) bool { return !r.succeeded() }) {
			r.addToPool(c, own)
		}
	}
	return failure, err
}

// addToPool adds a candidate, with early stopping at the point where its folds together did best.
func (r *Run) addToPool(c candidate, folds []result) {
	rows := r.rows()
	entry, lowest := pooled{Candidate: c, Parameters: folds[0].Parameters}, math.Inf(1)
	for stop, share := range stops {
		var predictions []float32
		for _, fold := range folds {
			predictions = append(predictions, fold.Predictions[min(stop, len(fold.Predictions)-1)]...)
		}
		if loss := rows.metric.Error(rows.validated.Against(predictions)); loss < lowest {
			entry.Stop, entry.Predictions, lowest = share, predictions, loss
		}
	}
	if entry.Predictions == nil {
		return
	}
	entry.Error = squaredError.Error(rows.validated.Against(entry.Predictions))
	r.Pool = append(r.Pool, entry)
	if models := folds[0].Models; len(models) > 0 && (r.InterimSeed == 0 || entry.Error < r.Interim.Error) {
		r.Interim, r.InterimSeed = &student{Model: models[0], Error: entry.Error}, c.Seed
	}
}

// pooled returns the candidate with that seed, or nil if it is not in the pool.
func (r *Run) pooled(seed uint64) *pooled {
	if at := slices.IndexFunc(r.Pool, func(p pooled) bool { return p.Candidate.Seed == seed }); at >= 0 {
		return &r.Pool[at]
	}
	return nil
}

// fitness is the default fitness of a member.
func (r *Run) fitness(g genome.Genome, _ float64) float64 { return r.pooled(g.Seed).Fitness }

// evict drops the candidates that are neither in the blend nor among members.
func (r *Run) evict(members []evolve.Member[genome.Genome]) {
	r.Pool = slices.DeleteFunc(r.Pool, func(p pooled) bool {
		return p.Weight == 0 && !slices.ContainsFunc(members, func(m evolve.Member[genome.Genome]) bool { return m.Genome.Seed == p.Candidate.Seed })
	})
}

// describe reports the latest generation. If it has given a new interim network, that is its champion.
func (r *Run) describe(report *job.Report, newInterim bool) {
	stat, members := genome.Describe(r.population)
	lowest := math.Inf(1)
	for i, m := range r.population.Members {
		member := &members[i]
		member.Hyperparameters, member.Parameters = &m.Genome.Hyperparameters, 0 // a template's count lacks the inputs
		if entry := r.pooled(m.Genome.Seed); entry != nil {
			member.Parameters = entry.Parameters
		}
		if m.Error < lowest {
			lowest, stat.Parameters = m.Error, member.Parameters
		}
		if newInterim && m.Genome.Seed == r.InterimSeed {
			member.Champion, report.Champion = true, (*model.Model)(r.Interim.Model)
		}
	}
	report.Stats, report.Members = []job.Stat{stat}, members
}
