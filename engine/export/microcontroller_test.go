package export

import (
	_ "embed"
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
	"github.com/netbreed/netbreed/engine/random"
)

// An avrRun is what an export did on a simulated ATmega328P.
type avrRun struct {
	outputs            []float64
	flash, ram, cycles int // the cycles are those of the slowest row
	statedFlash        int
	statedRAM          int
}

//go:embed testdata/avr.c
var avrMain []byte

var statedNeeds = regexp.MustCompile(`at most (\d+) bytes of flash and (\d+) bytes of RAM`)

// runAVR builds s with testdata/avr.c, which holds the rows in flash and prints words in hexadecimal.
func (b bench) runAVR(s subject, precision Precision) (r avrRun) {
	o := Options{Format: C, Prefix: "m", Precision: precision}
	source, c := exported(b.T, s.Model, o), cSource{newSource(s.Model, o)}
	u := c.units
	stated := statedNeeds.FindSubmatch(source)
	r.statedFlash, _ = strconv.Atoi(string(stated[1]))
	r.statedRAM, _ = strconv.Atoi(string(stated[2]))
	var words strings.Builder
	for i, v := range slices.Concat(s.rows...) {
		word := math.Float32bits(v)
		if precision == Integer {
			if word = uint32(toInt32(float64(v) / u.raw[i%len(u.raw)])); math.IsNaN(float64(v)) {
				word = 1 << 31
			}
		}
		fmt.Fprintf(&words, "%#x,", word)
	}
	o.Format = H
	b.write("m.c", source)
	b.write("m.h", exported(b.T, s.Model, o))
	b.write("case.h", fmt.Appendf(nil, "#include \"m.h\"\ntypedef %s value;\n#define ANSWER %s\n#define ROWS %s\n", c.Value(), answerC(s, "m"), &words))
	b.write("main.c", avrMain)
	b.write("alone.c", []byte("#include \"case.h\"\nvalue in[m_inputs], out[m_outputs];\nint main(void) { ANSWER }\n"))
	build := []string{"-mmcu=atmega328p", "-Os", "-std=c99", "-Wall", "-Wextra", "-Werror"}
	b.run("avr-gcc", append(build, "-c", "m.c")...)
	b.run("avr-gcc", append(build, "alone.c", "m.o", "-lm", "-o", "alone.elf")...)
	b.run("avr-gcc", append(build, "main.c", "m.o", "-lm", "-o", "main.elf")...)
	text, data, bss := b.size("avr-size", "alone.elf")

	simulator := exec.CommandContext(b.Context(), "simavr", "-m", "atmega328p", "-f", "16000000", "main.elf")
	simulator.Dir = b.dir
	printed, err := simulator.CombinedOutput()
	found := regexp.MustCompile(`=([0-9a-f]{8})`).FindAllSubmatch(printed, -1)
	if err != nil || len(found) != len(s.rows)*s.Network.Outputs()+2 {
		b.Fatalf("simavr: %v\n%.2000s", err, printed)
	}
	for i, hex := range found {
		switch word, _ := strconv.ParseUint(string(hex[1]), 16, 32); {
		case i == len(found)-2:
			r.cycles = int(word)
		case i == len(found)-1:
			r.flash, r.ram = text+data, data+bss-4*(s.RawInputs()+s.Network.Outputs())+int(word)
		case precision == Integer:
			r.outputs = append(r.outputs, float64(int32(word))*u.outputs[i%len(u.outputs)])
		default:
			r.outputs = append(r.outputs, float64(math.Float32frombits(uint32(word))))
		}
	}
	return r
}

// plain returns a dense network of 3,002 parameters.
func plain() subject {
	rng := random.New(1)
	tanh, softmax := nn.Function{Activation: nn.Tanh}, nn.Function{Activation: nn.Softmax}
	s := subject{Model: &model.Model{
		Network: nn.Plain(nn.NewLayer(rng, 6, 50, tanh, 0.5), nn.NewLayer(rng, 50, 50, tanh, 0.2), nn.NewLayer(rng, 50, 2, softmax, 0.3)),
		Outputs: []dataset.Output{{Name: "y", Classes: []string{"a", "b"}}},
	}, rows: [][]float32{{1, 2, 3, -1, -2, 0}, {0, 0, modeltest.Missing(), 4, 1, -3}}}
	for i := range 6 {
		s.Inputs = append(s.Inputs, dataset.Input{Name: fmt.Sprint("x", i), Type: dataset.Number, Features: []dataset.Feature{{Kind: dataset.Smooth, Scale: 0.5}}})
	}
	return s
}

func TestAVRGivesTheModelsAnswersInTheMemoryStated(t *testing.T) {
	all := []subject{plain(), transformed()}
	for _, seed := range []uint64{0, 2, 17} { // patterns; experts and dates; learned features
		m, rows := modeltest.Random(seed)
		all = append(all, subject{Model: m, rows: rows[:8]})
	}
	m, rows := modeltest.Windowed(0, 30, 400)
	all = slices.DeleteFunc(append(all, subject{Model: m, rows: rows[:70]}), hasStep)
	for precision, tolerance := range map[Precision]float64{Float32: 1e-4, Int8: 0.05, Integer: 2e-3} {
		t.Run(string(precision), func(t *testing.T) {
			b := newBench(t, "avr-gcc", "avr-size", "simavr")
			for _, s := range all {
				r := b.runAVR(s, precision)
				agree(t, []subject{s}, [][]float64{r.outputs}, tolerance, 1)
				t.Logf("%s: %d bytes of flash (%d stated), %d of RAM (%d stated), %d cycles", summary(s.Model), r.flash, r.statedFlash, r.ram, r.statedRAM, r.cycles)
				if r.flash > r.statedFlash || r.ram > r.statedRAM {
					t.Error("it needs more than it states")
				}
			}
		})
	}
}

func TestAnIntegerWindowLinksForACortexM0InFourKilobytes(t *testing.T) {
	b := newBench(t, "arm-none-eabi-gcc", "arm-none-eabi-size")
	m, _ := modeltest.Windowed(0, 30, 400)
	b.write("m.c", append(exported(t, m, Options{Format: C, Precision: Integer}), `
netbreed_state s;
int32_t in[netbreed_inputs], out[netbreed_outputs];
void _start(void) { netbreed_push(&s, in, out); }`...))
	b.run("arm-none-eabi-gcc", "-Os", "-mcpu=cortex-m0", "-mthumb", "-nostdlib", "m.c", "-lgcc", "-o", "m.elf")
	if text, data, _ := b.size("arm-none-eabi-size", "m.elf"); text+data > 4096 {
		t.Errorf("%s take %d bytes", summary(m), text+data)
	}
}

func TestTheHeaderLinksFromCPlusPlusAndNamesTheClasses(t *testing.T) {
	b := newBench(t, "gcc", "g++")
	m, _ := modeltest.Windowed(0, 5, 100)
	m.Outputs[0].Classes = modeltest.Labels()[2:6]
	want := strings.Join(m.Classes(), "|") + "|stop"
	b.write("main.cpp", []byte(`#define NETBREED_NAMES
#include "m.h"
#include <stdio.h>
int main() {
	netbreed_state s;
	netbreed_reset(&s);
	for (auto name : netbreed_class_names) printf("%s|", name);
	printf("%s", netbreed_in1_names[2]);
}`))
	for _, precision := range []Precision{Float32, Integer} {
		b.write("m.h", exported(t, m, Options{Format: H, Precision: precision}))
		b.write("m.c", exported(t, m, Options{Format: C, Precision: precision}))
		b.run("gcc", "-c", "m.c")
		b.run("g++", "-Wall", "-Wextra", "-Werror", "-include", "m.h", "-x", "c++", "-fsyntax-only", "m.c")
		b.run("g++", "-Wall", "-Wextra", "-Werror", "main.cpp", "m.o", "-o", "main")
		if got := b.run("./main"); got != want {
			t.Errorf("%s: the names are %q, want %q", precision, got, want)
		}
	}
}
