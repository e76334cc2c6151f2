package export

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/netbreed/netbreed/engine/dataset"
	"github.com/netbreed/netbreed/engine/internal/modeltest"
	"github.com/netbreed/netbreed/engine/model"
	"github.com/netbreed/netbreed/engine/nn"
)

func TestIntegerGivesTheModelsAnswers(t *testing.T) {
	// An int32 holds neither a number with its offset on, nor the phase of a wave at infinity.
	all := slices.DeleteFunc(subjects(), func(s subject) bool {
		return hasStep(s) || s.Tabular() && (s.Inputs[0].Offset != 0 || s.Inputs[0].Features[0].Kind == dataset.Wave)
	})
	agree(t, all, newBench(t, "gcc").runC(all, Integer), 2e-3, 1)
}

func TestIntegerCallsNoFloatRoutine(t *testing.T) {
	b := newBench(t, "arm-none-eabi-gcc", "arm-none-eabi-nm")
	var source []byte
	for i, s := range subjects() {
		source = append(source, exported(t, s.Model, Options{Format: C, Prefix: fmt.Sprint("m", i), Precision: Integer})...)
	}
	b.write("all.c", source)
	b.run("arm-none-eabi-gcc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-mcpu=cortex-m0", "-mthumb", "-c", "all.c")
	integer := regexp.MustCompile(`^(__aeabi_(lmul|lasr|llsl|llsr)|__gnu_thumb1_case_\w+)$`)
	for routine := range strings.FieldsSeq(b.run("arm-none-eabi-nm", "-u", "-j", "all.o")) {
		if !integer.MatchString(routine) {
			t.Errorf("it calls %s", routine)
		}
	}
}

func TestAnIntegerDeviationHasTheRoomOfItsUnit(t *testing.T) {
	const largest, swing = 3, 30 * 3
	var all []subject
	for _, rows := range []int{30, dataset.MaxWindow} {
		s := subject{Model: passing(nn.Linear, dataset.Output{Name: "y", Deviation: 1})}
		in := &s.Inputs[0]
		in.Window = dataset.Window{Rows: rows, Summary: dataset.Deviation, Column: "shake", Largest: largest}
		in.Features[0].Scale = 4.0 / largest
		for row := range rows {
			s.rows = append(s.rows, []float32{swing * float32(1-row%2*2)})
		}
		all = append(all, s)
	}
	agree(t, all, newBench(t, "gcc").runC(all, Integer), 2e-3, 1)
}

func TestAGlitchInTrainingLeavesTheIntegerUnitFine(t *testing.T) {
	const rows = 500
	shake := modeltest.Column("shake", rows, func(row int) float32 { return float32(row*37%101) / 50 })
	shake.Values[77] = math.MaxUint32
	var all []subject
	for _, w := range append(shake.Windows(dataset.Window{Rows: 10}), dataset.Window{}) {
		s := subject{Model: passing(nn.Linear, dataset.Output{Name: "y", Deviation: 1})}
		s.Inputs[0].Window, s.Ranges = w, []model.Range{{Name: "x", High: math.MaxUint32}}
		for _, v := range shake.Values[100:] {
			s.rows = append(s.rows, []float32{v})
		}
		all = append(all, s)
	}
	agree(t, all, newBench(t, "gcc").runC(all, Integer), 2e-3, 1)
}
