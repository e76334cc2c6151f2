package prune_test

import (
	"math"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/internal/prune"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

func TestKnotsOnAStraightLineAndIdleCategoriesGoFirst(t *testing.T) {
	const rows = 800
	table := modeltest.Table(
		modeltest.Column("x", rows, func(i int) float32 { return float32(i) / 100 }),
		modeltest.Column("kind", rows, func(i int) float32 { return float32(i % 8) }, modeltest.Labels()...),
	)
	bent := dataset.Feature{Kind: dataset.Curve, Learned: true}
	for knot := range 9 {
		bent.Knots, bent.Levels = append(bent.Knots, float32(knot)), append(bent.Levels, float32(math.Abs(float64(knot-3))))
	}
	l := nn.NewLayer(nil, 2, 1, nn.Function{Activation: nn.Linear}, 0)
	l.SetWeights(0, []float32{1, 1})
	m := &model.Model{Network: nn.Plain(l), Outputs: []dataset.Output{{Name: "y", Deviation: 1}}, Inputs: []dataset.Input{
		{Name: "x", Type: dataset.Number, Features: []dataset.Feature{bent}},
		{Name: "kind", Type: dataset.Category, Categories: modeltest.Labels(), Features: []dataset.Feature{
			{Kind: dataset.Embedding, Levels: []float32{0.01, 0, 3, 0, -0.01, 0, -3, 0}},
		}},
	}}
	pruned, err := prune.Pruner{}.Model(m, table, modeltest.Rows(rows), 8)
	if err != nil || pruned.Validate() != nil || pruned.Parameters() != 8 || m.Parameters() != 20 {
		t.Fatalf("%d parameters of %d: %v", pruned.Parameters(), m.Parameters(), err)
	}
	if curve := pruned.Inputs[0].Features[0]; !slices.Equal(curve.Knots, []float32{0, 3, 8}) || !slices.Equal(curve.Levels, []float32{3, 0, 5}) {
		t.Errorf("the curve is %+v", curve)
	}
	if got := pruned.Inputs[1].Categories; !slices.Equal(got, []string{modeltest.Labels()[2], modeltest.Labels()[6]}) {
		t.Errorf("the categories are %q", got)
	}
}
