package modeltest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/model"
)

// Windowed returns a model with a window, and the raw rows of one series for it. They
// have gaps, some longer than the window, a mark for a missing cell, an offset, and a small
// spread on a high level. Odd seeds have learned features and give numbers; even ones give classes.
func Windowed(seed uint64, window, rows int) (*model.Model, [][]float32) {
	const mark, offset = -200, 5e6
	rng := rand.New(rand.NewPCG(seed, 2))
	reading := func(row int, v float64) float32 {
		if rng.IntN(12) == 0 || row%(9*window) > 7*window {
			return Missing()
		}
		return float32(v)
	}
	t := Table(
		Column("swing", rows, func(row int) float32 { return reading(row, 3*math.Sin(float64(row)/4)+rng.NormFloat64()) }),
		Column("mode", rows, func(int) float32 { return float32(rng.IntN(3)) }, "idle", "run", "stop"),
		Column("hPa", rows, func(row int) float32 { return reading(row+window, 1013+math.Sin(float64(row)/50)+rng.NormFloat64()) }),
		Column("odometer", rows, func(row int) float32 { return reading(row, 40*rng.Float64()) }),
	)
	t.Columns[0].Format.Mark, t.Columns[3].Offset = mark, offset
	shared, windows := dataset.Window{Rows: window}, map[string]dataset.Window{}
	var summaries []dataset.Input
	for _, c := range t.Columns {
		for _, w := range c.Windows(shared) {
			if c.Type == dataset.Number && (c.Name == "swing" || rng.IntN(3) > 0) {
				summaries, windows[w.Name()] = append(summaries, dataset.Input{Name: w.Name(), Window: w}), w
			}
		}
	}
	summarised, err := t.Summarise(summaries)
	if err != nil {
		panic(err)
	}
	var columns []*dataset.Column
	for i := range summarised.Columns {
		columns = append(columns, &summarised.Columns[i])
	}
	m := &model.Model{Inputs: dataset.Fit(columns, dataset.Robust, Rows(rows)), Outputs: []dataset.Output{{Name: "state", Classes: Labels()[:4]}}}
	if seed%2 == 1 {
		m.Inputs, m.Outputs = Learned(rng, columns, dataset.Standard, Rows(rows)), []dataset.Output{{Name: "wear", Mean: 9, Deviation: 1}}
	}
	for i := range m.Inputs {
		if m.Inputs[i].Window = shared; i >= len(t.Columns) {
			m.Inputs[i].Window = windows[m.Inputs[i].Name]
		}
	}
	m.Network = network(rng, seed, dataset.Width(m.Inputs), dataset.OutputWidth(m.Outputs), seed%2 == 0)

	raw := slices.Repeat([][]float32{nil}, rows)
	for i := range raw {
		for _, c := range t.Columns {
			raw[i] = append(raw[i], c.Values[i])
		}
		if i%31 == 5 {
			raw[i][0] = mark
		}
	}
	return m, raw
}
