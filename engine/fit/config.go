package fit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/train"
	"github.com/netbreed/netbreed/internal/check"
)

// A Config says what network to train, and how.
type Config struct {
	Network  Shape
	Training Training
	Modular  *mixture.Options // nil for a plain network
	Seed     uint64
	Start    *model.Model // the network to go on from, in place of a random one of that shape
}

// Resolve checks c against p, and fills in defaults that suit what is set.
// Resolving again changes nothing.
func (c *Config) Resolve(p *problem.Problem) error {
	if err := cmp.Or(c.Network.Validate(), c.Training.Validate()); err != nil {
		return err
	}
	if !p.Tabular() && c.Training.Encoding != nil {
		return errors.New("training.encoding is for tables, since patterns are used as given; leave it out")
	}
	p, err := c.adopt(p)
	if err != nil {
		return err
	}
	if c.Modular != nil {
		if err := c.Modular.Resolve(p); err != nil {
			return err
		}
	}
	targets := classifyTargets(p)
	if c.Start == nil {
		if p.Tabular() {
			check.Default(&c.Training.Encoding, tableEncoding)
		}
		if err := c.resolveShape(p, targets); err != nil {
			return err
		}
	}
	c.defaultTraining(p)
	return c.checkLoss(p, targets)
}

// adopt returns p as the starting network sees it, if there is one and it fits.
func (c *Config) adopt(p *problem.Problem) (*problem.Problem, error) {
	if c.Start == nil {
		if c.Network.From != nil {
			return nil, errors.New("network.from names a network that was not supplied")
		}
		return p, nil
	}
	switch n := c.Start.Network; {
	case n.Gate != nil && c.Modular == nil:
		return nil, errors.New(`network.from is a modular network; use "kind":"modular"`)
	case n.Gate == nil && c.Modular != nil:
		return nil, errors.New(`network.from has no gate; use "kind":"backprop"`)
	case c.Training.Encoding != nil:
		return nil, errors.New("network.from keeps its own encoding; leave out training.encoding")
	case n.Gate != nil && check.Default(&c.Modular.Experts, len(n.Experts)) != len(n.Experts):
		return nil, fmt.Errorf("modular.experts must be the %d of network.from, or left out; got %d", len(n.Experts), *c.Modular.Experts)
	}
	adopted, err := p.Adopt(c.Start)
	if err != nil {
		return nil, fmt.Errorf("network.from: %w", err)
	}
	return adopted, nil
}

func (c *Config) resolveShape(p *problem.Problem, targets targetKind) error {
	c.defaultShape(p, targets)
	s := c.Network
	switch {
	case p.OutputWidth() > nn.MaxNodes:
		return fmt.Errorf("data needs %d outputs, and a network has at most %d", p.OutputWidth(), nn.MaxNodes)
	case *s.Output == nn.Softmax && (p.OutputWidth() == 1 || p.Tabular() && p.Classes() == 0):
		return errors.New(`network.output "softmax" needs classes, with one output for each; use "linear" or "sigmoid"`)
	case *s.Temperature != 1 && *s.Activation != nn.Sigmoid && *s.Output != nn.Sigmoid:
		return errors.New(`network.temperature applies to sigmoid nodes only; leave it out, or set network.activation to "sigmoid"`)
	}
	if p.Multilabel() && *s.Output != nn.Sigmoid {
		return errors.New(`network.output must be "sigmoid" for a multilabel task, to give a probability for each label`)
	}
	if err := nn.ValidateSize(c.size(p)); err != nil {
		return fmt.Errorf("network.hidden: %w", err)
	}
	return nil
}

func (c *Config) checkLoss(p *problem.Problem, targets targetKind) error {
	outputs, crossEntropy := c.outputs(), *c.Training.Loss == train.CrossEntropy
	softmax := slices.Contains(outputs, nn.Softmax)
	suitsSoftmax := targets == oneHot || targets == distributions && c.Modular == nil
	switch loss := *c.Training.Loss; {
	case loss != train.Squared && !crossEntropy && (c.Modular != nil || softmax):
		return fmt.Errorf(`training.loss %q is for numbers from a network without experts; use "squared"`, loss)
	case loss == train.Poisson && !p.SuitsPoisson():
		return errors.New(`training.loss "poisson" needs targets that are never negative, and on a logarithmic scale; set data.metric to "poisson"`)
	case crossEntropy && targets == anyNumbers:
		return errors.New(`training.loss "cross_entropy" needs classes, or targets from 0 to 1; use "squared"`)
	case crossEntropy && slices.ContainsFunc(outputs, func(a nn.Activation) bool { return a != nn.Softmax && a != nn.Sigmoid }):
		return errors.New(`training.loss "cross_entropy" needs softmax or sigmoid outputs; change network.output, or use "squared"`)
	case c.Modular != nil && (softmax && len(outputs) > 1 || crossEntropy != softmax):
		return errors.New(`training.loss must be "cross_entropy" if the experts all end in softmax, and "squared" if none does`)
	case softmax && crossEntropy && !suitsSoftmax:
		return errors.New(`softmax outputs need targets with a single 1 among zeros in each row; set network.output to "sigmoid"`)
	}
	return nil
}

// outputs returns the distinct functions of the output nodes.
func (c *Config) outputs() []nn.Activation {
	if c.Start == nil {
		return []nn.Activation{*c.Network.Output}
	}
	var outputs []nn.Activation
	for _, expert := range c.Start.Network.Experts {
		for _, f := range expert[len(expert)-1].Functions {
			outputs = append(outputs, f.Activation)
		}
	}
	slices.Sort(outputs)
	return slices.Compact(outputs)
}

func (c *Config) hidden() []int {
	if c.Start != nil {
		return c.Start.Network.Experts[0].Hidden()
	}
	return *c.Network.Hidden
}

// Inputs returns the network's encoding: fitted on rows, unless it brings its own.
func (c *Config) Inputs(p *problem.Problem, rows []int32) []dataset.Input {
	if c.Start != nil {
		return c.Start.Inputs
	}
	return p.Fit(or(c.Training.Encoding, tableEncoding), rows)
}

// inputs returns about how many values the network reads.
func (c *Config) inputs(p *problem.Problem) int {
	if c.Start != nil {
		return c.Start.Network.Inputs()
	}
	return p.InputWidth(or(c.Training.Encoding, tableEncoding))
}

// size returns about how many weights and biases the network holds.
func (c *Config) size(p *problem.Problem) int {
	if c.Start != nil {
		return c.Start.Network.Size()
	}
	size := nn.SizeOf(c.inputs(p), *c.Network.Hidden, p.OutputWidth())
	if c.Modular != nil {
		return *c.Modular.Experts * (size + c.inputs(p) + 1)
	}
	return size
}

// Settings returns a resolved config's settings, for one trainer over so many rows.
func (c Config) Settings(p *problem.Problem, rows int) train.Settings {
	settings := c.Training.over(train.Settings{Targets: p.Outputs, Beta2: beta2(p), EmbeddingRate: tableEmbeddingRate})
	settings.EmbeddingDecay = tableEmbeddingDecay * settings.WeightDecay
	if c.Modular != nil {
		settings.GateRate = *c.Modular.GateRate
		settings.Objective = c.Modular.Objective(settings.Loss == train.CrossEntropy, rows)
	}
	return settings
}

// Memory returns about how many bytes a run of a resolved config takes, besides p's own.
func (c Config) Memory(p *problem.Problem) int64 {
	const (
		perParameter = 16 // gradient, optimiser, the networks kept, and a checkpoint of all these
		perNode      = 4  // outputs, slopes and gradients, and outputs again for scoring
		perRow       = 4  // its place in the epoch, and what an objective remembers of it
	)
	width, nodes := c.inputs(p)+p.OutputWidth(), 0
	for _, layer := range c.hidden() {
		nodes += layer
	}
	if c.Modular != nil {
		nodes = *c.Modular.Experts * (nodes + p.OutputWidth())
	}
	rows := len(p.Train) + len(scoredRows(p))
	if p.TestsLatest() {
		rows += 2 * len(p.Test)
	}
	values := rows*(min(c.inputs(p), p.RowWidth(or(c.Training.Encoding, tableEncoding)))+p.OutputWidth()) + len(scoredRows(p))*p.OutputWidth() + perRow*len(p.Train) +
		perParameter*c.size(p) + perNode*(nodes+width)*kernel.Stride(nn.MaxColumns)
	return 4 * int64(values)
}

// scoredRows returns the rows whose error a run reports and stops by.
func scoredRows(p *problem.Problem) []int32 {
	if len(p.Validation) > 0 {
		return p.Validation
	}
	return p.Train
}
