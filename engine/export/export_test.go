package export

import (
	"bytes"
	"cmp"
	"fmt"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

func TestCGivesTheModelsAnswers(t *testing.T) {
	all := subjects()
	agree(t, all, newBench(t, "gcc").runC(all, Float32), 1e-4, 0.01)
}

func TestGoGivesTheModelsAnswers(t *testing.T) {
	all := subjects()
	agree(t, all, newBench(t, "go").runGo(all), 1e-4, 0.01)
}

func (b bench) runGo(all []subject) [][]float64 {
	t := b.T
	var imports, calls strings.Builder
	for i, s := range all {
		source := exported(t, s.Model, Options{Format: Go, Prefix: fmt.Sprint("m", i)})
		if tidy, err := format.Source(source); err != nil || !bytes.Equal(tidy, source) {
			t.Errorf("model %d is not as gofmt would write it (%v)", i, err)
		}
		b.write(fmt.Sprintf("m%d/network.go", i), source)
		b.writeRows(i, s)
		fmt.Fprintf(&imports, "import \"check/m%d\"\n", i)
		answer := fmt.Sprintf("m%d.Predict", i)
		if s.Window().Rows > 0 {
			answer = fmt.Sprintf("new(m%d.State).Push", i)
		}
		fmt.Fprintf(&calls, "run(\"%[1]d.in\", %[2]s, m%[1]d.Inputs, m%[1]d.Outputs)\n", i, answer)
	}
	b.write("go.mod", []byte("module check\ngo 1.21\n"))
	b.write("main.go", fmt.Appendf(nil, `package main
import ("encoding/binary"; "fmt"; "os")
%s
func run(path string, predict func(in, out []float32), inputs, outputs int) {
	in, out := make([]float32, inputs), make([]float32, outputs)
	rows, _ := os.Open(path)
	for binary.Read(rows, binary.LittleEndian, in) == nil {
		predict(in, out)
		for _, v := range out { fmt.Print(v, " ") }
	}
	fmt.Println()
}
func main() { %s }
`, &imports, &calls))
	return b.numbers(b.run("go", "run", "-trimpath", "."))
}

func TestONNXRuntimeGivesTheModelsAnswers(t *testing.T) {
	all := subjects()
	agree(t, all, newBench(t).runONNX(all), 1e-4, 0.01)
}

func (b bench) runONNX(all []subject) [][]float64 {
	t, python := b.T, cmp.Or(os.Getenv("NETBREED_TEST_PYTHON"), "python3")
	if err := exec.Command(python, "-c", "import onnx, onnxruntime").Run(); err != nil {
		t.Skipf("%s lacks onnx or onnxruntime; set NETBREED_TEST_PYTHON to a Python that has them", python)
	}
	for i, s := range all {
		b.write(fmt.Sprint(i, ".onnx"), exported(t, s.Model, Options{Format: ONNX}))
		b.writeRows(i, s)
	}
	script, err := filepath.Abs("testdata/run_onnx.py")
	if err != nil {
		t.Fatal(err)
	}
	return b.numbers(b.run(python, script, b.dir, fmt.Sprint(len(all))))
}

func TestBytesIsTheDataThatTheCompilerSees(t *testing.T) {
	b, all := newBench(t, "gcc", "nm"), subjects()
	var source []byte
	for i, s := range all {
		source = append(source, exported(t, s.Model, Options{Format: C, Prefix: fmt.Sprint("m", i)})...)
	}
	b.write("all.c", source)
	b.run("gcc", "-std=c99", "-c", "all.c")
	held := map[string]int{}
	for line := range strings.Lines(b.run("nm", "-P", "-t", "d", "all.o")) {
		if f := strings.Fields(line); len(f) == 4 && f[1] == "r" {
			prefix, _, _ := strings.Cut(f[0], "_")
			size, _ := strconv.Atoi(f[3])
			held[prefix] += size
		}
	}
	if len(held) == 0 {
		t.Skip("this nm does not give the sizes of symbols")
	}
	for i, s := range all {
		if got, want := Bytes(s.Model), held[fmt.Sprint("m", i)]; got != want {
			t.Errorf("model %d: Bytes = %d, but the object file holds %d", i, got, want)
		}
	}
}

func TestSizeFollowsTheLiveWeights(t *testing.T) {
	l := nn.NewLayer(nil, 100, 50, nn.Function{Activation: nn.Tanh}, 0)
	m := &model.Model{Network: nn.Plain(l)}
	for _, c := range []struct{ live, want int }{{100, 100*5 + 50*5}, {5000, 5000*4 + 50*4}} {
		for i := range c.live {
			l.Weights[i] = 1
		}
		if got := Bytes(m); got != c.want {
			t.Errorf("%d live weights take %d bytes, want %d", c.live, got, c.want)
		}
	}
}

func TestEveryFormatNamesTheColumnsAndClasses(t *testing.T) {
	m, _ := modeltest.Random(4)
	for _, f := range []Format{C, Go, ONNX, Dot, SVG} {
		file := string(exported(t, m, Options{Format: f}))
		for _, want := range []string{"2nd temp", "green", `two\nlines`, "days since 2020-01-01"} {
			if !strings.Contains(file, want) {
				t.Errorf("%s does not mention %q", f, want)
			}
		}
	}
}

func TestWriteRefuses(t *testing.T) {
	m, _ := modeltest.Random(1)
	custom := &model.Model{Network: nn.Plain(nn.NewLayer(nil, 1, 1, nn.Function{Custom: new(nn.Custom)}, 0))}
	newFunction, newFeature, newSummary := passing("gelu", dataset.Output{}), passing(nn.Linear, dataset.Output{}), passing(nn.Linear, dataset.Output{})
	newFeature.Inputs[0].Features[0].Kind, newSummary.Inputs[0].Window.Summary = "spline", "median"
	for _, c := range []struct {
		model   *model.Model
		options Options
		want    string
	}{
		{m, Options{Format: "pdf"}, "format must be"},
		{m, Options{Format: C, Precision: "int4"}, "precision must be"},
		{m, Options{Format: ONNX, Precision: Int8}, "is for format=c"},
		{m, Options{Format: C, Prefix: "a(){}"}, "prefix must be"},
		{m, Options{Format: C, Prefix: "a\n"}, "prefix must be"},
		{m, Options{Format: Go, Prefix: "func"}, "keyword"},
		{custom, Options{Format: C}, "custom"},
		{newFunction, Options{Format: C}, `"gelu"`},
		{newFeature, Options{Format: ONNX}, `"spline"`},
		{newSummary, Options{Format: Go}, `"median"`},
		{m, Options{Format: Go, Precision: Integer}, "is for format=c"},
	} {
		var out bytes.Buffer
		if err := Write(&out, c.model, c.options); err == nil || !strings.Contains(err.Error(), c.want) || out.Len() > 0 {
			t.Errorf("%+v: error %v after %d bytes, want %q and none", c.options, err, out.Len(), c.want)
		}
	}
}
