// Package fit trains one network, plain or modular, as a resumable job.
//
// A [Config] holds the sections of a spec, and [Config.Resolve] fills in what
// they leave open: the textbook's settings for patterns, fixed hyperparameters
// for tables. With validation rows, a [Run] returns the weights that did best on
// them (early stopping); without, the weights of the last step. After a split by
// time, it then fine-tunes them on every row.
package fit

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

// The purposes of a try's random streams.
const (
	forStart uint64 = iota
	forTraining
)

// A Run is a [job.Run] that trains a network, once or in several tries.
type Run struct {
	machine   *compute.Machine
	problem   *problem.Problem
	config    Config
	inputs    []dataset.Input
	intervals intervals

	state
	broken bool // by an error in the middle of a step

	// Made by the first step, since they take time.
	data    dataset.Patterns
	score   func(ctx context.Context, n *nn.Network) (float64, error) // of the trainer's network
	trainer *train.Trainer
}

// state is all that changes as a run goes on.
type state struct {
	Try       int
	Epochs    int // finished, over all tries
	Earlier   int // those of them in earlier tries
	Lowest    float64
	Stopping  train.EarlyStopping // of this try
	Current   candidate
	Kept      candidate // the best of the earlier tries
	StoppedBy job.Reason
	Trainer   []byte // to resume from, until the trainer is made
}

// A candidate is a network that a run may return. Its error is +Inf until measured.
type candidate struct {
	Model *model.Model
	Error float64
}

// New returns a run of c on p. It resolves c, so c may leave anything open.
func New(m *compute.Machine, p *problem.Problem, c Config) (*Run, error) {
	if c.Modular != nil {
		c.Modular = new(*c.Modular)
	}
	if err := c.Resolve(p); err != nil {
		return nil, err
	}
	p, err := c.adopt(p)
	if err != nil {
		return nil, err
	}
	r := &Run{machine: m, problem: p, config: c, inputs: c.Inputs(p, p.Train)}
	r.Lowest, r.Kept.Error = math.Inf(1), math.Inf(1)
	r.beginTry()
	r.intervals = newIntervals(r.Current.Model.Network, p, c.Training)
	return r, r.Current.Model.Network.Validate()
}

// beginTry makes the current try's starting network.
func (r *Run) beginTry() {
	c, rng := r.config, random.New(r.config.Seed, uint64(r.Try), forStart)
	var n *nn.Network
	switch {
	case c.Start != nil:
		n = c.Start.Network.Clone()
		if c.Modular != nil {
			c.Modular.Restrict(n.Gate, r.inputs)
		}
	case c.Modular != nil:
		sample := r.problem.Patterns(r.inputs, dataset.Sample(r.problem.Train, sampleRows))
		n = &nn.Network{Gate: c.Modular.Gate(rng, *c.Modular.Experts, r.inputs, sample)}
		for range *c.Modular.Experts {
			n.Experts = append(n.Experts, c.Network.Build(rng, r.problem, sample.Inputs))
		}
	default:
		n = nn.Plain(c.Network.Build(rng, r.problem, r.problem.Patterns(r.inputs, r.problem.Train[:1]).Inputs)...)
	}
	r.Current = candidate{r.model(n, r.inputs), math.Inf(1)}
	r.Earlier, r.Stopping = r.Epochs, train.NewEarlyStopping(r.Epochs)
}

// prepare encodes the rows and makes the current try's trainer, unless that is done.
func (r *Run) prepare() error {
	p, c := r.problem, r.config
	if r.score == nil {
		if err := r.encode(); err != nil {
			return err
		}
	}
	if r.trainer != nil {
		return nil
	}
	return r.startTrainer(c.Settings(p, r.data.Len()))
}

// startTrainer makes the current try's trainer, in the state of any checkpoint.
func (r *Run) startTrainer(settings train.Settings) (err error) {
	seed := random.Derive(r.config.Seed, uint64(r.Try), forTraining)
	r.trainer, err = train.New(r.machine.Kernels, r.Current.Model.Network, r.data, settings, seed)
	if err != nil || r.Trainer == nil {
		return err
	}
	stored := r.Trainer
	r.Trainer = nil
	return r.trainer.UnmarshalBinary(stored)
}

// encode lays out the rows to train on, and those to score.
func (r *Run) encode() (err error) {
	p := r.problem
	if !p.Tabular() {
		r.data = p.Patterns(nil, p.Train)
		r.score = train.NewScorer(r.machine.Kernels, r.data).SquaredError
		return nil
	}
	scored := p.Sample(p.Train)
	if r.data, err = scored.Patterns(r.inputs); err != nil {
		return err
	}
	query := r.data
	if r.validates() {
		scored = p.Sample(p.Validation)
		query, err = scored.Patterns(r.inputs)
	}
	r.score = func(ctx context.Context, _ *nn.Network) (float64, error) {
		predictions, err := r.trainer.Predict(ctx, query)
		if err != nil {
			return 0, err
		}
		return r.metric().Error(scored.Against(predictions)), nil
	}
	return err
}

func (r *Run) model(n *nn.Network, inputs []dataset.Input) *model.Model {
	return &model.Model{Network: n, Inputs: inputs, Outputs: r.problem.Outputs}
}

// trained returns the trainer's network, which reads inputs unless it has learnt their levels too.
func (r *Run) trained(inputs []dataset.Input) *model.Model {
	return r.model(r.trainer.Network(), r.trainer.Inputs(inputs))
}

func (r *Run) metric() metric.Metric { return cmp.Or(r.problem.Metric(), metric.Brier) }

func (r *Run) validates() bool { return len(r.problem.Validation) > 0 }

func (r *Run) tries() int {
	if r.config.Modular == nil {
		return 1
	}
	return 1 + *r.config.Modular.Restarts
}

// Step trains for a number of epochs that follows from the config and the data alone.
func (r *Run) Step(ctx context.Context) (job.Report, error) {
	var report job.Report
	if r.broken {
		return report, errBroken
	}
	err := r.machine.For(ctx, 1, func(ctx context.Context, _ int) error {
		r.broken = true
		if r.refitting() {
			if err := r.refit(ctx); err != nil {
				return err
			}
		}
		for end := r.Epochs + r.intervals.step; r.StoppedBy == "" && r.Epochs < end; {
			if err := r.advance(ctx, end, &report); err != nil {
				return err
			}
		}
		r.broken = false
		return nil
	})
	if err != nil {
		return job.Report{}, err
	}
	report.Progress = job.Progress{Step: r.Epochs, Steps: r.tries() * *r.config.Training.Epochs, BestError: job.Defined(r.Lowest)}
	report.RowsTrained, report.Done = r.rowsTrained(), r.StoppedBy != "" && !r.refitting()
	if r.refitting() {
		report.Progress.Stage = "refitting"
	}
	return report, nil
}

var errBroken = errors.New("the run was interrupted in the middle of a step")

func (r *Run) rowsTrained() int64 {
	rows := int64(len(r.problem.Train))
	switch {
	case r.refitted():
		return int64(r.Epochs)*rows + int64(r.refitEpochs())*int64(len(allRows(r.problem)))
	case r.trainer == nil:
		return int64(r.Epochs) * rows
	case r.refitting():
		return int64(r.Epochs)*rows + r.trainer.RowsTrained()
	}
	return int64(r.Earlier)*rows + r.trainer.RowsTrained()
}
