package breed

import (
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// space returns the shapes that a config with settled ranges allows.
func (c *Config) space() *genome.Space {
	s := &genome.Space{Layers: c.Evolution.Layers, Nodes: c.Evolution.Nodes, Experts: c.Evolution.Experts, Hidden: orZero(c.Network.Hidden)}
	if s.Experts == nil {
		s.Experts = Range{1, 1}
	}
	return s
}

// boundedSpace returns the shapes that can meet the caps, and the functions that their nodes may have.
func (c *Config) boundedSpace(p *problem.Problem, base fit.Config) *genome.Space {
	s := c.space()
	s.Functions, s.Uniform = c.functions(base), (c.Start == nil || c.searches(p)) && !c.mutatesFunctions()
	s.FitCap(c.caps().About(), p.OutputWidth())
	return s
}

func (c *Config) caps() genome.Caps {
	return genome.Caps{Parameters: orZero(c.Evolution.MaxParameters), Bytes: orZero(c.Evolution.MaxBytes)}
}

// functions returns the functions that hidden nodes may have, the default first.
func (c *Config) functions(base fit.Config) (functions []nn.Function) {
	switch {
	case c.Function != nil:
		return []nn.Function{*c.Function}
	case c.Start == nil:
		functions = append(functions, nn.NewFunction(*base.Network.Activation, *base.Network.Temperature))
	case len(c.Start.Network.Experts[0]) > 1:
		functions = append(functions, c.Start.Network.Experts[0][0].Functions[0])
	}
	if c.Network.Activation == nil {
		for _, a := range []nn.Activation{nn.Tanh, nn.SiLU, nn.ReLU, nn.Sigmoid} {
			functions = append(functions, nn.Function{Activation: a})
		}
	}
	return functions
}

// fewestBytes returns the bytes of the smallest network in s, pruned as far as it goes and reading one plain number.
func fewestBytes(s *genome.Space, p *problem.Problem) int {
	rng, linear := random.New(0), nn.Function{Activation: nn.Linear}
	var stack nn.Stack
	inputs := 1
	for layer := range s.Layers.Min() {
		// Wider layers would only cost more, and may be too large to build.
		stack = append(stack, nn.NewLayer(rng, inputs, min(s.Width(layer).Min(), 256), linear, 1))
		inputs = stack.Outputs()
	}
	stack = append(stack, nn.NewLayer(rng, inputs, p.OutputWidth(), linear, 1))
	m := &model.Model{Network: s.Pruner().To(nn.Plain(stack...), 0)}
	if p.Tabular() {
		m.Inputs = []dataset.Input{{Type: dataset.Number, Features: []dataset.Feature{{Kind: dataset.Linear, Scale: 1}}}}
		m.Outputs = p.Outputs
	}
	return export.Bytes(m)
}
