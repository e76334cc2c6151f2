package fit

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/internal/check"
)

// Shape is the "network" section of a spec. In a modular network it describes each expert.
type Shape struct {
	// The widths of the hidden layers; [] for none.
	Hidden *[]int `json:"hidden" extensions:"x-nullable"`
	// The function of the hidden nodes. Default sigmoid on patterns, silu on tables.
	Activation *nn.Activation `json:"activation" extensions:"x-nullable"`
	// The function of the output nodes. The default suits the targets and the loss.
	Output *nn.Activation `json:"output" extensions:"x-nullable"`
	// T in the sigmoid 1/(1+exp(-net/T)). Default 1.
	Temperature *float32 `json:"temperature" extensions:"x-nullable"`
	// The id of a network to go on from, in place of the other fields.
	From *string `json:"from" extensions:"x-nullable"`
}

// Validate checks the fields that are set.
func (s Shape) Validate() error {
	if s.From != nil && s != (Shape{From: s.From}) {
		return errors.New("network.from gives the whole network, so leave out hidden, activation, output and temperature; edits can change them")
	}
	if s.Hidden != nil {
		if len(*s.Hidden) > nn.MaxHidden {
			return fmt.Errorf("network.hidden must list at most %d layers; got %d", nn.MaxHidden, len(*s.Hidden))
		}
		for i, width := range *s.Hidden {
			if err := check.Range(fmt.Sprintf("network.hidden[%d]", i), &width, 1, nn.MaxNodes); err != nil {
				return err
			}
		}
	}
	if s.Activation != nil && *s.Activation == nn.Softmax {
		return errors.New("network.activation cannot be softmax, which is for network.output only")
	}
	if s.Temperature != nil {
		if err := nn.ValidateTemperature(*s.Temperature); err != nil {
			return fmt.Errorf("network.temperature %w", err)
		}
	}
	return cmp.Or(check.Valid("network.activation", s.Activation), check.Valid("network.output", s.Output))
}

// Resolve checks s and fills in the defaults of a plain network for p. It leaves
// a shape that has From as it is.
func (s *Shape) Resolve(p *problem.Problem) error {
	c := Config{Network: *s}
	if err := s.Validate(); err != nil || s.From != nil {
		return err
	}
	if err := c.resolveShape(p, classifyTargets(p)); err != nil {
		return err
	}
	*s = c.Network
	return nil
}

// Build returns a random network of a resolved shape, for p's targets and so many inputs.
func (s Shape) Build(rng *rand.Rand, p *problem.Problem, inputs int) nn.Stack {
	var temperature float32
	if s.Temperature != nil {
		temperature = *s.Temperature
	}
	var stack nn.Stack
	for _, width := range *s.Hidden {
		f := nn.NewFunction(*s.Activation, temperature)
		stack = append(stack, nn.NewLayer(rng, inputs, width, f, hiddenSpread(p, inputs)))
		inputs = width
	}
	f := nn.NewFunction(*s.Output, temperature)
	return append(stack, nn.NewLayer(rng, inputs, p.OutputWidth(), f, outputSpread(p, inputs, len(stack))))
}
