package distil_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/export"
	"github.com/netbreed/netbreed/engine/internal/genome"
	"github.com/netbreed/netbreed/engine/internal/search/distil"
	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/metric"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
	"github.com/netbreed/netbreed/engine/train"
)

// fixture returns a distiller for a wave in x0 and a step for each level of x1, a student, and fresh rows.
func fixture(caps genome.Caps) (*distil.Distiller, *model.Model, *problem.Sample) {
	p := tabletest.Problem(tabletest.Table(3000, func(rng *rand.Rand) []any {
		x, level := rng.Float64(), rng.IntN(3)
		return []any{x, fmt.Sprint("k", level), rng.Float64(), rng.Float64(), math.Sin(12*x) + float64(level)}
	}))
	rng, rows := random.New(1), p.Sample(p.Train)
	inputs := rows.Fit(dataset.Robust, func(int) dataset.Learning { return dataset.Learning{Curves: 2, Knots: 32, Width: 2} })
	width := dataset.Width(inputs)
	network := nn.Plain(nn.NewLayer(rng, width, 16, nn.Function{Activation: nn.SiLU}, nn.Spread(width)), nn.NewLayer(rng, 16, 1, nn.Function{Activation: nn.Linear}, 0.1))
	d := &distil.Distiller{Machine: compute.New(kernel.Best(), 2), Rng: rng, Rows: rows, Caps: caps, Settings: func(int) train.Settings { return train.Settings{LearningRate: 1} }}
	return d, &model.Model{Network: network, Inputs: inputs, Outputs: p.Outputs}, p.Sample(p.Test)
}

func TestPruningKeepsWhatWasLearnt(t *testing.T) {
	d, initial, test := fixture(genome.Caps{})
	students := tabletest.Must(d.Prune(t.Context(), initial, true, 2, 0.1))
	if len(students) != 3 || students[2].Parameters() > initial.Parameters()/6 {
		t.Fatalf("%d students, the last of %d parameters", len(students), students[len(students)-1].Parameters())
	}
	for _, m := range students {
		if err := metric.Brier.Error(test.Against(test.Predict(d.Machine.Kernels, m))); !(err < 0.01) {
			t.Errorf("%d parameters have an error of %g", m.Parameters(), err)
		}
	}
}

func TestOnlyStudentsWithinTheCapsComeBack(t *testing.T) {
	for _, caps := range []genome.Caps{{Parameters: 30}, {Bytes: 300}} {
		d, initial, _ := fixture(caps)
		students := tabletest.Must(d.Prune(t.Context(), initial, true, 0, 0.02))
		if len(students) != 1 || caps.Parameters > 0 && students[0].Parameters() > 30 || caps.Bytes > 0 && export.Bytes(students[0]) > 300 {
			t.Errorf("%+v: %d students", caps, len(students))
		}
	}
}

func TestAnUnknownCategoryGetsAMiddlingAnswer(t *testing.T) {
	d, initial, test := fixture(genome.Caps{})
	m := tabletest.Must(d.Train(t.Context(), initial, 0.05, true))
	answer := func(label string) float32 {
		one := test.Subset([]int32{0})
		one.Table = &dataset.Table{Rows: test.Table.Rows, Columns: slices.Clone(test.Table.Columns)}
		one.Table.Columns[1].Categories = slices.Repeat([]string{label}, 3)
		return one.Predict(d.Machine.Kernels, m)[0]
	}
	if low, unknown, high := answer("k0"), answer("new"), answer("k2"); math.Abs(float64(unknown-(low+high)/2)) > float64(high-low)/4 {
		t.Errorf("%g between %g and %g", unknown, low, high)
	}
}
