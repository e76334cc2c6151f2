package landscape

import (
	"errors"
	"fmt"
	"math"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/landscape/formula"
	"github.com/netbreed/netbreed/engine/landscape/internal/staged"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// How far a default range reaches to either side of its middle.
const (
	directionReach  = 1
	weightReach     = 5 // or as far as 0, if that is further
	expressionReach = 10
)

// A Config is everything that decides a landscape, apart from its data.
type Config struct {
	Landscape Options
	// Network describes a network to draw at random, unless Start gives one.
	Network fit.Shape
	Start   *model.Model
	Seed    uint64
}

// Resolve checks c against p, which is nil for a typed expression, and fills in its defaults.
func (c *Config) Resolve(p *problem.Problem) error {
	_, err := c.resolve(p)
	return err
}

func (c *Config) resolve(p *problem.Problem) (*subject, error) {
	c.Landscape = c.Landscape.clone()
	o := &c.Landscape
	switch {
	case o.Expression != nil && (p != nil || c.Start != nil || c.Network != fit.Shape{}):
		return nil, errors.New("landscape.expression takes the place of data and network; leave out one or the others")
	case o.Expression != nil:
		return o.resolveExpression()
	case p == nil:
		return nil, errors.New("a landscape needs data, or else landscape.expression")
	}
	if err := o.resolveAxes(); err != nil {
		return nil, err
	}
	s := new(subject)
	var err error
	if s.problem, s.model, err = c.start(p); err != nil {
		return nil, err
	}
	if s.plane, err = newPlane(s.model.Network, o, c.Seed); err != nil {
		return nil, err
	}
	var reach place
	for i, a := range o.axes() {
		reach[i] = directionReach
		if a.Direction == nil {
			reach[i] = max(weightReach, math.Abs(s.plane.home[i]))
		}
	}
	return s, o.resolveGrid(s.plane.home, reach)
}

// start returns the model that the landscape runs through, and p as that model sees it.
func (c *Config) start(p *problem.Problem) (*problem.Problem, *model.Model, error) {
	if err := c.Network.Validate(); err != nil {
		return nil, nil, err
	}
	switch {
	case c.Start != nil:
		adopted, err := p.Adopt(c.Start)
		if err != nil {
			return nil, nil, fmt.Errorf("network.from: %w", err)
		}
		return adopted, c.Start, nil
	case c.Network.From != nil:
		return nil, nil, errors.New("network.from names a network that was not supplied")
	}
	if err := c.Network.Resolve(p); err != nil {
		return nil, nil, err
	}
	inputs := p.Fit(dataset.Standard, p.Train)
	n := c.network(p, p.Patterns(inputs, p.Train[:1]).Inputs)
	return p, &model.Model{Network: n, Inputs: inputs, Outputs: p.Outputs}, nil
}

// network returns the given network, or draws one of the resolved shape.
func (c *Config) network(p *problem.Problem, inputs int) *nn.Network {
	if c.Start != nil {
		return c.Start.Network
	}
	return nn.Plain(c.Network.Build(random.New(c.Seed, networkStream), p, inputs)...)
}

// resolveAxes checks what the axes through a network move.
func (o *Options) resolveAxes() error {
	if o.X == nil && o.Y != nil {
		return errors.New("landscape.y needs landscape.x; for a curve, give x alone")
	}
	if o.X == nil {
		o.X, o.Y = new(Axis), new(Axis)
	}
	for i, a := range o.axes() {
		field := "landscape." + axisNames[i]
		switch {
		case a.Weights != nil && a.Direction != nil:
			return fmt.Errorf("%s has both weights and a direction; leave one out", field)
		case a.Weights != nil && len(a.Weights) == 0:
			return fmt.Errorf(`%s.weights is empty; name at least one, such as "w1" or "b1"`, field)
		case a.Direction != nil && *a.Direction != Random:
			return fmt.Errorf("%s.direction must be %s; got %.40q", field, Random, *a.Direction)
		case a.Weights == nil:
			a.Direction = new(Random)
		}
	}
	return nil
}

func (o *Options) resolveExpression() (*subject, error) {
	typed, err := formula.Parse(*o.Expression)
	if err != nil {
		return nil, fmt.Errorf("landscape.expression %w", err)
	}
	if len(o.Fixed) > 0 {
		return nil, errors.New("landscape.fixed names weights, which an expression lacks; leave it out")
	}
	if o.X == nil {
		o.X = new(Axis)
	}
	if o.Y == nil && typed.Uses("y") {
		o.Y = new(Axis)
	}
	for i, a := range o.axes() {
		if a.Weights != nil || a.Direction != nil {
			return nil, fmt.Errorf("landscape.%s moves weights, which an expression lacks; give it only range and steps", axisNames[i])
		}
	}
	return &subject{typed: typed}, o.resolveGrid(place{}, place{expressionReach, expressionReach})
}

// Memory returns about the most bytes that the run of a resolved c takes, besides p's own.
func (c Config) Memory(p *problem.Problem) int64 {
	const (
		cell    = 3 * 8 // the grid, a checkpoint and the artifact
		scratch = 64 << 20
		weight  = 16 * 4 // the plane's three networks, their tables, and the best network
		node    = 3 * 4  // what is cached of a node on a row, at most
	)
	o := &c.Landscape
	bytes := scratch + cell*int64(o.points()+*o.X.Steps)
	if p == nil {
		return bytes
	}
	n, nodes := c.network(p, p.InputWidth(dataset.Standard)), 0
	for l := range n.Layers() {
		nodes += l.Nodes()
	}
	return bytes + weight*int64(n.Size()) + min(node*int64(nodes)*int64(len(p.Train)), staged.MaxCache)
}
