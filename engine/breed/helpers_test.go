package breed_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/breed"
	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func machine(slots int) *compute.Machine { return compute.New(kernel.Best(), slots) }

// config reads the sections of a spec.
func config(spec string) breed.Config {
	var c breed.Config
	must(0, json.Unmarshal([]byte("{"+spec+"}"), &c))
	return c
}

func xor() *problem.Problem {
	patterns, _ := dataset.Gate("xor")
	return problem.FromPatterns(patterns)
}

func abs() *problem.Problem {
	var inputs, targets [][]float32
	for j := range 60 {
		x := -1 + float32(2*j+1)/60
		inputs, targets = append(inputs, []float32{x}), append(targets, []float32{max(x, -x)})
	}
	return problem.FromPatterns(must(dataset.NewPatterns(inputs, targets)))
}

func penguins() *problem.Problem {
	return must(problem.FromTable(dataset.Penguins(), &problem.Options{Target: problem.Names{"species"}}, 1))
}

// table returns rows of four random numbers a to d, and the target y that rule gives them.
func table(rows int, rule func(rng *rand.Rand, a, b float64) any) *dataset.Table {
	rng, csv := random.New(7), &strings.Builder{}
	csv.WriteString("a,b,c,d,y\n")
	for range rows {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		fmt.Fprintf(csv, "%.4f,%.4f,%.4f,%.4f,%v\n", a, b, rng.NormFloat64(), rng.ExpFloat64(), rule(rng, a, b))
	}
	return must(dataset.Read(strings.NewReader(csv.String()), dataset.ReadOptions{}))
}

func learnY(t *dataset.Table) *problem.Problem {
	return must(problem.FromTable(t, &problem.Options{Target: problem.Names{"y"}}, 1))
}

// A history is all that a run reported.
type history struct {
	Stats       []job.Stat
	Generations [][]job.Member
	Outcome     *job.Outcome
	run         breed.Run
}

// follow completes a run. With restarts, each step is taken by a new run from the last checkpoint.
func follow(t *testing.T, slots int, p *problem.Problem, c breed.Config, restarts bool) (h history) {
	t.Helper()
	h.run = must(breed.New(machine(slots), p, c))
	for done := false; !done; {
		report, err := h.run.Step(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if h.Stats, done = append(h.Stats, report.Stats...), report.Done; report.Members != nil {
			h.Generations = append(h.Generations, report.Members)
		}
		if restarts {
			checkpoint := must(h.run.Checkpoint())
			h.run = must(breed.New(machine(slots), p, c))
			must(0, h.run.Restore(checkpoint))
		}
	}
	h.Outcome = must(h.run.Outcome(t.Context()))
	return h
}

func complete(t *testing.T, p *problem.Problem, spec string) history {
	t.Helper()
	return follow(t, 2, p, config(spec), false)
}

func (h history) String() string { return string(must(json.Marshal(h))) }
