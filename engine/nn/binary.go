package nn

import (
	"encoding/binary"
	"errors"
	"math"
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
	// A checkpoint holds thousands of small networks, on which encoding/binary's reflection would take most of the time.
	const aboutHeaders = 64
	data := append(make([]byte, 0, 5*n.Size()+aboutHeaders), Format, uint8(len(n.Experts)))
	data = appendBools(data, n.Gate != nil)
	for _, expert := range n.Experts {
		data = append(data, uint8(len(expert)))
	}
	for l := range n.Layers() {
		data = binary.LittleEndian.AppendUint32(data, uint32(l.Inputs))
		data = binary.LittleEndian.AppendUint32(data, uint32(l.Nodes()))
		data = appendBools(data, l.Mask != nil, l.Active != nil)
		data = AppendFloats(AppendFloats(data, l.Weights...), l.Biases...)
		for _, f := range l.Functions {
			data = append(data, uint8(slices.Index(activations[:], f.Activation)))
		}
		for _, f := range l.Functions {
			data = AppendFloats(data, f.Temperature)
		}
		data = appendBools(appendBools(data, l.Mask...), l.Active...)
	}
	return data, nil
}

// AppendFloats appends values to data as the binary form holds them.
func AppendFloats(data []byte, values ...float32) []byte {
	for _, x := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
	}
	return data
}

func appendBools(data []byte, values ...bool) []byte {
	for _, set := range values {
		if data = append(data, 0); set {
			data[len(data)-1] = 1
		}
	}
	return data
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
