package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/search/distil"
	"github.com/netbreed/netbreed/engine/internal/search/tree"
	"github.com/netbreed/netbreed/engine/internal/stored"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
	"github.com/netbreed/netbreed/internal/indices"
)

// A series is a student and those that are pruned from it.
type series struct {
	Initial  *stored.Model
	Fresh    bool      // whether its weights are random
	Rounds   int       // of pruning
	Work     float64   // in nominal seconds
	Replicas int       // for local SGD; 0 for none
	Labels   []float32 // of the transfer set; nil for the real targets
	Set      transferSet
	Seed     uint64
}

// runSeries trains a series.
func (r *Run) runSeries(ctx context.Context, s *series, res *result) (cost.Spent, error) {
	rows := r.labelled(s.Set, s.Labels)
	d := distil.Distiller{
		Machine: r.machine, Replicas: s.Replicas, Rng: random.New(s.Seed), Rows: rows, Shuffled: s.Labels != nil, Pruner: r.config.Space.Pruner(), Caps: r.config.Caps,
		Settings: func(rows int) train.Settings { return r.config.Base.Settings(r.problem, rows) },
	}
	initial := *(*model.Model)(s.Initial)
	initial.Outputs = r.problem.Outputs
	students, err := d.Prune(ctx, &initial, s.Fresh, s.Rounds, s.Work)
	for _, m := range students {
		res.Models, res.Predictions = append(res.Models, (*stored.Model)(m)), append(res.Predictions, r.predictHoldout(m))
	}
	return d.Spent, err
}

func (r *Run) predictHoldout(m *model.Model) []float32 { return r.predict(r.rows().holdout(), m) }

func (r *Run) predict(rows *problem.Sample, m *model.Model) []float32 {
	predictions := rows.Predict(r.machine.Kernels, m)
	r.normalise(predictions)
	return predictions
}

// train trains each series on the present labels, and returns all their students.
func (r *Run) train(ctx context.Context, all []series) (students []student, err error) {
	round, work := make([]task, len(all)), make([]float64, len(all))
	for i := range all {
		all[i].Set, all[i].Labels = r.Stage.transferSet(), r.Labels
		round[i].Series, work[i] = &all[i], all[i].Work
	}
	results, err := r.run(ctx, round, work, nil)
	for _, result := range results {
		for i, m := range result.Models {
			if s := r.score(m, result.Predictions[i]); s.Loss < math.Inf(1) {
				students = append(students, s)
			}
		}
	}
	return students, err
}

// newSeries returns a series for each of shapes that the caps leave worth trying, which share so much work.
func (r *Run) newSeries(shapes []studentShape, rows *problem.Sample, work float64) (all []series) {
	rng := random.New(r.config.Seed, forStudents, uint64(r.Stage))
	var relevance []int
	var total float64
	for i, shape := range shapes {
		readable := indices.UpTo(r.plan.columns)
		if shape.columns < r.plan.columns {
			if relevance == nil {
				relevance = indices.Falling(tree.Relevance(r.machine.Kernels, rng, rows))
			}
			readable = r.withGateInputs(rows, relevance[:shape.columns])
		}
		initial := r.initialStudent(rng, shape, readable)
		const mostPruning = 25 // past this factor, a network loses more by pruning than it gained from its size
		if i < len(shapes)-1 && float64(initial.Parameters()) > mostPruning*float64(r.config.Caps.About()) {
			continue
		}
		all, total = append(all, series{Initial: (*stored.Model)(initial), Fresh: true, Rounds: shape.rounds, Work: shape.work, Seed: rng.Uint64()}), total+shape.work
	}
	for i := range all {
		all[i].Work *= work / total
	}
	return all
}

// withGateInputs returns columns in order, with those that the spec has the gate read.
func (r *Run) withGateInputs(rows *problem.Sample, columns []int) []int {
	columns = slices.Clone(columns)
	for i, column := range rows.Table.Columns {
		if m := r.config.Base.Modular; m != nil && slices.Contains(m.GateInputs, mixture.GateInput{Column: column.Name}) {
			columns = append(columns, i)
		}
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}

// initialStudent returns a random network of a shape, as near as the spec allows, with as many experts as the fittest member.
func (r *Run) initialStudent(rng *rand.Rand, shape studentShape, columns []int) *model.Model {
	c, experts := &r.config, r.config.Space.Experts.Min()
	if best := r.fittest(); best != nil {
		experts = len(best.Network.Experts)
	}
	encoding := dataset.Robust
	if c.Fixed.Encoding != nil {
		encoding, shape.learning.Curves = *c.Fixed.Encoding, 0
	}
	// An encoding is fitted with the holdout, whose range the answer must cover, unless it reads the targets and would leak them.
	rows := r.source(withHoldout)
	if encoding == dataset.Cuts {
		rows = r.source(withoutHoldout)
	}
	rows = rows.Select(columns)
	inputs := rows.Fit(encoding, func(int) dataset.Learning { return shape.learning })
	if shape.learning.Curves > 0 {
		r.labelled(withoutHoldout, r.Labels).AddKnots(inputs)
	}
	nodes := max(shape.nodes/experts, min(shape.nodes, 8))
	activation := string(nn.SiLU)
	if shape.relu && c.Caps.About() > reluParameters {
		activation = string(nn.ReLU)
	}
	if !c.BreedsActivation {
		activation = ""
	}
	return r.initial(rng, c.template(&r.plan, experts, c.Space.Nearest(shape.layers, nodes), activation), rows, inputs)
}
