package model

import (
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/nn"
)

// Parameters counts all that was learned: the live weights and biases, and the levels of curves and embeddings.
func (m *Model) Parameters() int { return m.Network.Parameters() + dataset.Parameters(m.Inputs) }

// Structure returns m's size, with the parameters of its input stage counted in.
func (m *Model) Structure() nn.Structure {
	s := m.Network.Structure()
	s.Parameters += dataset.Parameters(m.Inputs)
	return s
}
