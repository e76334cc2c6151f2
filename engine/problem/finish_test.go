package problem_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/tabletest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

func TestARefitIsFinishedByTheErrorsOfTheNetworkBeforeIt(t *testing.T) {
	machine := compute.New(kernel.Best(), 1)
	for metric, rule := range map[string]func(*rand.Rand, []float64) any{
		"f1":   func(rng *rand.Rand, x []float64) any { return x[0]+rng.NormFloat64() > 1 },
		"rmse": func(rng *rand.Rand, x []float64) any { return math.Exp(x[0] + rng.NormFloat64()) },
	} {
		table := tabletest.Numbers(400, 2, rule)
		o, output := problem.Options{Target: problem.Names{table.Columns[2].Name}, Metric: metric}, nn.Softmax
		if metric == "rmse" {
			o.Log, output = new([]string(o.Target)), nn.Linear
		}
		p := tabletest.Must(problem.FromTable(table, &o, 1))
		network := func(seed uint64) *model.Model {
			inputs := p.Fit(dataset.Robust, p.Train)
			l := nn.NewLayer(random.New(seed), dataset.Width(inputs), p.OutputWidth(), nn.Function{Activation: output, Temperature: 1}, 1)
			return &model.Model{Network: nn.Plain(l), Inputs: inputs, Outputs: p.Outputs}
		}
		settled := func(m, before *model.Model) []any {
			m = tabletest.Must(p.FinishRefit(t.Context(), machine, m, problem.Holdout{Model: before, Learnt: p.Train, Held: p.Validation}))
			return []any{m.Outputs, m.Calibration}
		}
		before, refit := network(1), network(2)
		if got := settled(refit, before); !reflect.DeepEqual(got, settled(before, before)) || reflect.DeepEqual(got[0], settled(refit, refit)[0]) {
			t.Errorf("%s: got %+v", metric, got)
		}
	}
}
