package model_test

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
)

// sizer says "large" above a size of 10, and is less sure of that for red things.
const sizer = `{"layers":[{"activation":"softmax","weights":[[0,0,0],[1,0,-1]],"biases":[0,0]}],
"inputs":[{"name":"size","type":"number","fill":10,"features":[{"kind":"linear","center":10,"scale":1}]},
{"name":"colour","type":"category","categories":["green","red"],"features":[{"kind":"equals"},{"kind":"equals","index":1}]}],
"outputs":[{"name":"kind","classes":["small","large"]}]}`

// doubler gives 100 + 2x.
const doubler = `{"layers":[{"activation":"linear","weights":[[1]],"biases":[0]}],
"inputs":[{"name":"x","type":"number","features":[{"kind":"linear","scale":1}]}],
"outputs":[{"name":"y","mean":100,"deviation":2}]}`

func parse(t testing.TB, text string) *model.Model {
	t.Helper()
	m := new(model.Model)
	if err := json.Unmarshal([]byte(text), m); err != nil {
		t.Fatal(err)
	}
	return m
}

func column(name string, values []float32, categories ...string) dataset.Column {
	return modeltest.Column(name, len(values), func(i int) float32 { return values[i] }, categories...)
}

func predictRaw(t *testing.T, m *model.Model, rows [][]float32) *model.Prediction {
	t.Helper()
	p, err := model.NewPredictor(kernel.Best(), m).PredictRaw(t.Context(), rows)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-5*max(math.Abs(b), 1) }

func TestPredictMatchesColumnsAndCategoriesByName(t *testing.T) {
	m := parse(t, sizer)
	predictor := model.NewPredictor(kernel.Best(), m)
	size := column("SIZE", []float32{12, 12, 12, modeltest.Missing()})
	colour := column("colour", []float32{0, 1, 2, 0}, "red", "green", "blue")
	raw := predictRaw(t, m, [][]float32{{12, 1}, {12, 0}, {12, -1}, {modeltest.Missing(), 1}})
	for _, table := range []*dataset.Table{modeltest.Table(size, colour), modeltest.Table(colour, size)} {
		got, err := predictor.Predict(t.Context(), table)
		if err != nil {
			t.Fatal(err)
		}
		for i, net := range []float64{1, 2, 2, -1} {
			if want := 1 / (1 + math.Exp(-net)); !near(got.Row(i)[1], want) || !near(raw.Row(i)[1], want) || (got.Label(i) == "large") != (net > 0) {
				t.Errorf("row %d is %s with %v, or raw %v; want %g", i, got.Label(i), got.Row(i), raw.Row(i), want)
			}
		}
	}
	if _, err := predictor.Predict(t.Context(), modeltest.Table(size)); err == nil || !strings.Contains(err.Error(), `"colour"`) {
		t.Errorf("without a column: %v", err)
	}
}

func TestManyRowsGetTheAnswersOfSingleOnes(t *testing.T) {
	m, rows := modeltest.Random(2)
	rows = slices.Repeat(rows, 13)
	all := predictRaw(t, m, rows)
	for i := 0; i < len(rows); i += 99 {
		one := predictRaw(t, m, rows[i:i+1])
		sameGate := slices.EqualFunc(one.Gate(0), all.Gate(i), func(a, b float32) bool { return near(float64(a), float64(b)) })
		if !slices.EqualFunc(one.Row(0), all.Row(i), near) || !sameGate || len(one.Gates) == 0 {
			t.Fatalf("row %d: %v alone, %v among many", i, one, all.Row(i))
		}
	}
}

func TestPredictRefusesWhatItCannotAnswer(t *testing.T) {
	p := model.NewPredictor(kernel.Best(), parse(t, `{"layers":[{"activation":"linear","weights":[[1e30]],"biases":[0]}]}`))
	if _, err := p.PredictRaw(t.Context(), [][]float32{{1}, {1e30}}); !errors.Is(err, model.ErrOverflow) || !strings.Contains(err.Error(), "row 2") {
		t.Errorf("overflow: %v", err)
	}
	if _, err := p.PredictRaw(t.Context(), [][]float32{{1}, {1, 2}}); err == nil || !strings.Contains(err.Error(), "inputs[1]") {
		t.Errorf("a long row: %v", err)
	}
}

func TestStoredFormsReadBackExactly(t *testing.T) {
	for seed := range uint64(21) {
		m, rows := modeltest.Random(seed)
		text, errJSON := json.Marshal(m)
		data, errBinary := m.MarshalBinary()
		fromBinary := new(model.Model)
		if err := errors.Join(errJSON, errBinary, fromBinary.UnmarshalBinary(data)); err != nil {
			t.Fatal(err)
		}
		for _, read := range []*model.Model{parse(t, string(text)), fromBinary} {
			if again, _ := json.Marshal(read); !slices.Equal(again, text) || !reflect.DeepEqual(predictRaw(t, read, rows), predictRaw(t, m, rows)) {
				t.Fatalf("seed %d changed", seed)
			}
		}
		if new(model.Model).UnmarshalBinary(data[:len(data)/2]) == nil {
			t.Error("half a model was read")
		}
	}
}

func TestImportNamesTheFault(t *testing.T) {
	for _, c := range []struct{ old, with, want string }{
		{`"fill"`, `"full"`, `name "full"`},
		{`{"layers"`, `{"format":2,"novel":1,"layers"`, "newer version"},
		{`"number"`, `"ignored"`, "inputs[0].type"},
		{`"linear"`, `"cubic"`, "inputs[0].features[0].kind"},
		{`"linear"`, `"equals"`, "does not apply to a number"},
		{`"scale":1`, `"scale":0`, "features[0].scale"},
		{`"scale":1`, `"scale":1e99`, "scale"},
		{`"linear","center":10,"scale":1`, `"curve","knots":[1,1],"levels":[0,1]`, "knots must rise"},
		{`"linear","center":10,"scale":1`, `"curve","knots":[1,2],"levels":[0]`, "a level for each"},
		{`"index":1`, `"index":2`, "inputs[1].features[1].index"},
		{`"index":1`, `"index":0`, "already has a feature"},
		{`,{"kind":"equals","index":1}`, ``, "list 2 features"},
		{`"red"`, `"green"`, "inputs[1].categories"},
		{`"colour"`, `"size"`, "inputs[1].name"},
		{`"large"`, `"large","huge"`, "outputs need 3"},
		{`,"classes":["small","large"]`, ``, "outputs[0].deviation"},
		{`{"name":"kind","classes":["small","large"]}`, ``, "go together"},
	} {
		err := json.Unmarshal([]byte(strings.Replace(sizer, c.old, c.with, 1)), new(model.Model))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: got %v, want %q", c.with, err, c.want)
		}
	}
}

func FuzzImportedModelsPredict(f *testing.F) {
	f.Add(sizer)
	f.Add(doubler)
	f.Fuzz(func(t *testing.T, text string) {
		m := new(model.Model)
		if m.UnmarshalJSON([]byte(text)) != nil {
			return
		}
		row := slices.Repeat([]float32{1}, m.RawInputs())
		if _, err := model.NewPredictor(kernel.Best(), m).PredictRaw(t.Context(), [][]float32{row}); err != nil && !errors.Is(err, model.ErrOverflow) {
			t.Fatal(err)
		}
	})
}

func TestTrimKeepsTheAnswers(t *testing.T) {
	var lostColumns, lostParameters int
	for seed := range uint64(140) {
		m, rows := modeltest.Random(seed)
		want, trimmed := predictRaw(t, m, rows), m.Trim()
		text, _ := json.Marshal(trimmed)
		trimmed = parse(t, string(text))
		for j := len(m.Inputs) - 1; j >= 0; j-- {
			if !slices.ContainsFunc(trimmed.Inputs, func(in dataset.Input) bool { return in.Name == m.Inputs[j].Name }) {
				lostColumns++
				for i := range rows {
					rows[i] = slices.Delete(rows[i], j, j+1)
				}
			}
		}
		if !slices.EqualFunc(predictRaw(t, trimmed, rows).Values, want.Values, near) {
			t.Errorf("seed %d: the answers changed", seed)
		}
		if again := trimmed.Trim(); !reflect.DeepEqual(again.Network.Structure(), trimmed.Network.Structure()) {
			t.Errorf("seed %d: a second trim found more", seed)
		}
		lostParameters += m.Network.Parameters() - trimmed.Network.Parameters()
	}
	if lostColumns == 0 || lostParameters <= 0 {
		t.Errorf("only %d columns and %d parameters went", lostColumns, lostParameters)
	}
}

func BenchmarkPredictOneRow(b *testing.B) {
	p := model.NewPredictor(kernel.Best(), parse(b, sizer))
	table := modeltest.Table(column("size", []float32{3}), column("colour", []float32{1}, "green", "red"))
	for b.Loop() {
		if _, err := p.Predict(b.Context(), table); err != nil {
			b.Fatal(err)
		}
	}
}

const clock = `{"layers":[{"activation":"linear","weights":[[1]],"biases":[0]}],"outputs":[{"name":"ticks","deviation":1}],
"inputs":[{"name":"at","type":"number","offset":1700000000,"features":[{"kind":"linear","scale":0.015625}]}]}`

func TestRawRowsMayComeWithOrWithoutTheirOffset(t *testing.T) {
	got, err := model.NewPredictor(kernel.Best(), parse(t, clock)).PredictRaw(t.Context(), [][]float32{{1.7e9 + 384}, {1.7e9 - 384}, {384}})
	if err != nil || !slices.Equal(got.Values, []float64{6, -6, 6}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWideRowsKeepTheirDigits(t *testing.T) {
	got, err := model.NewPredictor(kernel.Best(), parse(t, clock)).PredictRaw64(t.Context(), [][]float64{{1.7e9 + 16}})
	if err != nil || got.Values[0] != 0.25 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestPredictionsWarnOfWhatTrainingNeverHad(t *testing.T) {
	m, gap := parse(t, sizer), modeltest.Missing()
	training := modeltest.Table(column("size", []float32{40, 200, gap}), column("colour", []float32{0, 0, 0}, "red"))
	m.Ranges = model.MeasureRanges(m.Inputs, training, modeltest.Rows(3))
	if got := predictRaw(t, m, [][]float32{{30, 0}, {220, 1}, {gap, -1}}).Warnings; got != nil {
		t.Errorf("ordinary rows: %q", got)
	}
	got := predictRaw(t, m, [][]float32{{50, 0}, {1076, gap}, {-300, 0}}).Warnings
	if len(got) != 2 || !strings.Contains(got[0], `"size" is far outside its training range of 40 to 200 in 2 rows (first in row 2)`) ||
		!strings.Contains(got[1], `"colour" is empty in 1 row (row 2)`) {
		t.Errorf("got %q", got)
	}
}
