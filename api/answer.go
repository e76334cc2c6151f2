package api

import (
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/service"
)

// An Answer is a network's predictions. It documents what writeJSONAnswer
// appends by hand, since reflection would take longer than the network does.
type Answer struct {
	// For inputs: the outputs of each.
	Outputs [][]float64 `json:"outputs,omitempty"`
	// For rows: a class, a number or, with several targets, an object from name to number.
	Predictions []any `json:"predictions,omitempty"`
	// For rows with classes: the probability of each.
	Probabilities []map[string]float64 `json:"probabilities,omitempty"`
	// For a modular network: how much each expert counts for.
	Gates [][]float64 `json:"gates,omitempty"`
	// What was skipped or assumed in reading the rows, such as a category that training did not have.
	Warnings []string `json:"warnings,omitempty"`
}

func writeJSONAnswer(c *gin.Context, a *service.Answer) {
	c.Header("Content-Type", mediaTypes["json"])
	out := rowWriter{w: c.Writer, rows: a.Rows, buffer: make([]byte, 0, 256)}
	list := func(opening string, item func(b []byte, i int) []byte) {
		out.buffer = append(out.buffer, opening...)
		out.write(",", item)
	}
	bits, classes := precision(a.Model.Outputs), a.Model.Classes()
	switch {
	case a.Raw:
		list(`{"outputs":[`, func(b []byte, i int) []byte { return append(appendNumbers(append(b, '['), a.Row(i), bits), ']') })
	case classes != nil:
		labels := quoteAll(classes, quoteJSON)
		list(`{"predictions":[`, func(b []byte, i int) []byte { return append(b, labels[likeliest(a.Row(i))]...) })
		list(`],"probabilities":[`, func(b []byte, i int) []byte { return appendObject(b, labels, a.Row(i), bits) })
	case len(a.Model.Outputs) == 1:
		list(`{"predictions":[`, func(b []byte, i int) []byte { return appendNumber(b, a.Values[i], bits) })
	default:
		names := quoteAll(targetNames(a.Model.Outputs), quoteJSON)
		list(`{"predictions":[`, func(b []byte, i int) []byte { return appendObject(b, names, a.Row(i), bits) })
	}
	if a.Model.Network.Gate != nil {
		list(`],"gates":[`, func(b []byte, i int) []byte { return append(appendNumbers(append(b, '['), a.Gate(i), 32), ']') })
	}
	if len(a.Warnings) > 0 {
		out.buffer = append(append(out.buffer, `],"warnings":[`...), strings.Join(quoteAll(a.Warnings, quoteJSON), ",")...)
	}
	out.end("]}\n")
}

// A rowWriter writes an answer of any size through a small buffer.
type rowWriter struct {
	w      io.Writer
	rows   int
	buffer []byte
	err    error // once set, the client has gone
}

// write writes what row appends for each row, with separator in between.
func (w *rowWriter) write(separator string, row func(b []byte, i int) []byte) {
	for i := 0; i < w.rows && w.err == nil; i++ {
		if i > 0 {
			w.buffer = append(w.buffer, separator...)
		}
		if w.buffer = row(w.buffer, i); len(w.buffer) >= writeChunk*7/8 {
			w.end("")
		}
	}
}

// end sends what is buffered, and then tail.
func (w *rowWriter) end(tail string) {
	_, w.err = w.w.Write(append(w.buffer, tail...))
	w.buffer = w.buffer[:0]
}

// precision returns the bits that it takes to print outputs in full: those of
// float32, unless a target lies far from 0 for its spread.
func precision(outputs []dataset.Output) int {
	if slices.ContainsFunc(outputs, func(o dataset.Output) bool { return math.Abs(o.Mean) > 64*float64(o.Deviation) }) {
		return 64
	}
	return 32
}

func likeliest(probabilities []float64) int {
	return slices.Index(probabilities, slices.Max(probabilities))
}

func targetNames(outputs []dataset.Output) (names []string) {
	for _, output := range outputs {
		names = append(names, output.Name)
	}
	return names
}

func quoteAll(texts []string, quote func(string) string) []string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return quoted
}

func quoteJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}

func appendObject(b []byte, quotedKeys []string, values []float64, bits int) []byte {
	before := byte('{')
	for i, key := range quotedKeys {
		b = append(append(append(b, before), key...), ':')
		b, before = appendNumber(b, values[i], bits), ','
	}
	return append(b, '}')
}

func appendNumbers[T float32 | float64](b []byte, values []T, bits int) []byte {
	for i, value := range values {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendNumber(b, float64(value), bits)
	}
	return b
}

// appendNumber appends the shortest text that reads back as the finite value.
func appendNumber(b []byte, value float64, bits int) []byte {
	if size := math.Abs(value); size != 0 && (size < 1e-4 || size >= 1e21) {
		return strconv.AppendFloat(b, value, 'e', -1, bits)
	}
	return strconv.AppendFloat(b, value, 'f', -1, bits)
}
