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

// judge scores a student by its predictions for the holdout.
//
// A few hundred labels are too noisy to tell students apart. Their divergence from
// their teacher is not: were the teacher right, it would be just what they add to
// the blend's loss. So the labels count for more as the holdout grows.
func (r *Run) judge(m *stored.Model, predictions []float32) student {
	const evenRows = 8000 // of the holdout, at which labels and teacher count alike
	holdout := r.rows().holdout()
	truth := holdout.Against(predictions)
	s := student{Model: m, Error: squaredError.Error(truth), Loss: lossOf(holdout).Error(truth)}
	if truth.Targets = r.Blend.Holdout; truth.Targets != nil {
		trust := float64(holdout.Len()) / (float64(holdout.Len()) + evenRows)
		s.Loss = trust*s.Loss + (1-trust)*(r.Blend.Loss+divergence(holdout.Output, truth))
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

// choose returns the place of the fittest student whose error is at most so much.
func (r *Run) choose(students []student, most float64) int {
	priced := genome.SizePenalty{Price: r.config.SizePrice}
	// On few rows, losses differ by chance. So e times the parameters must also add a nat to the log-likelihood of all rows.
	if all := r.rows().all; priced.Price > 0 && all.Output == nn.Linear {
		priced.Price += 2 / float64(all.Len()) // under Gaussian noise, that is −n/2 times the logarithm of the squared error
	} else if priced.Price > 0 {
		priced.Penalty = 1 / float64(all.Len())
	}
	fitness := make([]float64, len(students))
	for i, s := range students {
		fitness[i] = priced.Of((*model.Model)(s.Model).Parameters(), s.Loss)
		if s.Error > most {
			fitness[i] = math.Inf(-1)
		} else if r.config.Fitness != nil {
			fitness[i] = r.config.Fitness.Fitness(genome.Genome{Network: s.Model.Network}, s.Loss)
		}
	}
	return indices.Falling(fitness)[0]
}
