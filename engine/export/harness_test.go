package export

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/kernel"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

// A subject is a model and raw rows to run it on.
type subject struct {
	*model.Model
	rows [][]float32
	want []float64 // if nil, what the model answers
}

// subjects returns random models, and the corner cases that chance would miss.
func subjects() []subject {
	var all []subject
	for seed := range uint64(42) {
		m, rows := modeltest.Random(seed)
		all = append(all, subject{Model: m, rows: rows})
	}
	linear := nn.Function{Activation: nn.Linear}
	inf, nan := float32(math.Inf(1)), modeltest.Missing()
	for _, f := range []dataset.Feature{
		{Kind: dataset.IsMissing},
		{Kind: dataset.Linear, Center: -3e38, Scale: 2},
		{Kind: dataset.Smooth, Scale: 1e30},
		{Kind: dataset.Wave, Scale: 0.3},
		{Kind: dataset.Curve, Knots: []float32{-1e37, 0, 1e37}, Levels: []float32{-1, 0.5, 2}},
	} {
		l := nn.NewLayer(nil, 1, 1, linear, 0)
		l.Weights[0], l.Biases[0] = 1, 3
		all = append(all, subject{Model: &model.Model{
			Network: nn.Plain(l),
			Inputs:  []dataset.Input{{Name: "x", Type: dataset.Number, Features: []dataset.Feature{f}}},
			Outputs: []dataset.Output{{Name: "y", Deviation: 1}},
		}, rows: [][]float32{{inf}, {-inf}, {3e38}, {-3e38}, {nan}, {0}, {1}}})
	}
	all = append(all, timestamps(), marked(), transformed(), labelled())
	all = append(all, windowed()...)
	empty, wide := nn.NewLayer(nil, 300, 2, linear, 0), nn.NewLayer(nil, 300, 2, linear, 0)
	wide.Weights[299], wide.Weights[300] = 2, -1
	row := slices.Repeat([]float32{1}, 300)
	row[299] = 7
	return append(all, subject{Model: &model.Model{Network: nn.Plain(empty)}, rows: [][]float32{row}}, subject{Model: &model.Model{Network: nn.Plain(wide)}, rows: [][]float32{row}})
}

// windowed returns models with windows of several sizes, and one that has kept no summary.
func windowed() (all []subject) {
	for seed, window := range []int{2, 7, 30, 64} {
		m, rows := modeltest.Windowed(uint64(seed), window, 12*window)
		all = append(all, subject{Model: m, rows: rows})
	}
	m := passing(nn.Linear, dataset.Output{Name: "y", Deviation: 1})
	m.Inputs[0].Window.Rows = 5
	return append(all, subject{m, [][]float32{{1}, {2}}, []float64{1, 2}})
}

// timestamps counts the minutes past an offset, whether or not that was taken off first.
func timestamps() subject {
	const start = 1.7e9
	const offset = start + 30 // which no float32 holds
	l := nn.NewLayer(nil, 1, 1, nn.Function{Activation: nn.Linear}, 0)
	l.Weights[0] = 1
	m := &model.Model{
		Network: nn.Plain(l),
		Inputs:  []dataset.Input{{Name: "at", Type: dataset.Number, Offset: offset, Fill: 60, Features: []dataset.Feature{{Kind: dataset.Linear, Scale: 1.0 / 60}}}},
		Outputs: []dataset.Output{{Name: "minutes", Deviation: 1}},
	}
	return subject{m, [][]float32{{start + 384}, {start - 384}, {384}, {3}, {modeltest.Missing()}}, []float64{5.9, -6.9, 6.4, 0.05, 1}}
}

// marked takes 999 for a missing cell, which is filled with 2.
func marked() subject {
	m := passing(nn.Linear, dataset.Output{Name: "y", Deviation: 1})
	m.Inputs[0].Fill, m.Inputs[0].Format.Mark = 2, 999
	return subject{m, [][]float32{{999}, {0}, {5}}, []float64{2, 0, 5}}
}

// passing returns a model that hands its one input to each of outputs, through a.
func passing(a nn.Activation, outputs ...dataset.Output) *model.Model {
	l := nn.NewLayer(nil, 1, len(outputs), nn.Function{Activation: a}, 0)
	l.Weights = slices.Repeat([]float32{1}, len(outputs))
	x := dataset.Input{Name: "x", Type: dataset.Number, Features: []dataset.Feature{{Kind: dataset.Linear, Scale: 1}}}
	return &model.Model{Network: nn.Plain(l), Inputs: []dataset.Input{x}, Outputs: outputs}
}

// transformed has a target on a logarithmic scale, one that is never positive, and a plain one.
func transformed() subject {
	m := passing(nn.Linear,
		dataset.Output{Name: "cost", Mean: 0.5, Deviation: 0.5, Unit: 0.5, Smearing: 3, Sign: 1},
		dataset.Output{Name: "depth", Deviation: 100, Sign: -1},
		dataset.Output{Name: "change", Deviation: 1000})
	return subject{m, [][]float32{{-2}, {4}}, []float64{0, -200, -2000, 1.5 * math.Sinh(2.5), 0, 4000}}
}

func labelled() subject {
	m := passing(nn.Sigmoid, dataset.Output{Name: "late", Labels: []string{"no", "yes"}}, dataset.Output{Name: "lost", Labels: modeltest.Labels()[:2]})
	return subject{m, [][]float32{{0}, {float32(math.Log(3))}}, []float64{0.5, 0.5, 0.75, 0.75}}
}

func (s subject) predict(t *testing.T) []float64 {
	t.Helper()
	if s.want != nil {
		return s.want
	}
	prediction, err := model.NewPredictor(kernel.Best(), s.Model).PredictRaw(t.Context(), s.rows)
	if err != nil {
		t.Fatal(err)
	}
	return prediction.Values
}

func exported(t *testing.T, m *model.Model, o Options) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, m, o); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// A bench is a folder in which tools run.
type bench struct {
	*testing.T
	dir string
}

func newBench(t *testing.T, tools ...string) bench {
	t.Parallel()
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
	return bench{t, t.TempDir()}
}

func (b bench) write(name string, data []byte) {
	b.Helper()
	path := filepath.Join(b.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		b.Fatal(err)
	}
}

// writeRows stores the rows of subject i as floats in i.in.
func (b bench) writeRows(i int, s subject) {
	data, _ := binary.Append(nil, binary.LittleEndian, slices.Concat(s.rows...))
	b.write(fmt.Sprint(i, ".in"), data)
}

func (b bench) run(tool string, args ...string) string {
	b.Helper()
	var complaints bytes.Buffer
	command := exec.CommandContext(b.Context(), tool, args...)
	command.Dir, command.Stderr = b.dir, &complaints
	out, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%.3000s", tool, err, &complaints)
	}
	return string(out)
}

// size returns the sizes of a file's sections.
func (b bench) size(tool, file string) (text, data, bss int) {
	_, sizes, _ := strings.Cut(b.run(tool, file), "\n")
	if _, err := fmt.Sscan(sizes, &text, &data, &bss); err != nil {
		b.Fatal(err)
	}
	return text, data, bss
}

// numbers reads a line of outputs for each subject.
func (b bench) numbers(printed string) [][]float64 {
	var all [][]float64
	for line := range strings.Lines(printed) {
		var values []float64
		for field := range strings.FieldsSeq(line) {
			v, err := strconv.ParseFloat(field, 64)
			if err != nil {
				b.Fatal(err)
			}
			values = append(values, v)
		}
		all = append(all, values)
	}
	return all
}

// answerC returns a statement that fills out from in, for the export of s with the given prefix.
func answerC(s subject, prefix string) string {
	if s.Window().Rows > 0 {
		return fmt.Sprintf("{ static %[1]s_state s; %[1]s_push(&s, in, out); }", prefix)
	}
	return prefix + "_predict(in, out);"
}

// runC includes all the C exports in one strict program, and returns their outputs.
// Integers are converted by the units that the export states.
func (b bench) runC(all []subject, precision Precision) [][]float64 {
	var includes, calls strings.Builder
	for i, s := range all {
		prefix := fmt.Sprint("m", i)
		b.write(fmt.Sprint(i, ".c"), exported(b.T, s.Model, Options{Format: C, Prefix: prefix, Precision: precision}))
		b.writeRows(i, s)
		fmt.Fprintf(&includes, "#include \"%d.c\"\n", i)
		body := "float *in = raw, out[M_outputs]; ANSWER for (int i = 0; i < M_outputs; i++) printf(\"%.9g \", (double)out[i]);"
		if precision == Integer {
			body = `const double from[] = M_input_units, to[] = M_output_units;
				int32_t in[M_inputs], out[M_outputs];
				for (int i = 0; i < M_inputs; i++) in[i] = isnan(raw[i]) ? M_missing : (int32_t)fmax(fmin(round((double)raw[i] / from[i]), 2e9), -2e9);
				ANSWER for (int i = 0; i < M_outputs; i++) printf("%.9g ", out[i] * to[i]);`
		}
		fmt.Fprintf(&calls, "rows = fopen(\"%d.in\", \"rb\"); for (float raw[%s_inputs]; fread(raw, sizeof raw, 1, rows);) { %s }\nputs(\"\");\n",
			i, prefix, strings.NewReplacer("M_", prefix+"_", "ANSWER", answerC(s, prefix)).Replace(body))
	}
	b.write("main.c", fmt.Appendf(nil, "%s#include <math.h>\n#include <stdio.h>\nint main(void) { FILE *rows; %s }\n", &includes, &calls))
	b.run("gcc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Wdouble-promotion", "-Werror", "-ftrapv", "main.c", "-o", "main", "-lm")
	return b.numbers(b.run("./main"))
}

// agree checks outputs to a relative tolerance. An output near 0 is a
// difference of larger terms, so below least it is judged as if it were that large.
func agree(t *testing.T, all []subject, got [][]float64, tolerance, least float64) {
	t.Helper()
	if len(got) != len(all) {
		t.Fatalf("%d models answered, want %d", len(got), len(all))
	}
	for i, s := range all {
		want := s.predict(t)
		if len(got[i]) != len(want) {
			t.Fatalf("model %d gave %d values, want %d", i, len(got[i]), len(want))
		}
		for j := range want {
			if !(math.Abs(got[i][j]-want[j]) <= tolerance*max(math.Abs(want[j]), least)) {
				t.Errorf("model %d, value %d = %g, want %g", i, j, got[i][j], want[j])
				break
			}
		}
	}
}
