// Package modeltest makes awkward tables and models for tests.
package modeltest

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/internal/indices"
)

// Missing is a missing cell.
func Missing() float32 { return float32(math.NaN()) }

// Column returns a column of numbers, or of the categories if there are any.
func Column(name string, rows int, cell func(row int) float32, categories ...string) dataset.Column {
	c := dataset.Column{Name: name, Type: dataset.Number, Categories: categories}
	if len(categories) > 0 {
		c.Type = dataset.Category
	}
	c.Holds = c.Type
	for row := range rows {
		c.Values = append(c.Values, cell(row))
		if math.IsNaN(float64(c.Values[row])) {
			c.Missing++
		}
	}
	return c
}

// Dates returns a column of days since the start of 2020.
func Dates(name string, rows int, cell func(row int) float32) dataset.Column {
	c := Column(name, rows, cell)
	c.Type, c.Holds, c.Origin = dataset.Date, dataset.Date, time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	return c
}

// Table returns a table of the columns.
func Table(columns ...dataset.Column) *dataset.Table {
	return &dataset.Table{Columns: columns, Rows: len(columns[0].Values)}
}

// Rows returns the rows from 0 to n-1.
func Rows(n int) []int32 { return indices.UpTo(int32(n)) }

// Labels returns text that would break out of a comment, a string or a tag.
func Labels() []string {
	return []string{`say "hi"`, `back\`, "two\nlines", "*/ int x; /*", "??/", `</text><script>&lt;`, "\u202eé\x00", `\N %s {{.}}`}
}

// Random returns a model, and raw rows for it with missing cells and unknown
// categories. Seeds in turn give every encoding, every node function, patterns
// and tables, classes and numbers, and plain, pruned and modular networks.
func Random(seed uint64) (*model.Model, [][]float32) {
	const rows = 100
	rng := rand.New(rand.NewPCG(seed, 1))
	t := awkwardTable(rng, 2*rows)
	var columns []*dataset.Column
	for i := range t.Columns {
		columns = append(columns, &t.Columns[i])
	}
	m, inputs, outputs := new(model.Model), 3, 2
	if seed%7 > 0 {
		encodings := []dataset.Encoding{dataset.Standard, dataset.Robust, dataset.Rank, dataset.Bins4, dataset.Bins16, dataset.Bins64}
		m.Inputs = dataset.Fit(columns, encodings[seed%7-1], Rows(rows))
		if seed%4 == 1 {
			m.Inputs = Learned(rng, columns, encodings[seed%7-1], Rows(rows))
		}
		m.Outputs = []dataset.Output{{Name: "price */", Mean: 900, Deviation: 25}, {Name: "<b>", Mean: -3, Deviation: 0.1}}
		if seed%2 == 0 {
			m.Outputs = []dataset.Output{{Name: `kind\`, Classes: Labels()}}
		}
		inputs, outputs = dataset.Width(m.Inputs), dataset.OutputWidth(m.Outputs)
	}
	m.Network = network(rng, seed, inputs, outputs, len(m.Classes()) > 0)

	raw := make([][]float32, rows)
	for i := range raw {
		for j := range m.RawInputs() {
			v := float32(rng.NormFloat64())
			if m.Tabular() {
				v = t.Columns[j].Values[rows+i]
				if rng.IntN(10) == 0 {
					v = []float32{Missing(), -1}[rng.IntN(2)]
				}
			}
			raw[i] = append(raw[i], v)
		}
	}
	return m, raw
}

// Learned returns inputs with curves and embeddings of random sizes and levels.
func Learned(rng *rand.Rand, columns []*dataset.Column, e dataset.Encoding, rows []int32) []dataset.Input {
	inputs := dataset.FitLearned(columns, e, rows, func(int) dataset.Learning {
		return dataset.Learning{Curves: rng.IntN(7), Knots: 2 + rng.IntN(12), OneHot: rng.IntN(4), Width: 1 + rng.IntN(6), MostLevels: 6}
	})
	for _, in := range inputs {
		for _, f := range in.Features {
			for level := range f.Parameters() {
				f.Levels[level] = 2*rng.Float32() - 1
			}
		}
	}
	return inputs
}

func awkwardTable(rng *rand.Rand, rows int) *dataset.Table {
	gappy := func(v float64) float32 {
		if rng.IntN(8) == 0 {
			return Missing()
		}
		return float32(v)
	}
	return Table(
		Column("2nd temp", rows, func(int) float32 { return float32(20 + 5*rng.NormFloat64()) }),
		Column("int", rows, func(int) float32 { return gappy(float64(rng.IntN(5))) }),
		Column("a-b", rows, func(int) float32 { return gappy(1e6 * rng.ExpFloat64()) }),
		Column("a_b", rows, func(int) float32 { return float32(rng.IntN(2)) }),
		Column("x*/y", rows, func(int) float32 { return gappy(float64(rng.IntN(len(Labels())))) }, Labels()...),
		Column("\"</title>\\N&amp;\n??/", rows, func(int) float32 { return float32(rng.IntN(2)) }, "green", "red"),
		Dates(`day\`, rows, func(int) float32 { return gappy(2000 * rng.Float64()) }),
	)
}

func network(rng *rand.Rand, seed uint64, inputs, outputs int, classes bool) *nn.Network {
	activations := []nn.Activation{nn.Sigmoid, nn.Tanh, nn.ReLU, nn.SiLU, nn.Linear, nn.Step}
	layer := func(inputs, nodes int, a nn.Activation) nn.Layer {
		return nn.NewLayer(rng, inputs, nodes, nn.Function{Activation: a}, float32(1.5/math.Sqrt(float64(inputs))))
	}
	n, experts := new(nn.Network), 1
	if seed%3 == 2 {
		experts = 2 + rng.IntN(2)
		n.Gate = new(layer(inputs, experts, nn.Softmax))
	}
	for range experts {
		var stack nn.Stack
		width := inputs
		for range rng.IntN(3) {
			l := layer(width, 1+rng.IntN(12), activations[rng.IntN(len(activations))])
			if rng.IntN(2) == 0 {
				vary(rng, &l, activations)
			}
			stack = append(stack, l)
			width = l.Nodes()
		}
		last := layer(width, outputs, activations[rng.IntN(len(activations))])
		if classes {
			last = layer(width, outputs, []nn.Activation{nn.Softmax, nn.Softmax, nn.Sigmoid}[rng.IntN(3)])
		} else if rng.IntN(4) == 0 {
			vary(rng, &last, activations)
		}
		n.Experts = append(n.Experts, append(stack, last))
	}
	if kept := []float64{1, 0.3, 1, 0.1, 0.6}[seed%5]; kept < 1 {
		for l := range n.Layers() {
			l.Mask = make([]bool, len(l.Weights))
			for i := range l.Mask {
				l.Mask[i] = rng.Float64() < kept
				if !l.Mask[i] {
					l.Weights[i] = 0
				}
			}
		}
	}
	return n
}

// vary gives each node a function of its own, and switches some off.
func vary(rng *rand.Rand, l *nn.Layer, activations []nn.Activation) {
	l.Active = make([]bool, l.Nodes())
	for node := range l.Functions {
		f := nn.Function{Activation: activations[rng.IntN(len(activations))]}
		if f.Activation == nn.Sigmoid {
			f.Temperature = 0.3 + rng.Float32()
		}
		l.Functions[node], l.Active[node] = f, rng.IntN(5) > 0
	}
}
