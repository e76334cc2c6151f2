package nn

import (
	"encoding/binary"
	"errors"
	"slices"
)

// The binary form is little-endian: a header, each expert's depth, then each
// layer in the order of [Network.Layers] as its header and its arrays.
type (
	networkHeader struct {
		Format, Experts uint8
		Gated           bool
	}
	layerHeader struct {
		Inputs, Nodes    uint32
		Masked, Switched bool
	}
)

// activations gives each activation its code in the binary form. Append only.
var activations = [...]Activation{Sigmoid, Tanh, ReLU, SiLU, Linear, Step, Softmax}

var errDamaged = errors.New("the stored network is damaged")

// MarshalBinary returns a compact form of n that is quick to write and read.
func (n *Network) MarshalBinary() ([]byte, error) {
	if n.hasCustom() {
		return nil, errCustom
	}
	parts := []any{networkHeader{Format, uint8(len(n.Experts)), n.Gate != nil}}
	for _, expert := range n.Experts {
		parts = append(parts, uint8(len(expert)))
	}
	for l := range n.Layers() {
		codes, temperatures := make([]uint8, l.Nodes()), make([]float32, l.Nodes())
		for node, f := range l.Functions {
			codes[node], temperatures[node] = uint8(slices.Index(activations[:], f.Activation)), f.Temperature
		}
		header := layerHeader{uint32(l.Inputs), uint32(l.Nodes()), l.Mask != nil, l.Active != nil}
		parts = append(parts, header, l.Weights, l.Biases, codes, temperatures, l.Mask, l.Active)
	}
	size := 0
	for _, part := range parts {
		size += binary.Size(part)
	}
	data := make([]byte, 0, size)
	for _, part := range parts {
		var err error
		if data, err = binary.Append(data, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// UnmarshalBinary reads what [Network.MarshalBinary] wrote of a valid network.
func (n *Network) UnmarshalBinary(data []byte) error {
	r := &binaryReader{data: data}
	var header networkHeader
	r.read(&header)
	if err := validateFormat(int(header.Format)); err != nil {
		return err
	}
	var read Network
	for _, depth := range readSlice[uint8](r, uint64(header.Experts)) {
		read.Experts = append(read.Experts, make(Stack, depth))
	}
	if header.Gated {
		read.Gate = new(Layer)
	}
	for l := range read.Layers() {
		*l = r.layer()
	}
	if r.failed || len(r.data) > 0 {
		return errDamaged
	}
	if err := read.Validate(); err != nil {
		return errors.Join(errDamaged, err)
	}
	*n = read
	return nil
}

// A binaryReader consumes data, and remembers whether any read fell short.
type binaryReader struct {
	data   []byte
	failed bool
}

func (r *binaryReader) read(into any) {
	// Decode overruns a []bool unless the input is cut to size.
	size := min(binary.Size(into), len(r.data))
	used, err := binary.Decode(r.data[:size], binary.LittleEndian, into)
	r.data, r.failed = r.data[used:], r.failed || err != nil
}

func readSlice[T any](r *binaryReader, n uint64) []T {
	r.failed = r.failed || n > uint64(len(r.data))
	if r.failed {
		return nil
	}
	values := make([]T, n)
	r.read(values)
	return values
}

func (r *binaryReader) layer() Layer {
	var header layerHeader
	r.read(&header)
	nodes := uint64(header.Nodes)
	weights := nodes * uint64(header.Inputs)
	l := Layer{Inputs: int(header.Inputs), Weights: readSlice[float32](r, weights), Biases: readSlice[float32](r, nodes)}
	codes := readSlice[uint8](r, nodes)
	for node, temperature := range readSlice[float32](r, nodes) {
		f := Function{Temperature: temperature}
		if int(codes[node]) < len(activations) {
			f.Activation = activations[codes[node]]
		}
		l.Functions = append(l.Functions, f)
	}
	if header.Masked {
		l.Mask = readSlice[bool](r, weights)
	}
	if header.Switched {
		l.Active = readSlice[bool](r, nodes)
	}
	return l
}
