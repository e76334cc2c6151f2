package problem_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/problem"
	"github.com/netbreed/netbreed/engine/random"
)

// rhythms has recordings of 80 rows that differ only in how fast they swing.
func (t trial) rhythms(recordings int) *dataset.Table {
	var lines []string
	for r := range recordings {
		phase := t.between(0, 7)
		for i := range 80 {
			swing := math.Sin(phase+float64(i)*[]float64{0.5, 1.5}[r%2]) + 0.05*t.NormFloat64()
			lines = append(lines, line(fmt.Sprint("r", r), 20*i, swing, []string{"slow", "fast"}[r%2]))
		}
	}
	return t.lines("recording,ms,swing,pace", lines)
}

func TestAWindowTellsAFastRhythmFromASlowOne(t *testing.T) {
	onThreeSeeds(t, func(t trial) {
		log := t.rhythms(20)
		t.wantWarning(t.prepare(log, `{"target":"pace"}`, nil), `data.window 30 with data.series "recording"`)

		r := t.fit(t.prepare(log, `{"target":"pace","window":16,"series":"recording"}`, nil), fit.Config{Network: fit.Shape{Hidden: &[]int{8}}})
		if sources := r.Model.Sources(); len(sources) != 1 || sources[0].Name != "swing" || r.options.Group != "recording" {
			t.Errorf("it reads %v, in groups of %q; want swing alone, in recordings", sources, r.options.Group)
		}
		if mentions(r.warnings, "gives the target away") {
			t.Errorf("a summary is taken for a leak: %q", r.warnings)
		}
		if got := *t.evaluate(r, t.rhythms(10)).ErrorRate; got > 0.06 {
			t.Errorf("the error rate on new recordings is %g", got)
		}
		if o := t.prepare(log, `{"target":"pace","window":16}`, nil).options; o.Series != "recording" || o.Group != "recording" {
			t.Errorf("unasked, the series is %q and the group %q; want recording", o.Series, o.Group)
		}

		more := t.prepare(t.rhythms(20), `{}`, &problem.WarmStart{Model: r.Model, Options: *r.options})
		if _, err := more.problem.Adopt(r.Model); err != nil || *more.options.Window != 16 {
			t.Errorf("going on from it: %v", err)
		}
	})
}

func TestNoWindowReachesAcrossTheSplit(t *testing.T) {
	const rows, window = 1200, 40
	rng := random.New(1)
	log := table(t, "at,batch,x,y", rows, func(i int) string { return line(i, fmt.Sprint("b", i/100), rng.Float64(), rng.Float64()) })
	for _, split := range []string{``, `,"split":"blocks"`, `,"group":"batch"`, `,"time":"at"`} {
		p := prepare(t, log, fmt.Sprintf(`{"target":"y","window":%d%s}`, window, split))
		parts := [][]int32{p.Train, p.Validation, p.Test}
		if kept := len(slices.Concat(parts...)); kept < rows*3/4 {
			t.Errorf("%s keeps %d rows", split, kept)
		}
		for own, part := range parts {
			for other, others := range parts {
				reaches := func(row int32) bool {
					return slices.ContainsFunc(others, func(before int32) bool { return before < row && before > row-window })
				}
				if (other > own || other < own && !p.Timed()) && slices.ContainsFunc(part, reaches) {
					t.Errorf("%s: a window of part %d holds a row of part %d", split, own, other)
				}
			}
		}
	}
}

func TestMistakesInAWindowAreNamed(t *testing.T) {
	log := table(t, "device,left,x,kind,y", 200, func(i int) string {
		return line(fmt.Sprint("d", i/50), 200-i, i*37%11, []string{"a", "b"}[i%2], i*7%23)
	})
	for data, want := range map[string]string{
		`"window":0`:                       "from 2 to",
		`"window":4097`:                    "from 2 to 4096",
		`"window":51,"series":"device"`:    "the longest series has 50",
		`"window":5,"series":"devise"`:     "data.series",
		`"window":5,"series":"y"`:          "is the target",
		`"window":5,"time":""`:             "would leak",
		`"window":5,"time":"left"`:         "oldest first",
		`"window":5,"group":"x"`:           "too few windows",
		`"window":5,"ignore":["x","left"]`: "columns of numbers",
	} {
		if _, err := problem.FromTable(log, options(t, `{"target":"y",`+data+`}`), 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want one with %q", data, err, want)
		}
	}
}

func BenchmarkWindow(b *testing.B) {
	const rows = 1_000_000
	rng := random.New(1)
	columns := []dataset.Column{modeltest.Column("y", rows, func(row int) float32 { return float32(row / 5000 % 2) }, "a", "b")}
	for i := range 6 {
		columns = append(columns, modeltest.Column(fmt.Sprint("x", i), rows, func(int) float32 { return float32(rng.NormFloat64()) }))
	}
	for _, window := range []int{10, 200, dataset.MaxWindow} {
		b.Run(fmt.Sprint(window), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				prepare(b, modeltest.Table(columns...), fmt.Sprintf(`{"target":"y","window":%d}`, window))
			}
		})
	}
}
