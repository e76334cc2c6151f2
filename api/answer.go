package api

import (
	"cmp"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/gin-gonic/gin"
	"github.com/go-json-experiment/json/v1"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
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
	// With interval=: the low and the high end of each.
	Intervals [][]float64 `json:"intervals,omitempty"`
	// With explain=true: the number that contributions add to. For classes, a list with one for each row.
	Base any `json:"base,omitempty"`
	// With explain=true: each column's share in the number, or in the probability of the class predicted.
	Contributions []map[string]float64 `json:"contributions,omitempty"`
	// With keep=: the cells of each column that it names, as text.
	Kept map[string][]string `json:"kept,omitempty"`
	// What was skipped or assumed in reading the rows, and what they hold that training did not.
	Warnings []string `json:"warnings,omitempty"`
}

func writeJSONAnswer(c *gin.Context, a *service.PredictResponse) {
	c.Header("Content-Type", mediaTypes["json"])
	out := rowWriter{w: c.Writer, answer: a, buffer: make([]byte, 0, 256)}
	list := func(opening string, item rowAppender) {
		out.buffer = append(out.buffer, opening...)
		out.write(",", item)
	}
	bits, classes := precision(a.Model.Outputs), a.Model.Classes()
	switch {
	case a.Raw:
		list(`{"outputs":[`, func(b []byte, r row) []byte { return append(appendNumbers(append(b, '['), r.values(), bits), ']') })
	case classes != nil:
		labels := quoteAll(classes, quoteJSON)
		list(`{"predictions":[`, func(b []byte, r row) []byte { return append(b, labels[r.class()]...) })
		list(`],"probabilities":[`, func(b []byte, r row) []byte { return appendObject(b, labels, r.values(), bits) })
	case len(a.Model.Outputs) == 1:
		list(`{"predictions":[`, func(b []byte, r row) []byte { return appendNumber(b, r.values()[0], bits) })
	default:
		names := quoteAll(targetNames(a.Model.Outputs), quoteJSON)
		list(`{"predictions":[`, func(b []byte, r row) []byte { return appendObject(b, names, r.values(), bits) })
	}
	if a.Model.Network.Gate != nil {
		list(`],"gates":[`, func(b []byte, r row) []byte { return append(appendNumbers(append(b, '['), r.gate(), 32), ']') })
	}
	if a.Extras.Interval != nil {
		list(`],"intervals":[`, func(b []byte, r row) []byte { return append(appendNumbers(append(b, '['), r.interval(), bits), ']') })
	}
	if a.Extras.Explain && classes != nil {
		list(`],"base":[`, func(b []byte, r row) []byte { return appendNumber(b, a.Base[r.class()], bits) })
	}
	if a.Extras.Explain {
		opening, names := `],`, quoteAll(columnNames(a.Model, ""), quoteJSON)
		if classes == nil {
			opening += string(appendNumber([]byte(`"base":`), a.Base[0], bits)) + ","
		}
		out.explained = true
		list(opening+`"contributions":[`, func(b []byte, r row) []byte { return appendObject(b, names, r.contributions(), bits) })
	}
	out.buffer = append(out.buffer, ']')
	for i, kept := range a.Kept {
		opening := ","
		if i == 0 {
			opening = `,"kept":{`
		}
		out.strings(opening+quoteJSON(kept.Name)+":", kept.Cells)
	}
	if len(a.Kept) > 0 {
		out.buffer = append(out.buffer, '}')
	}
	if len(a.Warnings) > 0 {
		out.strings(`,"warnings":`, a.Warnings)
	}
	out.end("}\n")
}

// A row is one row of an answer.
type row struct {
	part      *model.Prediction
	at, index int // in the part, and in the answer
}

func (r row) values() []float64        { return r.part.Row(r.at) }
func (r row) gate() []float32          { return r.part.Gate(r.at) }
func (r row) class() int               { return r.part.Class(r.at) }
func (r row) interval() []float64      { return r.part.Interval(r.at) }
func (r row) contributions() []float64 { return r.part.Contribution(r.at) }

type rowAppender func(b []byte, r row) []byte

// A rowWriter writes an answer of any size through a small buffer.
type rowWriter struct {
	w         io.Writer
	answer    *service.PredictResponse
	explained bool // whether rows need their contributions
	buffer    []byte
	err       error // once set, the client has gone
}

// write writes what add appends for each row, with separator in between.
func (w *rowWriter) write(separator string, add rowAppender) {
	index := 0
	for part, err := range w.answer.Parts(w.explained) {
		if w.err = cmp.Or(w.err, err); w.err != nil {
			return
		}
		for at := range part.Rows {
			if index > 0 {
				w.buffer = append(w.buffer, separator...)
			}
			w.buffer = add(w.buffer, row{part, at, index})
			index++
			w.spill()
		}
	}
}

// strings writes a JSON list of texts, after an opening.
func (w *rowWriter) strings(opening string, texts []string) {
	w.buffer = append(append(w.buffer, opening...), '[')
	for i, text := range texts {
		if i > 0 {
			w.buffer = append(w.buffer, ',')
		}
		w.buffer = append(w.buffer, quoteJSON(text)...)
		w.spill()
	}
	w.buffer = append(w.buffer, ']')
}

// spill sends the buffer if it is nearly full.
func (w *rowWriter) spill() {
	if len(w.buffer) >= writeChunk*7/8 {
		w.end("")
	}
}

// end sends what is buffered, and then tail.
func (w *rowWriter) end(tail string) {
	if w.err == nil {
		_, w.err = w.w.Write(append(w.buffer, tail...))
	}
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

func targetNames(outputs []dataset.Output) (names []string) {
	for _, output := range outputs {
		names = append(names, output.Name)
	}
	return names
}

func columnNames(m *model.Model, prefix string) (names []string) {
	for _, column := range m.Sources() {
		names = append(names, prefix+column.Name)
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
