package landscape

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/kernel"
)

const (
	andCurve   = `{"x":{"weights":["b1"],"range":[-10,10]},"fixed":{"w1":1,"w2":1}}`
	andSurface = `{"x":{"weights":["b1"],"range":[-10,10]},"y":{"weights":["w1","w2"],"range":[-10,10]}}`
)

func andError(w1, w2, b1 float64) float64 {
	f := func(z float64) float64 { return 1 / (1 + math.Exp(-z)) }
	return math.Pow(f(b1), 2) + math.Pow(f(w2+b1), 2) + math.Pow(f(w1+b1), 2) + math.Pow(1-f(w1+w2+b1), 2)
}

func TestANDFollowsItsFormula(t *testing.T) {
	for section, want := range map[string]Expression{
		andCurve: {
			Plain:   "(1/(1+e^(-x)))^2 + 2*(1/(1+e^(-(1+x))))^2 + (1-1/(1+e^(-(2+x))))^2",
			Gnuplot: "(1/(1+exp(-x)))**2 + 2*(1/(1+exp(-(1+x))))**2 + (1-1/(1+exp(-(2+x))))**2",
		},
		andSurface: {
			Plain:   "(1/(1+e^(-x)))^2 + 2*(1/(1+e^(-(y+x))))^2 + (1-1/(1+e^(-(2*y+x))))^2",
			Gnuplot: "(1/(1+exp(-x)))**2 + 2*(1/(1+exp(-(y+x))))**2 + (1-1/(1+exp(-(2*y+x))))**2",
		},
	} {
		c := config(node(), section)
		g := mapped(t, gate("and"), c)
		for k, got := range g.Errors {
			x, w := g.X[k%len(g.X)], 1.0
			if !g.Curve() {
				w = g.Y[k/len(g.X)]
			}
			if !near(got, andError(w, w, x)) {
				t.Fatalf("the error at b1 = %g, w = %g is %g, want %g", x, w, got, andError(w, w, x))
			}
		}
		terms := []string{"(1/(1+e^(-b1)))^2", "(1/(1+e^(-(w2+b1))))^2", "(1/(1+e^(-(w1+b1))))^2", "(1-1/(1+e^(-(w1+w2+b1))))^2"}
		if e := g.Expression; e.Plain != want.Plain || e.Gnuplot != want.Gnuplot || !slices.Equal(e.Terms, terms) {
			t.Errorf("got %v, want %v with %q", e, want, terms)
		}
		for _, text := range []string{want.Plain, want.Gnuplot} {
			if typed := mapped(t, nil, Config{Landscape: Options{Expression: &text}}); !slices.Equal(typed.Errors, g.Errors) {
				t.Errorf("%s gives another grid when typed in", text)
			}
		}
	}
}

func TestANDMinimumWhateverTheSeed(t *testing.T) {
	c := config(node(), andCurve)
	for c.Seed = range uint64(30) {
		if m := mapped(t, gate("and"), c).Minimum; fmt.Sprintf("%.7f %.4f", m.Error, m.X) != "0.4086538 -1.9683" {
			t.Errorf("seed %d found %v", c.Seed, m)
		}
	}
}

func TestGoldenErrorsOnEveryKernel(t *testing.T) {
	var golden struct {
		Cases []struct{ W1, W2, B1, TSS float64 } `json:"and_landscape"`
	}
	must(0, json.Unmarshal(must(os.ReadFile("../../testdata/golden.json")), &golden))
	if len(golden.Cases) == 0 {
		t.Fatal("no cases")
	}
	for _, want := range golden.Cases {
		c := config(node(), fmt.Sprintf(`{"x":{"weights":["b1"]},"y":{"weights":["w1"]},"fixed":{"w2":%g}}`, want.W2))
		s := must(c.resolve(gate("and")))
		closed, _ := s.surface(kernel.Best())
		surfaces := map[string]surface{"the closed form": closed}
		for _, k := range kernel.Available() {
			surfaces[k.Name] = s.onKernels(k)
		}
		for name, surface := range surfaces {
			got := make([]float64, 2)
			must(0, surface.grid(t.Context(), 0, []float64{want.B1}, []float64{want.W1, 0}, got))
			if !near(got[0], want.TSS) {
				t.Errorf("%s gives %g for %+v", name, got[0], want)
			}
		}
	}
}
