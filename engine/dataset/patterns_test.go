package dataset

import (
	"math"
	"slices"
	"testing"
)

func TestSubsetOfASubset(t *testing.T) {
	xor, _ := Gate("xor")
	p := xor.Subset([]int32{3, 2, 1}).Subset([]int32{1, 0})
	if p.Len() != 2 || !slices.Equal(p.Input(0), []float32{1, 0}) || p.Target(0)[0] != 1 || p.Target(1)[0] != 0 {
		t.Errorf("got %+v", p)
	}
	if n := xor.Subset(nil).Len(); n != 0 {
		t.Errorf("the empty subset has %d rows", n)
	}
}

func TestNewPatternsNamesTheFault(t *testing.T) {
	two := [][]float32{{0}, {1}}
	for says, inputs := range map[string][][]float32{
		"data.inputs is empty":    nil,
		"data.targets has 2":      {{1}},
		"data.inputs[1] has 2":    {{1}, {1, 2}},
		"data.inputs[1][0] must ": {{1}, {float32(math.NaN())}},
	} {
		_, err := NewPatterns(inputs, two)
		mentions(t, err, says)
	}
}
