package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/cost"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/genome"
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
	Fresh    bool // whether its weights are random
	Rounds   int  // of pruning
	Work     float64
	Replicas int       // that share it
	Labels   []float32 // of the transfer set; nil for the real targets
	Set      transferSet
	Seed     uint64
}

// learn trains a series.
func (r *Run) learn(ctx context.Context, s *series, res *result) (cost.Spent, error) {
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

// start trains the smallest shape on the labels, so that the run has an answer whenever it is stopped.
func (r *Run) start(ctx context.Context) error {
	shapes, rows := studentShapes[len(studentShapes)-1:], r.source(withoutHoldout)
	first := r.newSeries(shapes, rows, r.allowance(ctx, 1))[0]
	first.Rounds = 0
	students, err := r.train(ctx, []series{first})
	if len(students) > 0 {
		r.Interim = &students[0]
	}
	return err
}

// distil trains students of every size, and chooses among them.
func (r *Run) distil(ctx context.Context) error {
	rows := r.labelled(withoutHoldout, r.Labels)
	// A series may take half the work, so more than two slots gain nothing.
	all := r.newSeries(studentShapes, rows, r.allowance(ctx, 2))
	warmStart := func(m *stored.Model, share float64) {
		all = append(all, series{Initial: m, Rounds: 1, Work: share * all[0].Work, Seed: random.Derive(r.config.Seed, forStudents, uint64(len(all)))})
		all[0].Work *= 1 - share
	}
	start := r.given()
	if start != nil {
		warmStart((*stored.Model)(start), 0.5)
	}
	// A member that makes up much of the blend is most of the way to being its student.
	const leastWeight, mostShare = 0.25, 0.7
	if member := r.pooled(r.InterimSeed); member != nil && member.Weight >= leastWeight {
		warmStart(r.Interim.Model, min(member.Weight+leastWeight/2, mostShare))
	}
	students, err := r.train(ctx, all)
	if err != nil {
		return err
	}
	// Without a teacher, students may overfit where the first network or a member did not.
	if r.Interim != nil && (len(students) == 0 || r.Labels == nil) {
		students = append(students, r.judge(r.Interim.Model, r.predictHoldout((*model.Model)(r.Interim.Model))))
	}
	most := math.Inf(1) // error of the answer
	if start != nil && r.config.Caps.Allow(start) {
		start := &model.Model{Network: start.Network, Inputs: start.Inputs, Outputs: r.problem.Outputs}
		students = append(students, r.judge((*stored.Model)(start), r.predictHoldout(start)))
		most = students[len(students)-1].Error
	}
	if len(students) == 0 {
		return genome.ErrTooBig
	}
	r.Students, r.Chosen, r.Interim, r.Labels = students, r.choose(students, most), nil, nil
	return nil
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
			if s := r.judge(m, result.Predictions[i]); s.Loss < math.Inf(1) {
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
	if best := r.heaviest(); best != nil {
		experts = len(best.Network.Experts)
	}
	encoding := dataset.Robust
	if c.Fixed.Encoding != nil {
		encoding, shape.learning.Curves = *c.Fixed.Encoding, 0
	}
	// Only cuts read the targets. Other encodings may see the holdout, whose range the answer must cover.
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
	// ReLU nodes follow a teacher's fine detail best, and smooth ones do more with few parameters.
	activation := string(nn.SiLU)
	if shape.detailed && c.Caps.About() > detailedParameters {
		activation = string(nn.ReLU)
	}
	if !c.BreedsActivation {
		activation = ""
	}
	return r.initial(rng, c.template(&r.plan, experts, c.Space.Nearest(shape.layers, nodes), activation), rows, inputs)
}

// heaviest returns the network with the most weight in the blend, or failing that the fittest; nil if there is none.
func (r *Run) heaviest() (best *genome.Genome) {
	var fitness float64
	for _, p := range r.Pool {
		if p.Candidate.Genome != nil && p.Fitness > fitness {
			best, fitness = new(p.Candidate.Genome.Genome()), p.Fitness
		}
	}
	return best
}
