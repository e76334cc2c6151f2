package export

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/compute"
	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/fit"
	"github.com/netbreed/netbreed/engine/job"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/problem"
)

// trained returns a network for t with its raw test rows, and their targets.
func trained(t *testing.T, table *dataset.Table, o problem.Options, shape fit.Shape) (s subject, targets []float32) {
	t.Helper()
	o.Test = new(0.25)
	p, err := problem.FromTable(table, &o, 1)
	if err != nil {
		t.Fatal(err)
	}
	run, err := fit.New(compute.New(kernel.Best(), 1), p, fit.Config{Network: shape, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := job.Complete(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	s = subject{Model: outcome.Model, rows: make([][]float32, len(p.Test))}
	for _, in := range s.Inputs {
		column, _ := table.Column(in.Name)
		for i, row := range p.Test {
			v := column.Values[row]
			if in.Type == dataset.Category && !math.IsNaN(float64(v)) {
				v = float32(slices.Index(in.Categories, column.Categories[int(v)]))
			}
			s.rows[i] = append(s.rows[i], v)
		}
	}
	target, _ := p.Table().Column(o.Target[0])
	for _, row := range p.Test {
		targets = append(targets, target.Values[row])
	}
	return s, targets
}

// testError is the RMSE of single outputs, or else the error rate with one wrong
// row added, so that the ratio of two perfect scores is 1.
func testError(outputs []float64, targets []float32) float64 {
	width, rows := len(outputs)/len(targets), float64(len(targets))
	var squares, wrong float64
	for i, target := range targets {
		row := outputs[i*width:][:width]
		squares += math.Pow(row[0]-float64(target), 2)
		if slices.Index(row, slices.Max(row)) != int(target) {
			wrong++
		}
	}
	if width == 1 {
		return math.Sqrt(squares / rows)
	}
	return (wrong + 1) / rows
}

func smallPenguins(t *testing.T) (subject, []float32) {
	return trained(t, dataset.Penguins(), problem.Options{Target: problem.Names{"species"}}, fit.Shape{Hidden: &[]int{4}})
}

func TestPenguinsFitInTwoKilobytesOnCortexM4(t *testing.T) {
	b := newBench(t, "gcc", "arm-none-eabi-gcc", "arm-none-eabi-size")
	s, targets := smallPenguins(t)
	for _, precision := range []Precision{Float32, Int8} {
		accuracy := 1 - testError(b.runC([]subject{s}, precision)[0], targets) + 1/float64(len(targets))
		b.run("arm-none-eabi-gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-Os", "-mcpu=cortex-m4", "-mthumb", "-c", "0.c")
		text, data, bss := b.size("arm-none-eabi-size", "0.o")
		t.Logf("%s: %d parameters, accuracy %.3f, %d bytes", precision, s.Network.Parameters(), accuracy, text+data+bss)
		if accuracy < 0.97 || text+data+bss > 2000 {
			t.Error("want an accuracy of 0.97 within 2000 bytes")
		}
	}
}

func TestInt8StatesItsLoss(t *testing.T) {
	s, _ := smallPenguins(t)
	for want, sample := range map[string]*dataset.Table{
		"2000 made-up rows": nil, "344 rows of the table": dataset.Penguins(), "the error rate is 0": dataset.Penguins(),
	} {
		if file := exported(t, s.Model, Options{Format: C, Precision: Int8, Sample: sample}); !strings.Contains(string(file), want) {
			t.Errorf("the header lacks %q:\n%.1200s", want, file)
		}
	}
}

func TestInt8KeepsTheErrorOnRealTables(t *testing.T) {
	index := os.Getenv("NETBREED_TEST_TABLES")
	if index == "" {
		t.Skip("set NETBREED_TEST_TABLES to an index.json of tables")
	}
	b := newBench(t, "gcc")
	var tables []struct {
		File, Target string
		Task         problem.Task
	}
	listing, err := os.ReadFile(index)
	if err != nil || json.Unmarshal(listing, &tables) != nil {
		t.Fatalf("%s is not an index of tables (%v)", index, err)
	}
	var logRatios float64
	for _, entry := range tables {
		text, err := os.ReadFile(filepath.Join(filepath.Dir(index), entry.File))
		if err != nil {
			t.Fatal(err)
		}
		table, err := dataset.Read(strings.NewReader(string(text)), dataset.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		s, targets := trained(t, table, problem.Options{Target: problem.Names{entry.Target}, Task: entry.Task}, fit.Shape{})
		exact, coarse := testError(s.predict(t), targets), testError(b.runC([]subject{s}, Int8)[0], targets)
		t.Logf("%-18s float %.4f, int8 %.4f; %d and %d bytes", entry.File, exact, coarse, Bytes(s.Model), compile(describe(s.Model), Int8).bytes())
		logRatios += math.Log(coarse / exact)
	}
	ratio := math.Exp(logRatios / float64(len(tables)))
	if t.Logf("geometric mean of int8 over float: %.4f", ratio); ratio > 1.05 {
		t.Error("want at most 1.05")
	}
}
