package export

import (
	"encoding/binary"
	"fmt"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer. Field numbers are those of onnx.proto.
type message []byte

func (m message) number(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) nested(field protowire.Number, body message) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), body)
}

func (m message) text(field protowire.Number, s string) message { return m.nested(field, message(s)) }

// ONNX's codes for the types of tensor.
const (
	onnxFloat = 1
	onnxInt64 = 7
	onnxBool  = 9
)

// An attribute is a whole-number setting of an operator.
type attribute struct {
	name  string
	value int
}

// A graph is a GraphProto in the making. Its methods return the name of the value that they add.
type graph struct {
	body   message
	values int
}

func (g *graph) name(kind string) string {
	g.values++
	return fmt.Sprint(kind, "_", g.values)
}

func (g *graph) op(operator string, inputs ...string) string {
	return g.opWith(operator, attribute{}, inputs...)
}

func (g *graph) opWith(operator string, a attribute, inputs ...string) string {
	return g.node(g.name(operator), operator, a, inputs...)
}

func (g *graph) node(output, operator string, a attribute, inputs ...string) string {
	const intAttribute = 2
	var node message
	for _, input := range inputs {
		node = node.text(1, input)
	}
	node = node.text(2, output).text(3, output).text(4, operator)
	if a.name != "" {
		node = node.nested(5, message{}.text(1, a.name).number(3, a.value).number(20, intAttribute))
	}
	g.body = g.body.nested(1, node)
	return output
}

func (g *graph) tensor(kind string, dataType int, raw message, dims ...int) string {
	var tensor message
	for _, dim := range dims {
		tensor = tensor.number(1, dim)
	}
	name := g.name(kind)
	g.body = g.body.nested(5, tensor.number(2, dataType).text(8, name).nested(9, raw))
	return name
}

// floats adds a constant of the given shape: with no dims, a scalar.
func (g *graph) floats(kind string, values []float32, dims ...int) string {
	raw := make(message, 0, 4*len(values))
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint32(raw, math.Float32bits(v))
	}
	return g.tensor(kind, onnxFloat, raw, dims...)
}

func (g *graph) scalar(v float32) string { return g.floats("constant", []float32{v}) }

func (g *graph) vector(kind string, values []float32) string {
	return g.floats(kind, values, len(values))
}

func (g *graph) indices(values ...int) string {
	var raw message
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint64(raw, uint64(v))
	}
	return g.tensor("indices", onnxInt64, raw, len(values))
}

// columns picks columns of a matrix.
func (g *graph) columns(matrix string, picks ...int) string {
	return g.opWith("Gather", attribute{"axis", 1}, matrix, g.indices(picks...))
}

func (g *graph) clip(x string, low, high float32) string {
	return g.op("Clip", x, g.scalar(low), g.scalar(high))
}

// indicator turns booleans into ones and zeros.
func (g *graph) indicator(x string) string { return g.opWith("Cast", attribute{"to", onnxFloat}, x) }

// matrixInfo is the ValueInfoProto of floats shaped [rows, columns].
func matrixInfo(name string, columns int) message {
	shape := message{}.nested(1, message{}.text(2, "rows")).nested(1, message{}.number(1, columns))
	return message{}.text(1, name).nested(2, message{}.nested(1, message{}.number(1, onnxFloat).nested(2, shape)))
}
