package dataset_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
)

func summariesOf(c *dataset.Column, w dataset.Window) (inputs []dataset.Input) {
	for _, w := range c.Windows(w) {
		inputs = append(inputs, dataset.Input{Name: w.Name(), Type: dataset.Number, Window: w, Features: []dataset.Feature{{Kind: dataset.IsMissing}}})
	}
	return inputs
}

// byDefinition returns the summaries of numbers, in the order of [dataset.Summaries].
func byDefinition(numbers []float64) []float64 {
	if len(numbers) == 0 {
		return slices.Repeat([]float64{math.NaN()}, len(dataset.Summaries()))
	}
	var mean, variance, path float64
	n := float64(len(numbers))
	for _, x := range numbers {
		mean += x / n
	}
	for i, x := range numbers {
		variance += (x - mean) * (x - mean) / n
		path += math.Abs(x - numbers[max(i-1, 0)])
	}
	return []float64{mean, math.Sqrt(variance), slices.Min(numbers), slices.Max(numbers), numbers[len(numbers)-1] - numbers[0], path / max(n-1, 1)}
}

func TestSummariesFollowTheirDefinitionInInterleavedSeries(t *testing.T) {
	const rows = 1500
	rng := rand.New(rand.NewPCG(1, 1))
	device := modeltest.Column("device", rows, func(int) float32 { return []float32{0, 0, 1, modeltest.Missing()}[rng.IntN(4)] }, "a", "b")
	x := modeltest.Column("x", rows, func(row int) float32 {
		if rng.IntN(5) == 0 || row/50 == 7 {
			return modeltest.Missing()
		}
		return float32(1000 + rng.NormFloat64())
	})
	x.Values[100] = 1e30
	for _, size := range []int{2, 3, 30, 1000} {
		got, err := modeltest.Table(device, x).Summarise(summariesOf(&x, dataset.Window{Rows: size, Series: "device"}))
		if err != nil {
			t.Fatal(err)
		}
		past := map[uint32][]float64{}
		for row, v := range x.Values {
			series := math.Float32bits(device.Values[row])
			past[series] = append(past[series], float64(v))
			window := past[series][max(len(past[series])-size, 0):]
			for i, want := range byDefinition(slices.DeleteFunc(slices.Clone(window), math.IsNaN)) {
				c := &got.Columns[2+i]
				if v := float64(c.Values[row]); math.IsNaN(v) != math.IsNaN(want) || math.Abs(v-want) > 1e-6*max(math.Abs(want), 1e-3) {
					t.Fatalf("%s in row %d = %g, want %g", c.Name, row, v, want)
				}
			}
		}
	}
}

func TestAWindowInANetworkIsChecked(t *testing.T) {
	x := modeltest.Column("x", 1, func(int) float32 { return 1 })
	for want, spoil := range map[string]func(in *dataset.Input){
		"rows must be from":     func(in *dataset.Input) { in.Window.Rows = dataset.MaxWindow + 1 },
		"summary must be":       func(in *dataset.Input) { in.Window.Summary = "median" },
		"go together":           func(in *dataset.Input) { in.Window.Column = "" },
		"belong in the window":  func(in *dataset.Input) { in.Offset = 1 },
		"of the other inputs":   func(in *dataset.Input) { in.Window.Rows++ },
		"reads the series":      func(in *dataset.Input) { in.Window.Column = "device" },
		"the type, offset":      func(in *dataset.Input) { in.Window.Offset = 1 },
		"is that of a column; ": func(in *dataset.Input) { in.Name = "x" },
	} {
		inputs := summariesOf(&x, dataset.Window{Rows: 5, Series: "device"})
		spoil(&inputs[1])
		err := inputs[1].Validate()
		if err == nil {
			err = dataset.ValidateWindows(inputs)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}
