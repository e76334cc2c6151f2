package search

import (
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/search/teacher"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
)

// averaging is the share of its steps that a member's weights are averaged over.
// That makes each point of a schedule nearly as good as a schedule that ends there.
const averaging = 0.1

// learner returns the learner that a candidate stands for.
func (r *Run) learner(c candidate) teacher.Learner {
	if c.Genome == nil {
		settings := r.config.treeSettings(&r.plan, c.Trees)
		settings.Loss = r.config.Base.Training.Loss.For(nn.Linear, r.problem.Outputs)
		return teacher.TargetStatistics{Learner: teacher.Trees{Settings: settings}, Replace: true}
	}
	g := c.Genome.Genome()
	var l teacher.Learner = teacher.Network{
		Initial:  func(rng *rand.Rand, rows *problem.Sample) *model.Model { return r.initialMember(rng, g, rows) },
		Settings: func(rows int) train.Settings { return r.memberSettings(g, rows) },
	}
	if r.warm(g) {
		return l
	}
	if g.Hyperparameters.TargetStatistics {
		l = teacher.TargetStatistics{Learner: l}
	}
	if g.Hyperparameters.InputShare < 1 {
		l = teacher.Screening{Learner: l, Share: g.Hyperparameters.InputShare, Complete: r.withGateInputs}
	}
	return l
}

func (r *Run) memberSettings(g genome.Genome, rows int) train.Settings {
	s, h := r.config.Base.Settings(r.problem, rows), g.Hyperparameters
	if r.config.GateRate == 0 {
		s.GateRate *= h.LearningRate / s.LearningRate
	}
	s.LearningRate, s.Steps, s.Averaging = h.LearningRate, r.plan.steps(h, rows), averaging
	s.WeightDecay, s.Dropout, s.InputL1, s.InputNoise = min(h.WeightDecay, train.MaxRate), h.Dropout, h.InputL1, h.InputNoise
	s.EmbeddingRate, s.EmbeddingDecay, s.ScaleRate = h.EmbeddingRate, h.EmbeddingDecay, h.ScaleRate
	s.BatchSize, s.Shampoo = h.BatchSize, h.Shampoo
	if s.Optimizer != train.Adam { // the bred values of these assume Adam's normalised steps
		s.ScaleRate, s.EmbeddingDecay = 0, s.WeightDecay
	}
	return s
}

func (r *Run) initialMember(rng *rand.Rand, g genome.Genome, rows *problem.Sample) *model.Model {
	if r.warm(g) {
		return r.config.Start
	}
	inputs := rows.Fit(dataset.Encoding(g.Hyperparameters.Encoding), func(column int) dataset.Learning {
		if teacher.IsStatistic(&rows.Table.Columns[column]) {
			return dataset.Learning{}
		}
		return learning(g.Hyperparameters)
	})
	if h := g.Hyperparameters; h.Curves > 0 && h.Knots >= fineKnots {
		rows.AddKnots(inputs)
	}
	return r.initial(rng, g.Network, rows, inputs)
}

// initial returns a model of a template's shape, functions and connections, with random weights that read inputs.
func (r *Run) initial(rng *rand.Rand, template *nn.Network, rows *problem.Sample, inputs []dataset.Input) *model.Model {
	const outputGain = 0.3 // first answers near the mean
	n, width := &nn.Network{}, dataset.Width(inputs)
	for _, expert := range template.Experts {
		var stack nn.Stack
		for at, shape := range expert {
			below := shape.Inputs
			if at == 0 {
				below = width
			}
			spread := nn.Spread(below)
			if at == len(expert)-1 {
				spread *= outputGain
			}
			l := nn.NewLayer(rng, below, shape.Nodes(), nn.Function{}, spread)
			l.Functions, l.Active = shape.Functions, shape.Active
			for node := 0; at > 0 && shape.Mask != nil && node < l.Nodes(); node++ {
				l.SetConnectivity(node, shape.Mask[node*below:][:below])
			}
			stack = append(stack, l)
		}
		n.Experts = append(n.Experts, stack)
	}
	if template.Gate != nil {
		const seedRows = 1024
		n.Gate = r.config.Base.Modular.Gate(rng, len(n.Experts), inputs, rows.Subsample(seedRows).Dense(inputs))
	}
	return &model.Model{Network: n, Inputs: inputs, Outputs: r.problem.Outputs}
}
