package dataset_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/random"
)

var everyEncoding = []dataset.Encoding{dataset.Standard, dataset.Robust, dataset.Rank, dataset.Bins4, dataset.Bins16, dataset.Bins64}

func cellsOf(values []float32, categories ...string) dataset.Column {
	return modeltest.Column("x", len(values), func(i int) float32 { return values[i] }, categories...)
}

func fitColumn(c dataset.Column, e dataset.Encoding) []dataset.Input {
	return dataset.Fit([]*dataset.Column{&c}, e, modeltest.Rows(len(c.Values)))
}

func encodeColumn(t rapid.TB, inputs []dataset.Input, c dataset.Column) []float32 {
	t.Helper()
	encoder := dataset.NewEncoder(inputs)
	if err := encoder.Bind(modeltest.Table(c)); err != nil {
		t.Fatal(err)
	}
	x := slices.Repeat([]float32{99}, len(c.Values)*dataset.Width(inputs))
	encoder.Encode(modeltest.Rows(len(c.Values)), x)
	return x
}

func nearly(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }

func TestEncodingsByHand(t *testing.T) {
	gap, root := modeltest.Missing(), func(x float64) float32 { return float32(math.Sqrt(x)) }
	fitted := []float32{40, 0, 10, 20, 30}
	for _, c := range []struct {
		name         string
		encoding     dataset.Encoding
		fitted       []float32
		cells, wants []float32
	}{
		{"standard", dataset.Standard, fitted, []float32{20, 40, gap}, []float32{0, root(2), 0}},
		{"standard, wild cells", dataset.Standard, fitted, []float32{-9999, 1e9}, []float32{-10, 10}},
		{"standard, long tail", dataset.Standard, append(make([]float32, 399), 400), []float32{400, 200.5, 800}, []float32{10, 5, 10}},
		{"robust", dataset.Robust, fitted, []float32{20, 100, 1e30}, []float32{0, 2.4, 3}},
		{"equal quartiles", dataset.Robust, []float32{0, 0, 0, 0, 0, 0, 0, 1, 2}, []float32{8}, []float32{2.4}},
		{"rank", dataset.Rank, fitted, []float32{-5, 20, 25, 99}, []float32{-0.4 * root(12), 0, 0.1 * root(12), 0.4 * root(12)}},
		{"bins", dataset.Bins4, fitted, []float32{20, 100}, []float32{0, .5, .5, -.5, -.5, 2.4, .5, .5, .5, .5}},
		{"gaps", dataset.Standard, []float32{1, gap, 3}, []float32{1, gap}, []float32{-1, 0, 1, 1}},
		{"constant but for gaps", dataset.Rank, []float32{7, gap, 7}, []float32{9, gap}, []float32{0, 1}},
	} {
		got := encodeColumn(t, fitColumn(cellsOf(c.fitted), c.encoding), cellsOf(c.cells))
		if !slices.EqualFunc(got, c.wants, nearly) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.wants)
		}
	}
}

func TestWidthOfPlainColumns(t *testing.T) {
	for _, e := range everyEncoding {
		if n := dataset.Width(fitColumn(cellsOf([]float32{0.1, 0.1, 0.1}), e)); n != 0 {
			t.Errorf("%s: a constant gives %d features", e, n)
		}
		if n := dataset.Width(fitColumn(cellsOf([]float32{2, 5, 5, 2, 5}), e)); n != 1 {
			t.Errorf("%s: two values give %d features", e, n)
		}
	}
}

func TestAnyNumbersEncodeToFiniteValues(t *testing.T) {
	cells := rapid.SliceOfN(rapid.OneOf(rapid.Float32(), rapid.SampledFrom([]float32{
		0, 1e-45, -1e-45, math.MaxFloat32, -math.MaxFloat32, float32(math.Inf(1)), float32(math.Inf(-1)), modeltest.Missing(),
	})), 1, 30)
	rapid.Check(t, func(t *rapid.T) {
		inputs := fitColumn(cellsOf(cells.Draw(t, "fitted")), rapid.SampledFrom(everyEncoding).Draw(t, "encoding"))
		if len(inputs) == 0 {
			return
		}
		if err := inputs[0].Validate(); err != nil {
			t.Fatal(err)
		}
		for _, v := range encodeColumn(t, inputs, cellsOf(cells.Draw(t, "cells"))) {
			if !(math.Abs(float64(v)) <= dataset.ScaledLimit) {
				t.Fatalf("%+v gives %g", inputs, v)
			}
		}
	})
}

func TestRankOfManySkewedValuesHasUnitVariance(t *testing.T) {
	rng := random.New(1)
	// Every other row is far off, which a sample at a fixed stride would miss.
	c := modeltest.Column("x", 1<<16, func(i int) float32 { return float32(rng.ExpFloat64()) - float32(i%2*50) })
	var sum, squares float64
	for _, v := range encodeColumn(t, fitColumn(c, dataset.Rank), c) {
		sum, squares = sum+float64(v)/(1<<16), squares+float64(v*v)/(1<<16)
	}
	if math.Abs(sum) > 0.06 || math.Abs(squares-1) > 0.1 {
		t.Errorf("mean %g, variance %g", sum, squares)
	}
}

func TestCategoriesMatchByName(t *testing.T) {
	gap := modeltest.Missing()
	asked := cellsOf([]float32{0, 1, 2, gap}, "red", "blue", "green")
	for _, c := range []struct{ fitted, want []float32 }{
		{[]float32{1, 2}, []float32{0, 1, 0, 0, 1, 0, 0, 0}},
		{[]float32{1, 2, gap}, []float32{0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}},
	} {
		inputs := fitColumn(cellsOf(c.fitted, "blue", "green", "red"), dataset.Robust)
		if got := encodeColumn(t, inputs, asked); !slices.Equal(got, c.want) {
			t.Errorf("fitted on %v: got %v, want %v", c.fitted, got, c.want)
		}
	}
}

func TestManyCategoriesGetAnEmbedding(t *testing.T) {
	var labels []string
	for i := range 1000 {
		labels = append(labels, fmt.Sprint(i))
	}
	// All but the last occur twice.
	in := fitColumn(modeltest.Column("x", 1999, func(i int) float32 { return float32(i / 2) }, labels...), dataset.Robust)[0]
	if in.Width() != 8 || in.Features[0].Kind != dataset.Embedding || !slices.Equal(in.Categories, labels[:999]) || in.Validate() != nil {
		t.Errorf("%d features for %d categories: %v", in.Width(), len(in.Categories), in.Validate())
	}
}

func TestDatesGetTheCyclesThatTheyShow(t *testing.T) {
	for _, c := range []struct {
		step        float32
		rows, waves int
	}{{1, 5, 0}, {1, 60, 2}, {1, 800, 4}, {7, 200, 2}, {0.25, 20, 2}} {
		inputs := fitColumn(modeltest.Dates("x", c.rows, func(i int) float32 { return float32(i) * c.step }), dataset.Bins16)
		if got := dataset.Width(inputs) - 1; got != c.waves {
			t.Errorf("%d dates %g days apart get %d waves, want %d", c.rows, c.step, got, c.waves)
		}
	}
}

func TestAnotherTablesOriginAndOffsetAreAllowedFor(t *testing.T) {
	count := func(i int) float32 { return float32(i) }
	later := func(i int) float32 { return float32(i - 10) }
	dates, movedDates := modeltest.Dates("x", 60, count), modeltest.Dates("x", 60, later)
	movedDates.Origin = dates.Origin.AddDate(0, 0, 10)
	stamps, movedStamps := modeltest.Column("x", 60, count), modeltest.Column("x", 60, later)
	stamps.Offset, movedStamps.Offset = 1.7e9, 1.7e9+10
	for _, pair := range [][2]dataset.Column{{dates, movedDates}, {stamps, movedStamps}} {
		inputs := fitColumn(pair[0], dataset.Robust)
		if !slices.Equal(encodeColumn(t, inputs, pair[0]), encodeColumn(t, inputs, pair[1])) {
			t.Errorf("the same %ss encode differently", pair[0].Type)
		}
	}
}

func TestBindRefusesTextForANumber(t *testing.T) {
	err := dataset.NewEncoder(fitColumn(cellsOf([]float32{1, 2}), dataset.Robust)).Bind(modeltest.Table(cellsOf([]float32{0}, "a")))
	if err == nil || !strings.Contains(err.Error(), "type=x:number") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkEncodings(b *testing.B) {
	const rows, width = 10_000, 50
	rng, table := random.New(1), &dataset.Table{Rows: rows}
	var columns []*dataset.Column
	for i := range width {
		c := modeltest.Column(fmt.Sprint(i), rows, func(int) float32 { return float32(rng.NormFloat64()) })
		table.Columns, columns = append(table.Columns, c), append(columns, &c)
	}
	all := modeltest.Rows(rows)
	b.Run("fit", func(b *testing.B) {
		for b.Loop() {
			dataset.Fit(columns, dataset.Rank, all)
		}
	})
	for _, e := range everyEncoding[:5] {
		inputs := dataset.Fit(columns, e, all)
		encoder, x := dataset.NewEncoder(inputs), make([]float32, rows*dataset.Width(inputs))
		if err := encoder.Bind(table); err != nil {
			b.Fatal(err)
		}
		b.Run(string(e), func(b *testing.B) {
			for b.Loop() {
				encoder.Encode(all, x)
			}
		})
	}
}
