package problem_test

import (
	"math"
	"slices"
	"testing"

	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/mixture"
	"github.com/netbreed/netbreed/engine/problem"
)

func TestAMistypedTargetIsLeftOutAndNamed(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		homes := table(t, "area,price", 400, func(i int) string {
			area := t.between(40, 200)
			if i == 16 {
				return line(area, 3000*area)
			}
			return line(area, 3*area)
		})
		r := t.train(homes, `{"target":"price"}`)
		t.wantWarning(r, "line 18")
		for i, got := range t.ask(r, "area", "50", "120", "190").Values {
			t.wantWithin("the price", got, []float64{150, 360, 570}[i], 0.03)
		}
		t.wantSilence(t.prepare(homes, `{"target":"price","outliers":"keep","log":[]}`, nil))
	})
}

func TestRealExtremesAreKept(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		for name, row := range map[string]func(i int) string{
			"a heavy tail": func(int) string { return line(t.Float64(), math.Exp(4*t.NormFloat64())) },
			"rare claims":  func(int) string { return line(t.Float64(), float64(t.coin(0.03))*1000*t.ExpFloat64()) },
			"a cap":        func(int) string { return line(t.Float64(), min(t.ExpFloat64(), 1.5)) },
			"a large plan": func(i int) string {
				return line([]string{"basic", "plus", "site"}[i%2+2*(i%100/99)-i%100/99], t.between(5, 9)*float64(1+i%100/99*500))
			},
			"a large home": func(i int) string { area := t.between(40, 200) * float64(1+i/999*300); return line(area, 3*area) },
		} {
			if r := t.prepare(table(t, "x,y", 1000, row), `{"target":"y"}`, nil); mentions(r.warnings, "left out") {
				t.Errorf("%s: %q", name, r.warnings)
			}
		}
	})
}

func TestSmallCostsAreRightInProportion(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		costs := table(t, "a,b,c,cost", 1000, func(int) string {
			a, b, c := t.NormFloat64(), t.NormFloat64(), t.NormFloat64()
			return line(a, b, c, math.Exp(2*(a+b+c)))
		})
		r := t.train(costs, `{"target":"cost"}`)
		t.wantWarning(r, "logarithmic")
		var misses []float64
		for row, got := range t.predict(r, costs).Values {
			if cost := float64(costs.Columns[3].Values[row]); cost < 1 {
				misses = append(misses, math.Abs(got/cost-1))
			}
		}
		if slices.Sort(misses); misses[len(misses)/2] > 0.15 {
			t.Errorf("a typical small cost is missed by %.0f%%", 100*misses[len(misses)/2])
		}
	})
}

func TestNoisyCostsOnALogarithmicScaleAddUp(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		r := t.train(table(t, "a,cost", 4000, func(int) string {
			a := t.between(-3, 3)
			return line(a, math.Exp(a+1.2*t.NormFloat64()))
		}), `{"target":"cost","log":["cost"]}`)
		t.wantWithin("the mean cost", t.ask(r, "a", "1").Values[0], math.Exp(1+1.2*1.2/2), 0.25) // the geometric mean is 51% lower
	})
}

func TestATargetKeepsItsSign(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		for _, sign := range []float64{1, -1} {
			costs := table(t, "x,cost", 400, func(int) string { x := t.NormFloat64(); return line(x, sign*max(100*x+20*t.NormFloat64(), 0)) })
			r := t.fit(t.prepare(costs, `{"target":"cost"}`, nil), fit.Config{Network: fit.Shape{Hidden: &[]int{}}})
			if got := t.ask(r, "x", "-2", "2").Values; got[0] != 0 || got[1]*sign < 50 {
				t.Errorf("with sign %g: %v", sign, got)
			}
		}
	})
}

func TestCountsAreNumbersThatAddUp(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		var total float64
		visits := table(t, "a,b,visits", 2000, func(int) string {
			a := t.NormFloat64()
			count := min(t.poisson(math.Exp(0.7*a-1)), 9)
			total += float64(count)
			return line(a, t.Float64(), count)
		})
		r := t.train(visits, `{"target":"visits"}`)
		if got := t.predict(r, visits).Values; r.options.Task != problem.Regression || slices.Min(got) < 0 {
			t.Fatalf("%s, from %g", r.options.Task, slices.Min(got))
		} else {
			t.wantWithin("the total", sum(got), total, 0.15)
		}
	})
}

func TestWholeNumbersAreClassesOrAmounts(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		codes := t.Perm(1000)[:14]
		falling := func(n int) int { return min(int(t.ExpFloat64()*1.3), n-1) }
		for _, c := range []struct {
			name string
			want problem.Task
			row  func() string
		}{
			{"account codes", problem.Classification, func() string { k := t.IntN(14); return line(float64(k)+t.Float64(), 1.5, 4000+codes[k]) }},
			{"0, 1, 2", problem.Classification, func() string { k := falling(3); return line(float64(k)+t.Float64(), t.Float64(), k) }},
			{"digits", problem.Classification, func() string { k := t.IntN(10); return line(float64(k)+t.Float64(), t.Float64(), k) }},
			{"classes numbered by how common they are", problem.Classification, func() string {
				k := falling(6)
				return line(float64(k%2*3)+t.NormFloat64(), float64(k%3*3)+t.NormFloat64(), k)
			}},
			{"years", problem.Regression, func() string { k := t.IntN(30); return line(float64(k)+t.NormFloat64(), t.Float64(), 1990+k) }},
			{"prices in steps", problem.Regression, func() string { k := t.IntN(14); return line(float64(k)+t.NormFloat64(), t.Float64(), 499+25*k) }},
		} {
			if got := t.prepare(table(t, "a,b,y", 1000, func(int) string { return c.row() }), `{"target":"y"}`, nil).options.Task; got != c.want {
				t.Errorf("%s: %s", c.name, got)
			}
		}
	})
}

func TestSeveralLabelsGetProbabilitiesAndScoresOfTheirOwn(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		labels := table(t, "a,b,late,lost,coin", 600, func(int) string {
			a, b := t.NormFloat64(), t.NormFloat64()
			return line(a, b, t.coin(0.5+9*a), []string{"no", "yes"}[t.coin(0.5+9*(a+b))], t.coin(0.5))
		})
		for _, c := range []fit.Config{{}, {Modular: &mixture.Options{}}} {
			r := t.fit(t.prepare(labels, `{"target":["late","lost","coin"]}`, nil), c)
			got, each := t.predict(r, labels).Values, r.Summary.Test.PerTarget
			if r.options.Task != problem.Multilabel || slices.Min(got) < 0 || slices.Max(got) > 1.000001 || t.ask(r, "a,b", "-1,3").Values[1] < 0.8 {
				t.Errorf("%s from %g to %g", r.options.Task, slices.Min(got), slices.Max(got))
			}
			if *each["late"].AUC < 0.95 || *each["lost"].ErrorRate > 0.12 || *each["coin"].ErrorRate < 0.3 {
				t.Errorf("AUC %g, errors of %g and %g", *each["late"].AUC, *each["lost"].ErrorRate, *each["coin"].ErrorRate)
			}
		}
	})
}
