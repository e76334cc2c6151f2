package model

import (
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

// Trim returns a model with m's outputs but without what cannot affect them:
// hidden nodes that are inactive or cut off on either side, and the features
// and columns that nothing reads. A pattern keeps all its inputs.
func (m *Model) Trim() *Model {
	trimmed := &Model{Network: m.Network.Clone(), Outputs: m.Outputs}
	for _, expert := range trimmed.Network.Experts {
		for i := range len(expert) - 1 {
			detachConstants(&expert[i], &expert[i+1])
		}
		for i := len(expert) - 1; i > 0; i-- {
			expert.KeepNodes(i-1, inputsRead(&expert[i]))
		}
	}
	if m.Tabular() {
		firsts := trimmed.Network.FirstLayers()
		read := inputsRead(firsts...)
		for _, l := range firsts {
			l.KeepInputs(read)
		}
		trimmed.Inputs = keepFeatures(m.Inputs, read)
	}
	return trimmed
}

// detachConstants moves the outputs of l's inactive nodes, and of those that
// read nothing, into the biases above.
func detachConstants(l, above *nn.Layer) {
	var outputs []float32
	for node := range l.Nodes() {
		if l.IsActive(node) && (l.Mask == nil || slices.Contains(l.Mask[node*l.Inputs:][:l.Inputs], true)) {
			continue
		}
		if outputs == nil {
			outputs = outputsAtZero(l)
		}
		if above.Mask == nil {
			above.Mask = slices.Repeat([]bool{true}, len(above.Weights))
		}
		for reader := range above.Nodes() {
			at := reader*above.Inputs + node
			above.Biases[reader] += above.Weights[at] * outputs[node]
			above.Weights[at], above.Mask[at] = 0, false
		}
	}
}

// outputsAtZero uses the portable kernels, so that a model trims alike on every processor.
func outputsAtZero(l *nn.Layer) []float32 {
	kernels := kernel.Available()
	outputs := make([]float32, l.Nodes())
	nn.NewPredictor(kernels[len(kernels)-1], nn.Plain(*l)).Predict(make([]float32, l.Inputs), outputs, nil)
	return outputs
}

// inputsRead lists the inputs that an active node of any of layers reads; the first, if none does.
func inputsRead(layers ...*nn.Layer) []int {
	isRead := make([]bool, layers[0].Inputs)
	for _, l := range layers {
		for node := range l.Nodes() {
			for input := range isRead {
				isRead[input] = isRead[input] || l.IsActive(node) && l.Connected(node, input)
			}
		}
	}
	read := indices.Where(isRead)
	if read == nil {
		return []int{0}
	}
	return read
}

// keepFeatures returns inputs with only the features at the given rising places.
func keepFeatures(inputs []dataset.Input, places []int) []dataset.Input {
	var kept []dataset.Input
	var start int
	for _, in := range inputs {
		features := in.Features
		in.Features = nil
		for ; len(places) > 0 && places[0] < start+len(features); places = places[1:] {
			in.Features = append(in.Features, features[places[0]-start])
		}
		start += len(features)
		if in.Width() > 0 {
			kept = append(kept, in)
		}
	}
	return kept
}
