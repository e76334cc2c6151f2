package search

import (
	"context"

	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/search/blend"
	"github.com/netbreed/netbreed/engine/nn"
)

// blend weighs the pool's candidates, and makes each one's weight its fitness.
// Near copies share a weight, so breeding favours members that differ.
func (r *Run) blend(ctx context.Context, generation int) error {
	if len(r.Pool) == 0 {
		return nil
	}
	rows := r.rows()
	predictions := make([][]float32, len(r.Pool))
	for i, p := range r.Pool {
		predictions[i] = p.Predictions
	}
	truth := rows.validated.Against(nil)
	b, err := blend.Select(ctx, r.machine, rows.metric, truth, predictions)
	if err != nil {
		return err
	}
	// Candidates with no weight are ranked by the blend's error with them mixed in, which counts for far less than a weight.
	const trialShare, tieBreak = 0.25, 0.01
	trials, err := b.Trials(ctx, r.machine, rows.metric, truth, predictions, trialShare)
	if err != nil {
		return err
	}
	for i := range r.Pool {
		const tiny = 1e-12
		r.Pool[i].Weight, r.Pool[i].Fitness = b.Weights[i], b.Weights[i]+tieBreak*(b.Error+tiny)/(trials[i]+tiny)
	}
	if generation == 0 || b.Error < r.BestError {
		r.BestError, r.Improved = b.Error, generation
	}

	truth.Predictions, r.Blend.Sharpness = b.Predictions, 1
	if rows.all.Output == nn.Softmax {
		r.Blend.Sharpness = blend.Sharpness(truth)
		blend.Sharpen(b.Predictions, truth.Width, r.Blend.Sharpness)
	}
	r.Blend.Loss = lossOf(rows.all).Error(truth)
	return nil
}

// fittest returns the fittest network in the pool, or nil if there is none.
func (r *Run) fittest() (best *genome.Genome) {
	var fitness float64
	for _, p := range r.Pool {
		if p.Candidate.Genome != nil && p.Fitness > fitness {
			best, fitness = new(p.Candidate.Genome.Genome()), p.Fitness
		}
	}
	return best
}
