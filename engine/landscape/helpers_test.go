package landscape

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/problem"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func machine(slots int) *compute.Machine { return compute.New(kernel.Best(), slots) }

// config returns the landscape that a spec's section describes, through n unless that is nil.
func config(n *nn.Network, section string) Config {
	c := Config{Seed: 1}
	must(0, json.Unmarshal([]byte(section), &c.Landscape))
	if n != nil {
		c.Start = &model.Model{Network: n}
	}
	return c
}

func mapped(t testing.TB, p *problem.Problem, c Config) *Grid {
	t.Helper()
	run, err := New(machine(2), p, c)
	if err != nil {
		t.Fatal(err)
	}
	g := new(Grid)
	must(0, g.UnmarshalBinary(must(job.Complete(t.Context(), run)).Artifact))
	return g
}

func gate(name string) *problem.Problem {
	patterns, _ := dataset.Gate(name)
	return problem.FromPatterns(patterns)
}

// node is one sigmoid node on two inputs.
func node() *nn.Network {
	return nn.Plain(nn.NewLayer(nil, 2, 1, nn.Function{Activation: nn.Sigmoid}, 0))
}

// stack returns random layers of the given widths, the inputs' first.
func stack(rng *rand.Rand, hidden, output nn.Activation, widths ...int) (s nn.Stack) {
	for i, width := range widths[1:] {
		f := nn.Function{Activation: hidden}
		if i == len(widths)-2 {
			f.Activation = output
		}
		s = append(s, nn.NewLayer(rng, widths[i], width, f, float32(math.Sqrt(3/float64(widths[i])))))
	}
	return s
}

// noise returns random patterns that fit n.
func noise(rng *rand.Rand, n *nn.Network, rows int) *problem.Problem {
	values := func(n int) []float32 { return nn.NewLayer(rng, n, 1, nn.Function{}, 1).Weights }
	return problem.FromPatterns(dataset.Patterns{Inputs: n.Inputs(), Outputs: n.Outputs(), X: values(rows * n.Inputs()), Y: values(rows * n.Outputs())})
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-5*math.Abs(want) }
