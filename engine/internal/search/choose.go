package search

import (
	"math"

	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

// score estimates a student's loss from its predictions for the holdout.
//
// Its loss on the labels is unbiased, but too noisy on a few hundred rows to tell
// students apart. The blend's loss plus its divergence from the teacher has little
// noise, but assumes that the teacher is right. The first gains weight as the holdout grows.
func (r *Run) score(m *stored.Model, predictions []float32) student {
	const evenRows = 8000 // of the holdout, at which the two have equal weights
	holdout := r.rows().holdout()
	truth := holdout.Against(predictions)
	s := student{Model: m, Error: squaredError.Error(truth), Loss: lossOf(holdout).Error(truth)}
	if truth.Targets = r.Blend.Holdout; truth.Targets != nil {
		weight := float64(holdout.Len()) / (float64(holdout.Len()) + evenRows)
		s.Loss = weight*s.Loss + (1-weight)*(r.Blend.Loss+divergence(holdout.Output, truth))
	}
	return s
}

// divergence returns what predictions add to the loss if the targets, which may be
// probabilities, are right: the mean Kullback–Leibler divergence, or squared difference.
func divergence(output nn.Activation, s metric.Sample) float64 {
	if output == nn.Linear {
		return squaredError.Error(s)
	}
	term := func(p, q float32) float64 {
		return float64(p) * math.Log(float64(max(p, model.Floor))/float64(max(q, model.Floor)))
	}
	var sum float64
	for i, p := range s.Targets {
		d := term(p, s.Predictions[i])
		if output == nn.Sigmoid {
			d = (d + term(1-p, 1-s.Predictions[i])) / float64(s.Width)
		}
		sum += s.Weight(i/s.Width) * d
	}
	return sum / s.TotalWeight()
}

// choose returns the index of the fittest student whose error is at most maxError.
func (r *Run) choose(students []student, maxError float64) int {
	size := genome.SizePenalty{Price: r.config.SizePrice}
	// On few rows, losses differ by chance. So the log-likelihood of all n rows is also penalised by ln(parameters).
	if all := r.rows().all; size.Price > 0 && all.Output == nn.Linear {
		size.Price += 2 / float64(all.Len()) // under Gaussian noise, the log-likelihood is −n/2 · ln(squared error)
	} else if size.Price > 0 {
		size.Penalty = 1 / float64(all.Len())
	}
	fitness := make([]float64, len(students))
	for i, s := range students {
		fitness[i] = size.Of((*model.Model)(s.Model).Parameters(), s.Loss)
		if s.Error > maxError {
			fitness[i] = math.Inf(-1)
		} else if r.config.Fitness != nil {
			fitness[i] = r.config.Fitness.Fitness(genome.Genome{Network: s.Model.Network}, s.Loss)
		}
	}
	return indices.Falling(fitness)[0]
}
