package fit_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// config reads the sections of a spec.
func config(sections string) fit.Config {
	var c fit.Config
	decoder := json.NewDecoder(strings.NewReader("{" + sections + "}"))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&c)
	return must(c, err)
}

func start(p *problem.Problem, c fit.Config) *fit.Run {
	return must(fit.New(compute.New(kernel.Best(), 1), p, c))
}

func complete(t testing.TB, p *problem.Problem, c fit.Config) *job.Outcome {
	t.Helper()
	outcome, err := job.Complete(t.Context(), start(p, c))
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func xor() *problem.Problem {
	patterns, _ := dataset.Gate("xor")
	return problem.FromPatterns(patterns)
}

// curve returns the problem of fitting f at evenly spread points from -1 to 1.
func curve(points int, f func(x float32) float32) *problem.Problem {
	data := dataset.Patterns{Inputs: 1, Outputs: 1}
	for j := range points {
		x := -1 + float32(2*j+1)/float32(points)
		data.X, data.Y = append(data.X, x), append(data.Y, f(x))
	}
	return problem.FromPatterns(data)
}

func abs(x float32) float32 { return max(x, -x) }

func penguins(target string) *problem.Problem {
	return must(problem.FromTable(dataset.Penguins(), &problem.Options{Target: []string{target}}, 1))
}
