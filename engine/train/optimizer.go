package train

import (
	"math"

	"github.com/netbreed/netbreed/engine/kernel"
)

// An optimizer is the state of SGD or Adam, divided into groups of parameters.
type optimizer struct {
	state    []float32 // the means, then Adam's squares
	groups   []group
	shampoos []shampoo
	steps    int64 // in the whole schedule
	// averages follow [Trainer.parameters], if the settings ask for it.
	averages [][]float32
}

// A group is parameters that learn alike: a layer's weights, or its biases.
type group struct {
	kernel.Update
	rate, decay float64
}

func (t *Trainer) prepareOptimizer() {
	s, o, size := &t.settings, &t.optimizer, len(t.pass.Parameters)
	o.steps = int64(max(s.Epochs, 1)) * int64((t.data.Len()+s.BatchSize-1)/s.BatchSize)
	if s.Steps > 0 {
		o.steps = int64(s.Steps)
	}
	size += len(t.stage.parameters)
	if s.Optimizer == Adam {
		o.state = t.arena.Floats(2 * size)
	} else {
		o.state = t.arena.Floats(size)
	}
	var used int // of the means
	newGroup := func(weights, gradient []float32, rate, decay float64) group {
		g := group{rate: rate, decay: decay, Update: kernel.Update{
			Weights: weights, Gradient: gradient, Mean: o.state[used:][:len(weights)], Momentum: float32(s.Momentum), Beta2: float32(s.Beta2),
		}}
		if s.Optimizer == Adam {
			g.Square = o.state[size+used:][:len(weights)]
		}
		used += len(weights)
		return g
	}
	for _, span := range t.pass.Spans(t.shape) {
		t.prepareShampoo(span)
		add := func(from, to int, decay, pull float64) {
			g := newGroup(t.pass.Parameters[from:to], t.pass.Gradient[from:to], s.LearningRate, decay)
			g.Pull = float32(pull)
			if span.Live != nil {
				g.Live = span.Live[from-span.Start:]
			}
			if span.Gate {
				g.rate = s.GateRate
			}
			o.groups = append(o.groups, g)
		}
		var pull float64
		if span.First {
			pull = s.InputL1
		}
		if s.WeightDecay == 0 && pull == 0 {
			add(span.Start, span.End, 0, 0)
			continue
		}
		add(span.Start, span.Biases, s.WeightDecay, pull)
		add(span.Biases, span.End, 0, 0)
	}
	stage, scales := t.stage, len(t.stage.scales)
	if scales > 0 {
		o.groups = append(o.groups, newGroup(stage.scales, stage.gradient[:scales], s.ScaleRate*s.LearningRate, scaleDecay*s.WeightDecay))
	}
	if len(stage.parameters) > scales {
		o.groups = append(o.groups, newGroup(stage.parameters[scales:], stage.gradient[scales:], s.EmbeddingRate*s.LearningRate, s.EmbeddingDecay))
	}
	t.prepareAverages()
}

// scaleDecay is the input scales' share of the weight decay, which their high rate multiplies.
const scaleDecay = 0.1

// update takes one step along the gradient, which is a sum over so many rows.
func (t *Trainer) update(rows int) {
	s, at := &t.settings, &t.at
	factor := s.Schedule.factor(at.Steps, t.optimizer.steps)
	for i := range t.optimizer.shampoos {
		t.optimizer.shampoos[i].whiten(t.kernels, at.Steps)
	}
	at.Steps++
	step, correction := (*kernel.Set).SGD, 1.0
	if s.Optimizer == Adam {
		at.MeanBias, at.SquareBias = shrink(at.MeanBias, s.Momentum), shrink(at.SquareBias, s.Beta2)
		step, correction = (*kernel.Set).Adam, math.Sqrt(1-at.SquareBias)/(1-at.MeanBias)
	}
	for i := range t.optimizer.groups {
		g := &t.optimizer.groups[i]
		g.Scale = 1 / float32(rows)
		g.Rate, g.Decay = float32(factor*g.rate*correction), float32(factor*g.rate*g.decay)
		t.apply(step, &g.Update)
	}
	t.average()
}

// shrink multiplies x by factor, but stops short of the slow denormal numbers.
func shrink(x, factor float64) float64 { return max(x*factor, 1e-30) }
