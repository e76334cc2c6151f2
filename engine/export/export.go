// Package export writes a model as C, Go, ONNX, Graphviz dot or an SVG diagram.
//
// The code formats hold the encoding too. They take one float for each of the
// model's inputs, and give class probabilities or values in the targets' units.
// All of them print one description of the computation.
package export

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"io"
	"regexp"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

// A Format is a kind of file.
type Format string

// The formats.
const (
	C    Format = "c"
	H    Format = "h" // the header for C
	Go   Format = "go"
	ONNX Format = "onnx"
	Dot  Format = "dot"
	SVG  Format = "svg"
)

// ContentType returns the media type of files in f. Their extension is f itself.
func (f Format) ContentType() string {
	switch f {
	case ONNX:
		return "application/octet-stream"
	case Dot:
		return "text/vnd.graphviz; charset=utf-8"
	case SVG:
		return "image/svg+xml"
	}
	return "text/plain; charset=utf-8"
}

// A Precision is how the C export holds weights and computes its layers.
type Precision string

// The precisions.
const (
	Float32 Precision = "float32"
	Int8    Precision = "int8"    // the layers in integers
	Integer Precision = "integer" // everything in integers
)

// Options say what to write.
type Options struct {
	Format Format
	// Prefix names C's function, Prefix_predict, and Go's package. Default "netbreed".
	Prefix string
	// Precision is for C and its header. Default Float32.
	Precision Precision
	// Sample has rows on which to measure what Int8 loses; with the target, in
	// error too. If it is nil or lacks the model's columns, made-up rows serve.
	Sample *dataset.Table
}

var identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]{0,47}$`)

// Validate reports what is wrong with o, if anything.
func (o Options) Validate() error {
	switch {
	case !slices.Contains([]Format{C, H, Go, ONNX, Dot, SVG}, o.Format):
		return fmt.Errorf("format must be json, c, h, go, onnx, dot or svg; got %q", o.Format)
	case !slices.Contains([]Precision{"", "float", Float32, Int8, Integer}, o.Precision):
		return fmt.Errorf("precision must be float32, int8 or integer; got %q", o.Precision)
	case (o.Precision == Int8 || o.Precision == Integer) && o.Format != C && o.Format != H:
		return fmt.Errorf("precision=%s is for format=c and format=h; leave it out", o.Precision)
	case o.Prefix != "" && o.Format != C && o.Format != H && o.Format != Go:
		return errors.New("prefix is for format=c, format=h and format=go; leave it out")
	case o.Prefix != "" && !identifier.MatchString(o.Prefix):
		return fmt.Errorf("prefix must be a letter followed by at most 47 letters, digits or underscores; got %q", o.Prefix)
	case o.Format == Go && token.IsKeyword(o.Prefix):
		return fmt.Errorf("prefix names the package, and %q is a keyword of Go; choose another", o.Prefix)
	}
	return nil
}

// Write writes m to w. If o or m is at fault, it writes nothing.
func Write(w io.Writer, m *model.Model, o Options) error {
	if err := o.Validate(); err != nil {
		return err
	}
	if err := checkKnown(m); err != nil {
		return err
	}
	o.Prefix = cmp.Or(o.Prefix, "netbreed")
	out := bufio.NewWriter(w) // keeps its first error for Flush
	var err error
	switch o.Format {
	case C, H:
		err = writeC(out, m, o)
	case Go:
		err = writeGo(out, m, o)
	case ONNX:
		err = writeONNX(out, m)
	case Dot:
		writeDot(out, m)
	case SVG:
		writeSVG(out, m)
	}
	return cmp.Or(err, out.Flush())
}

// Bytes returns the size of the data in m's float C export, encoding tables included.
func Bytes(m *model.Model) int { return compile(describe(m), Float32).bytes() }
